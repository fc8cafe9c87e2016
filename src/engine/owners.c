#include "engine/owners.h"

#include "engine/pods.h"
#include "engine/removals.h"
#include "engine/rollout.h"
#include "engine/stateful_set.h"
#include "engine/templates.h"

static void shrink_replicas(Engine *engine, Share *share)
{
    share->spare = CLAMP(share->active - share->wanted, 0, share->spare);
    int64_t surplus = (int64_t)share->active - share->wanted - share->spare;
    if (surplus <= 0)
        return;
    g_autoptr(GPtrArray) pods = g_ptr_array_sized_new((guint)share->active);
    FOR_EACH_POD (pod, share)
        if (pod_is_active(pod))
            g_ptr_array_add(pods, pod);
    removals_choose(share, pods, surplus);
    FOR_EACH_IN (Pod, pod, pods)
        pod_evict(engine, pod, "moved off its member");
}

void owner_shrink(Engine *engine, Share *share)
{
    if (rollout_is_under_way(share))
        return;
    rollout_forget(share);
    if (share->active == 0 ||
        (share->delivered && binding_is_kind(share->binding, KIND_DAEMON_SET)))
        return;
    if (binding_is_kind(share->binding, KIND_STATEFUL_SET))
        stateful_set_shrink(engine, share);
    else
        shrink_replicas(engine, share);
}

static void grow_replicas(Maker *maker, int32_t desired)
{
    Share *share = maker->share;
    if (rollout_is_under_way(share)) {
        rollout_reconcile(maker, desired);
        return;
    }
    if (templates_roll_by(share, UPDATE_RECREATE)) {
        removals_retire(maker->engine, share, 0);
        FOR_EACH_POD (pod, share)
            if (pod->outdated)
                return;
    }
    if (binding_is_kind(share->binding, KIND_JOB) &&
        !binding_workload(share->binding)->replaces_terminating)
        desired -= share->terminating;
    while (share->active < desired && maker_is_ready(maker))
        maker_make_next(maker, NULL);
}

/* Gives a pod to each node that lacks one. Returns on how many nodes one should run. */
static int32_t serve_nodes(Maker *maker)
{
    Share *share = maker->share;
    Cluster *cluster = share->cluster;
    Node *const *nodes = cluster_nodes(cluster);
    const Pod **served = g_new0(const Pod *, cluster->node_count);
    FOR_EACH_POD (pod, share)
        if (pod->node)
            served[pod->node->index] = pod;
    const Shape *shape = templates_shape(maker->engine, share);
    int32_t desired = share->active;
    for (size_t i = 0; i < cluster->node_count; i++) {
        if ((served[i] && pod_is_active(served[i])) ||
            !daemon_belongs_on(shape, nodes[i], EFFECTS_HARD))
            continue;
        desired++;
        if (!served[i] && maker_is_ready(maker))
            maker_make_next(maker, nodes[i]);
    }
    g_free(served);
    return desired;
}

static void grow_daemon_set(Maker *maker)
{
    Share *share = maker->share;
    if (share->running < share->active)
        FOR_EACH_POD (pod, share)
            if (!pod->bound && daemon_is_astray(maker->engine, pod))
                pod_terminate(maker->engine, pod);
    int32_t desired =
        share->succeeded > 0 ? share->active + share->terminating : serve_nodes(maker);
    if (templates_roll_by(share, UPDATE_ROLLING)) {
        IntOrPercent most = binding_workload(share->binding)->max_unavailable;
        removals_retire(maker->engine, share,
                        desired - greater(1, int_or_percent_of(most, desired, true)));
    }
}

void owner_grow(Maker *maker, Share *share, int32_t desired)
{
    maker_turn_to(maker, share);
    switch (share->binding->workload ? share->binding->workload->kind : KIND_DEPLOYMENT) {
    case KIND_POD:
        if (!share->pods.first && share->wanted > 0 && maker_is_ready(maker))
            maker_make(maker, 0, NULL);
        break;
    case KIND_STATEFUL_SET:
        stateful_set_grow(maker, desired);
        break;
    case KIND_DAEMON_SET:
        grow_daemon_set(maker);
        break;
    default:
        grow_replicas(maker, desired);
    }
}
