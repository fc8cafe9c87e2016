#include "workloads/progress.h"

#include "member/busy_works.h"
#include "state/bindings.h"
#include "state/status.h"
#include "workloads/back_off.h"
#include "workloads/job_indexes.h"

void workload_take_status(Binding *binding)
{
    binding->progress.succeeded = binding_workload(binding)->succeeded;
    binding->progress.failures = binding_workload(binding)->failed;
    binding->progress.failed_indexes =
        index_ranges_count(binding_workload(binding)->failed_indexes);
}

void workload_keep_loaded_pods(Work *work)
{
    const Binding *binding = work->binding;
    if (binding->progress.succeeded > 0 && binding->spec.ops->runs_to_completion)
        work->sets[0].status.succeeded = binding->progress.succeeded / (int32_t)binding->work_count;
    if (binding->progress.failed_indexes > 0)
        work->sets[0].status.failed_indexes =
            binding->progress.failed_indexes / (int32_t)binding->work_count;
    FOR_EACH_SET (set, work)
        work->sets[set].status.spare =
            MAX(0, work->sets[set].counts.active - work->sets[set].spec.count);
}

void work_take_success(Work *work, unsigned set)
{
    WorkSet *own = &work->sets[set];
    if (own->counts.active + own->status.succeeded >= binding_pod_set(work->binding, set).count)
        return;
    own->status.succeeded++;
    work->binding->progress.succeeded += work->set_count == 1;
}

/* Returns whether the pod's success counts. A member that is being left may complete the same work
 * as the one that took it over. */
static bool take_completion(const Pod *pod)
{
    const Binding *binding = pod->work->binding;
    const WorkloadSpec *job = binding_workload(binding);
    if (job_is_indexed(job) && !job_index_succeed(pod))
        return false;
    return workload_pods_left(binding, pod->set) > 0 || job->completions < 0;
}

void workload_pod_succeeded(Engine *engine, const Pod *pod)
{
    Binding *binding = pod->work->binding;
    if (!binding->spec.ops->runs_to_completion || take_completion(pod)) {
        pod->work->sets[pod->set].status.succeeded++;
        binding->progress.succeeded++;
    }
    pod->work->status.meets_success_policy |= binding->spec.ops->ends_with_first_success;
    engine->instant_pods += pod->started == engine->now;
    back_off_pod_succeeded(pod->work);
    if (binding->status.first_started_at == NO_TIME)
        binding_note_run(binding, pod->started);
    if (binding_is_due(binding))
        binding_enqueue(engine, binding, REASON_PROGRESS);
}

void workload_pod_stopped(const Pod *pod)
{
    pod->work->status.winds_down = false;
    if (pod->work->status.indexes && !pod->fails_at_exit)
        job_index_give_back(pod);
}

void workload_resume_everywhere(Binding *binding)
{
    FOR_EACH_WORK (work, binding) {
        if (work->status.winds_down)
            work_wake(work);
        work->status.winds_down = false;
    }
}

void work_forget_spare_pods(Work *work)
{
    FOR_EACH_SET (set, work)
        work->sets[set].status.spare = 0;
}

/* How many more pods must succeed, when so many have and so many are at work. Whatever is given a
 * time to run is done, as a Job is, when its replicas have run it. */
static inline int32_t pods_left(const Binding *binding, unsigned set, int32_t succeeded,
                                int32_t active)
{
    const WorkloadOps *ops = binding->spec.ops;
    if (!ops->runs_to_completion && succeeded == 0 &&
        binding_annotations(binding)->run_for == NEVER)
        return INT32_MAX;
    int32_t completions = ops->completions ? ops->completions(binding, set)
                                           : (int32_t)binding_pod_set(binding, set).count;
    if (completions < 0)
        return succeeded > 0 ? active : INT32_MAX;
    return MAX(0, completions - succeeded);
}

int32_t workload_active_pods(const Binding *binding, unsigned set)
{
    int32_t active = 0;
    FOR_EACH_WORK (work, binding)
        active += work->target.assigned ? work->sets[set].counts.active : 0;
    return active;
}

static int32_t pods_succeeded(const Binding *binding, unsigned set)
{
    if (binding->set_count == 1)
        return binding->progress.succeeded;
    int32_t succeeded = 0;
    FOR_EACH_WORK (work, binding)
        succeeded += work->sets[set].status.succeeded;
    return succeeded;
}

