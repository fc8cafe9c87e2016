/* job.c - a Job. It follows the Job controller's syncJob, of which each member has its own. */
#include "state/rounds.h"
#include "util/numbers.h"
#include "workloads/pod_control.h"
#include "workloads/replica_set.h"

static bool awaits_exits(const Binding *binding)
{
    return !binding_workload(binding)->replaces_terminating;
}

static void scale_up(PodControl *control, int32_t desired)
{
    const Work *work = control->work;
    replicas_scale_up(
        control, desired - (awaits_exits(work->binding) ? work->sets[0].counts.terminating : 0));
}

static int32_t completions(const Binding *binding, G_GNUC_UNUSED unsigned set)
{
    return binding_workload(binding)->completions;
}

static Time deadline(const Binding *binding)
{
    Time allowed = binding_workload(binding)->active_deadline;
    return allowed != NEVER && binding->schedule.phase == SCHEDULE_ASSIGNED
               ? binding->schedule.active_since + allowed
               : NEVER;
}

/* The most failures in one member. A loaded status does not say where its failures were, so they
 * are spread over the members. */
static int64_t most_failures(const Binding *binding)
{
    int32_t most = 0, loaded = binding->progress.failures, members = 0;
    FOR_EACH_WORK (work, binding) {
        most = (int32_t)greater(most, work_failures(work));
        loaded -= work_failures(work);
        members += work->target.assigned;
    }
    return (int64_t)most + loaded / MAX(members, 1);
}

static WorkloadOutcome outcome(Engine *engine, const Binding *binding)
{
    int32_t limit = binding_workload(binding)->backoff_limit;
    const char *why = NULL;
    if (deadline(binding) <= engine->now)
        why = "DeadlineExceeded: Job was active longer than specified deadline";
    else if (binding->progress.failures > limit && most_failures(binding) > limit)
        why = "BackoffLimitExceeded: Job has reached the specified backoff limit";
    else if (engine->instant_pods > 0)
        why = rounds_check_job(engine, binding);
    return (WorkloadOutcome){why != NULL, BINDING_FAILED, why};
}

const WorkloadOps job_ops = {
    .kind = KIND_JOB,
    .runs_to_completion = true,
    .scale_down = replicas_scale_down,
    .scale_up = scale_up,
    .completions = completions,
    .awaits_exits = awaits_exits,
    .outcome = outcome,
    .deadline = deadline,
};
