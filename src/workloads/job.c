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

/* In one member. Those that it had before it came to any member count in each. */
static int64_t most_failures(const Binding *binding)
{
    int64_t most = 0, earlier = binding->progress.failures;
    FOR_EACH_WORK (work, binding) {
        most = greater(most, work_failures(work));
        earlier -= work_failures(work);
    }
    return most + earlier;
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
