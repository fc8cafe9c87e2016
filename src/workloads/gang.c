/* gang.c - the operator of a gang, such as a JobSet's or a PyTorchJob's. */
#include "workloads/gang.h"

#include "member/busy_works.h"
#include "member/gang_clock.h"
#include "member/pods.h"
#include "workloads/child_jobs.h"
#include "workloads/gang_failures.h"
#include "workloads/job.h"
#include "workloads/pod_control.h"
#include "workloads/progress.h"
#include "workloads/replica_set.h"

static int32_t pods_needed(const Work *work)
{
    int64_t all = 0, done = 0, enough = binding_grouping(work->binding)->gang->min_available;
    FOR_EACH_SET (set, work) {
        int32_t to_begin = work->target.assigned ? workload_pods_to_begin(work->binding, set)
                                                 : workload_pods_left(work->binding, set);
        all += work_pods_desired(work, set, to_begin);
        done += work->sets[set].status.succeeded;
    }
    return (int32_t)lesser(all, enough > 0 ? greater(1, enough - done) : INT32_MAX);
}

void gang_follow_pods(Engine *engine, const Binding *binding)
{
    Works works = busy_works(engine, binding);
    FOR_EACH_WORK_IN (work, works) {
        if (work->pods.first)
            gang_clock_follow(engine, work, pods_needed(work));
        work->status.replaces_copy &= !gang_works(work);
    }
}

static void scale_down(Engine *engine, Work *work, unsigned set)
{
    gang_follow_timeout(engine, work);
    gang_restart(engine, work);
    replicas_scale_down(engine, work, set);
    if (work->status.meets_success_policy)
        replicas_delete(engine, work, set, work->sets[set].counts.active);
    gang_watch_pending_pods(engine, work, set);
}

/* Only a Job waits for a pod that cannot exit, as its node is down. */
static int32_t exits_awaited(const Engine *engine, const Work *work, unsigned set)
{
    const GangSetPolicy *policy = gang_set_policy(work->binding, set);
    int32_t awaited = policy->awaits_exit ? work->sets[set].counts.terminating : 0;
    if (awaited > 0 && policy->job_size == 0 && engine->fleet.has_had_outage)
        FOR_EACH_POD (pod, work)
            awaited -= pod->set == set && pod_is_stranded(pod);
    return awaited;
}

static void scale_up(PodControl *control, int32_t desired)
{
    Work *work = control->work;
    gang_follow_timeout(control->engine, work);
    gang_restart(control->engine, work);
    if (work->sets[control->set].counts.active == 0)
        child_jobs_drop_vacancies(work, control->set);
    desired -= exits_awaited(control->engine, work, control->set);
    while (work->sets[control->set].counts.active < desired && pod_control_may_create(control)) {
        child_jobs_fill_vacancy(work, control->set);
        pod_control_create_next(control, NULL);
    }
    gang_watch_pending_pods(control->engine, work, control->set);
}

static bool awaits_exits(const Binding *binding)
{
    FOR_EACH (set, binding_grouping(binding)->gang->sets)
        if (set->awaits_exit)
            return true;
    return false;
}

/* An override may give it some in a member. */
static bool has_no_pods(const Binding *binding)
{
    FOR_EACH_SET (set, binding)
        if (binding_pod_set(binding, set).count > 0)
            return false;
    return binding->spec.overrides.count == 0;
}

/* It ends when its clock says so, however many pods a member's copy has. Only a dump shows pods
 * that have succeeded before that, and the rest of their set is then what is left. */
static int32_t completions(const Binding *binding, unsigned set)
{
    if (has_no_pods(binding))
        return 0;
    if (binding->set_count > 1 || binding->progress.succeeded > 0)
        FOR_EACH_WORK (work, binding)
            if (work->sets[set].status.succeeded > 0 && !work->status.meets_success_policy)
                return (int32_t)binding_pod_set(binding, set).count;
    return -1;
}

static bool has_succeeded(const Binding *binding)
{
    bool any = false;
    FOR_EACH_WORK (work, binding) {
        if (binding_is_duplicated(binding) && work->target.assigned &&
            !work->status.meets_success_policy)
            return false;
        any |= work->status.meets_success_policy;
    }
    return any;
}

static WorkloadOutcome outcome(Engine *engine, const Binding *binding)
{
    const WorkloadProgress *progress = &binding->progress;
    if ((progress->succeeded > 0 || progress->failures > 0) && has_succeeded(binding))
        return (WorkloadOutcome){true, BINDING_FINISHED, NULL};
    return (WorkloadOutcome){job_deadline(binding) <= engine->now, BINDING_FAILED,
                             JOB_DEADLINE_EXCEEDED};
}

/* A work whose timeout runs does not rest. One without pods is looked at when it makes some. */
static Time deadline(const Binding *binding)
{
    Time at = job_deadline(binding);
    if (binding->life.phase != LIFE_ACTIVE || binding->schedule.phase != SCHEDULE_ASSIGNED)
        return at;
    Works works = binding->busy ? works_in(binding->busy->works)
                                : (Works){binding->works, binding->work_count};
    FOR_EACH_WORK_IN (work, works)
        if (gang_timeout(work) < at && work_counts(work).active > 0)
            at = gang_timeout(work);
    return at;
}

const WorkloadOps gang_ops = {
    .kind = KIND_WORKLOAD,
    .runs_to_completion = true,
    .ends_with_first_success = true,
    .scale_down = scale_down,
    .scale_up = scale_up,
    .pod_failed = gang_pod_failed,
    .completions = completions,
    .awaits_exits = awaits_exits,
    .failure = gang_failure,
    .outcome = outcome,
    .deadline = deadline,
};
