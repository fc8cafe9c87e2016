#include "workloads/replica_set.h"

#include "member/pods.h"
#include "propagation/dispatch.h"
#include "workloads/deletion_order.h"
#include "workloads/deployment.h"
#include "workloads/stateful_set.h"

static void shrink_replicas(Engine *engine, Work *work)
{
    work->spare = CLAMP(work->active - work->wanted, 0, work->spare);
    int64_t surplus = (int64_t)work->active - work->wanted - work->spare;
    if (surplus <= 0)
        return;
    g_autoptr(GPtrArray) pods = g_ptr_array_sized_new((guint)work->active);
    FOR_EACH_POD (pod, work)
        if (pod_is_active(pod))
            g_ptr_array_add(pods, pod);
    pods_to_delete(work, pods, surplus);
    FOR_EACH_IN (Pod, pod, pods)
        pod_evict(engine, pod, "moved off its member");
}

void owner_shrink(Engine *engine, Work *work)
{
    if (rollout_is_under_way(work))
        return;
    rollout_forget(work);
    if (work->active == 0 || (work->delivered && binding_is_kind(work->binding, KIND_DAEMON_SET)))
        return;
    if (binding_is_kind(work->binding, KIND_STATEFUL_SET))
        stateful_set_shrink(engine, work);
    else
        shrink_replicas(engine, work);
}

static void grow_replicas(PodControl *control, int32_t desired)
{
    Work *work = control->work;
    if (rollout_is_under_way(work)) {
        rollout_reconcile(control, desired);
        return;
    }
    if (templates_roll_by(work, UPDATE_RECREATE)) {
        delete_outdated_pods(control->engine, work, 0);
        FOR_EACH_POD (pod, work)
            if (pod->outdated)
                return;
    }
    if (binding_is_kind(work->binding, KIND_JOB) &&
        !binding_workload(work->binding)->replaces_terminating)
        desired -= work->terminating;
    while (work->active < desired && pod_control_may_create(control))
        pod_control_create_next(control, NULL);
}

/* Gives a pod to each node that lacks one. Returns on how many nodes one should run. */
static int32_t serve_nodes(PodControl *control)
{
    Work *work = control->work;
    Cluster *cluster = work->cluster;
    Node *const *nodes = cluster_nodes(cluster);
    const Pod **served = g_new0(const Pod *, cluster->node_count);
    FOR_EACH_POD (pod, work)
        if (pod->node)
            served[pod->node->index] = pod;
    const Shape *shape = templates_shape(control->engine, work);
    int32_t desired = work->active;
    for (size_t i = 0; i < cluster->node_count; i++) {
        if ((served[i] && pod_is_active(served[i])) ||
            !daemon_belongs_on(shape, nodes[i], EFFECTS_HARD))
            continue;
        desired++;
        if (!served[i] && pod_control_may_create(control))
            pod_control_create_next(control, nodes[i]);
    }
    g_free(served);
    return desired;
}

static void grow_daemon_set(PodControl *control)
{
    Work *work = control->work;
    if (work->running < work->active)
        FOR_EACH_POD (pod, work)
            if (!pod->bound && daemon_is_astray(control->engine, pod))
                pod_terminate(control->engine, pod);
    int32_t desired = work->succeeded > 0 ? work->active + work->terminating : serve_nodes(control);
    if (templates_roll_by(work, UPDATE_ROLLING)) {
        IntOrPercent most = binding_workload(work->binding)->max_unavailable;
        delete_outdated_pods(control->engine, work,
                             desired - greater(1, int_or_percent_of(most, desired, true)));
    }
}

void owner_grow(PodControl *control, Work *work, int32_t desired)
{
    pod_control_turn_to(control, work);
    switch (work->binding->workload ? work->binding->workload->kind : KIND_DEPLOYMENT) {
    case KIND_POD:
        if (!work->pods.first && work->wanted > 0 && pod_control_may_create(control))
            pod_control_create(control, 0, NULL);
        break;
    case KIND_STATEFUL_SET:
        stateful_set_grow(control, desired);
        break;
    case KIND_DAEMON_SET:
        grow_daemon_set(control);
        break;
    default:
        grow_replicas(control, desired);
    }
}
