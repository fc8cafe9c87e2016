#include "workloads/replica_set.h"

#include "member/pods.h"
#include "workloads/deletion.h"
#include "workloads/pod_control.h"
#include "workloads/update.h"

void replicas_delete(Engine *engine, Work *work, unsigned set, int64_t count)
{
    g_autoptr(GPtrArray) pods =
        pods_to_delete(engine, work, (PodFilter){set, .choice = PODS_ALL}, count);
    FOR_EACH_IN (Pod, pod, pods)
        pod_evict(engine, pod, "moved off its member");
}

void replicas_scale_down(Engine *engine, Work *work, unsigned set)
{
    WorkSet *own = &work->sets[set];
    int32_t beyond = own->counts.active - own->spec.count;
    own->status.spare = CLAMP(beyond, 0, own->status.spare);
    if (beyond > own->status.spare)
        replicas_delete(engine, work, set, beyond - own->status.spare);
}

void replicas_scale_up(PodControl *control, int32_t desired)
{
    const PodCounts *counts = &control->work->sets[control->set].counts;
    if (counts->outdated > 0 && work_rolls_by(control->work, UPDATE_RECREATE)) {
        delete_outdated_pods(control->engine, control->work, control->set, 0);
        if (counts->outdated > 0)
            return;
    }
    while (counts->active < desired && pod_control_may_create(control))
        pod_control_create_next(control, NULL);
}

const WorkloadOps replica_set_ops = {
    .kind = KIND_REPLICA_SET,
    .scale_down = replicas_scale_down,
    .scale_up = replicas_scale_up,
};