int32_t workload_pods_left(const Binding *binding, unsigned set)
{
    if (binding_is_duplicated(binding))
        return INT32_MAX;
    int32_t succeeded = pods_succeeded(binding, set) + binding->progress.failed_indexes;
    const WorkloadOps *ops = binding->spec.ops;
    bool ends_with_its_pods =
        succeeded > 0 && ops->completions && ops->completions(binding, set) < 0;
    return pods_left(binding, set, succeeded,
                     ends_with_its_pods ? workload_active_pods(binding, set) : 0);
}

int32_t copy_pods_left(const Binding *binding, const Work *work, unsigned set)
{
    if (!work)
        return pods_left(binding, set, 0, 0);
    const WorkSet *own = &work->sets[set];
    return pods_left(binding, set, own->status.succeeded + own->status.failed_indexes,
                     own->counts.active);
}

/* The share of a member that has been sent nothing is not for the others to take. */
int32_t workload_pods_to_begin(const Binding *binding, unsigned set)
{
    int64_t left = workload_pods_left(binding, set);
    if (left == INT32_MAX)
        return INT32_MAX;
    Works works = {binding->works, binding->work_count};
    if (binding->busy && set == 0) {
        works = works_in(binding->busy->works);
        left -= binding->busy->active;
    }
    FOR_EACH_WORK_IN (work, works)
        if (work->target.assigned)
            left -= work_is_applied(work) ? work->sets[set].counts.active : work->target.replicas;
    return (int32_t)greater(0, left);
}

int32_t workload_replicas(const Binding *binding)
{
    if (!binding->spec.workload)
        return binding_resource(binding)->replicas;
    if (binding->is_indivisible)
        return 1;
    int32_t left = binding_is_duplicated(binding) ? copy_pods_left(binding, NULL, 0)
                                                  : workload_pods_left(binding, 0);
    return MIN(binding_parallelism(binding, 0), left);
}

bool workload_is_running(const Engine *engine, const Binding *binding)
{
    Works works = busy_works(engine, binding);
    if (binding->busy && binding->busy->not_running > 0)
        return false;
    FOR_EACH_SET (set, binding) {
        int32_t to_begin = workload_pods_to_begin(binding, set);
        FOR_EACH_WORK_IN (work, works)
            if (!work_set_is_running(work, set, to_begin))
                return false;
    }
    if (binding->spec.ops->is_whole)
        FOR_EACH_WORK_IN (work, works)
            if (work->target.assigned && !binding->spec.ops->is_whole(engine, work))
                return false;
    return true;
}

bool workload_is_ready(const Engine *engine, const Binding *binding)
{
    Works works = busy_works(engine, binding);
    FOR_EACH_WORK_IN (work, works)
        if (!work_pods_are_ready(work))
            return false;
    return !(binding->busy && binding->busy->not_ready > 0) && workload_is_running(engine, binding);
}

static bool set_is_complete(const Binding *binding, unsigned set)
{
    if (!binding_is_duplicated(binding))
        return workload_pods_left(binding, set) == 0;
    bool any = false;
    FOR_EACH_WORK (work, binding) {
        if (work->target.assigned && copy_pods_left(binding, work, set) > 0)
            return false;
        any |= work->target.assigned;
    }
    return any;
}

bool workload_is_complete(const Binding *binding)
{
    bool is_complete = binding->progress.succeeded > 0 || binding->spec.ops->runs_to_completion;
    FOR_EACH_SET (set, binding)
        is_complete = is_complete && set_is_complete(binding, set);
    return is_complete;
}

WorkloadOutcome workload_outcome(Engine *engine, const Binding *binding)
{
    const WorkloadOps *ops = binding->spec.ops;
    bool has_failures = binding->progress.failures > 0 || binding->progress.failed_indexes > 0;
    const char *why = has_failures && ops->failure ? ops->failure(binding) : NULL;
    if (why)
        return (WorkloadOutcome){true, BINDING_FAILED, why};
    if (workload_is_complete(binding))
        return (WorkloadOutcome){true, BINDING_FINISHED, NULL};
    return ops->outcome ? ops->outcome(engine, binding) : (WorkloadOutcome){0};
}
