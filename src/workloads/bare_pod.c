/* bare_pod.c - a Pod that has no owner. It is made once in each member, and never replaced. */
#include "workloads/pod_control.h"
#include "workloads/replica_set.h"

static void scale_up(PodControl *control, G_GNUC_UNUSED int32_t desired)
{
    const Work *work = control->work;
    if (!work->pods.first && work->sets[0].spec.count > 0 && pod_control_may_create(control))
        pod_control_create(control, 0, NULL);
}

/* It has failed once it has stopped in all of its members. */
static WorkloadOutcome outcome(G_GNUC_UNUSED Engine *engine, const Binding *binding)
{
    bool any = false;
    FOR_EACH_WORK (work, binding) {
        if (work->target.assigned && (work->sets[0].counts.active > 0 || !work->pods.first))
            return (WorkloadOutcome){0};
        any |= work->target.assigned;
    }
    return (WorkloadOutcome){any, BINDING_FAILED, binding->status.note};
}

const WorkloadOps bare_pod_ops = {
    .kind = KIND_POD,
    .is_bare_pod = true,
    .scale_down = replicas_scale_down,
    .scale_up = scale_up,
    .outcome = outcome,
};
