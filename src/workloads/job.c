#include "workloads/job.h"

#include "state/rounds.h"
#include "util/numbers.h"
#include "workloads/job_failures.h"
#include "workloads/job_indexes.h"
#include "workloads/pod_control.h"
#include "workloads/progress.h"
#include "workloads/replica_set.h"

static bool awaits_exits(const Binding *binding)
{
    return !binding_workload(binding)->replaces_terminating;
}

static void start_index(PodControl *control, OpenIndex *index)
{
    control->index = index;
    pod_control_create_next(control, NULL);
    control->index = NULL;
}

/* Returns when the first of the others may start. */
static Time start_due_indexes(PodControl *control)
{
    g_autoptr(GPtrArray) due = g_ptr_array_new();
    Time first_retry =
        job_indexes_gather_due(control->work->status.indexes, control->engine->now, due);
    FOR_EACH_IN (OpenIndex, index, due)
        if (pod_control_may_create(control))
            start_index(control, index);
    return first_retry;
}

/* As in firstPendingIndexes, an index that waits out its delay keeps its place among those that
 * run. */
static void start_indexes(PodControl *control, int32_t places)
{
    Work *work = control->work;
    bool waits_by_index = binding_workload(work->binding)->policy->limit_per_index >= 0;
    Time first_retry = NEVER;
    control->ignores_back_off = waits_by_index;
    const JobIndexes *indexes = job_indexes_ensure(work);
    int32_t last = -1, waiting = g_tree_nnodes(indexes->waiting);
    /* If each has a place, those that wait out a delay need no visit. */
    if (waiting > 0 && waiting <= places && !control->engine->options.reference &&
        pod_control_may_create(control)) {
        last = ((const OpenIndex *)g_tree_node_key(g_tree_node_last(indexes->waiting)))->index;
        places -= waiting;
        first_retry = start_due_indexes(control);
    }
    for (; places > 0 && pod_control_may_create(control); places--) {
        OpenIndex *index = job_index_after(work, last);
        last = index->index;
        if (index->retry_at > control->engine->now)
            first_retry = MIN(first_retry, index->retry_at);
        else
            start_index(control, index);
    }
    if (waits_by_index && work->status.back_off)
        work->status.back_off->replace_at = first_retry == NEVER ? NO_TIME : first_retry;
}

static void scale_up(PodControl *control, int32_t desired)
{
    const Work *work = control->work;
    const PodCounts *counts = &work->sets[0].counts;
    desired -= awaits_exits(work->binding) ? counts->terminating : 0;
    if (job_is_indexed(binding_workload(work->binding)))
        start_indexes(control, desired - counts->active);
    else
        replicas_scale_up(control, desired);
}

/* Whether it is done with the pods that Kueue admits, if those are fewer than it asked for. */
static bool shrinks_to_fit(const WorkloadSpec *job)
{
    return job->completions == job->replicas && job->policy && job->policy->syncs_completions;
}

static int32_t completions(const Binding *binding, unsigned set)
{
    const WorkloadSpec *job = binding_workload(binding);
    if (G_UNLIKELY(binding->admission.partial_count > 0) && shrinks_to_fit(job))
        return binding_parallelism(binding, set);
    return job->completions;
}

/* No more pods run than are left to succeed, which a member that is being left may lessen. */
static void scale_down(Engine *engine, Work *work, unsigned set)
{
    const Binding *binding = work->binding;
    replicas_scale_down(engine, work, set);
    job_record_failures(engine, work);
    int64_t surplus = work->status.meets_success_policy ? work->sets[set].counts.active : 0;
    if (surplus == 0 && work->target.assigned && binding->work_count > 1 &&
        binding->progress.succeeded > 0 && completions(binding, set) >= 0) {
        int32_t left = workload_pods_left(binding, set);
        surplus = binding->counts.active > left ? workload_active_pods(binding, set) - left : 0;
    }
    if (surplus > 0)
        replicas_delete(engine, work, set, surplus);
}

Time job_deadline(const Binding *binding)
{
    Time allowed = binding_workload(binding)->active_deadline;
    return allowed != NEVER && binding->schedule.phase == SCHEDULE_ASSIGNED
               ? binding->schedule.active_since + allowed
               : NEVER;
}

bool job_resumes_too_late(const Engine *engine, const Binding *binding)
{
    Time allowed = binding_workload(binding)->active_deadline;
    return allowed != NEVER && binding->status.first_started_at != NO_TIME &&
           binding->schedule.active_since + allowed <= engine->now;
}

static bool meets_success_policy(const Binding *binding)
{
    bool any = false;
    FOR_EACH_WORK (work, binding) {
        if (work->target.assigned && work->sets[0].spec.count > 0 &&
            !work->status.meets_success_policy)
            return false;
        any |= work->status.meets_success_policy;
    }
    return any;
}

static WorkloadOutcome outcome(Engine *engine, const Binding *binding)
{
    if (binding_workload(binding)->policy && meets_success_policy(binding))
        return (WorkloadOutcome){true, BINDING_FINISHED,
                                 "SuccessPolicy: a rule of its successPolicy is met"};
    const char *why = job_deadline(binding) <= engine->now ? JOB_DEADLINE_EXCEEDED : NULL;
    if (!why && engine->instant_pods > 0)
        why = rounds_check_job(engine, binding);
    return (WorkloadOutcome){why != NULL, BINDING_FAILED, why};
}

const WorkloadOps job_ops = {
    .kind = KIND_JOB,
    .runs_to_completion = true,
    .counts_at_exit = true,
    .scale_down = scale_down,
    .scale_up = scale_up,
    .pod_failed = job_pod_failed,
    .completions = completions,
    .awaits_exits = awaits_exits,
    .failure = job_failure,
    .outcome = outcome,
    .deadline = job_deadline,
};
