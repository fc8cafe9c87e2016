#include "member/drain.h"

#include "member/budgets.h"
#include "member/nodes.h"
#include "member/pods.h"
#include "state/workload_ops.h"

void node_stop_draining(Engine *engine, Node *node)
{
    if (node->draining)
        g_ptr_array_remove(engine->fleet.draining, node_timers(engine, node));
    node->draining = false;
}

void node_drain(Engine *engine, Entry *entry)
{
    NodeTimers *timers = node_timers(engine, entry->node);
    node_stop_draining(engine, entry->node);
    entry->node->draining = true;
    timers->drain_mark = ++engine->serial;
    g_ptr_array_add(engine->fleet.draining, timers);
    /* No budget guards a pod that terminates already. */
    g_autoptr(GPtrArray) pods = node_pods_by_age(entry->node);
    FOR_EACH_IN (Pod, pod, pods)
        if (pod->fails_at_exit)
            pod_delete(engine, pod, "evicted by a drain", FAILURE_DISRUPTS);
}

/* In a dump, a pod may lack its DaemonSet; and a static pod's owner is its Node. */
static bool belongs_to_node(const Pod *pod)
{
    const Owner *owner = pod->object ? pod->object->owner : NULL;
    return pod->work->binding->spec.ops->per_node ||
           (owner &&
            (g_str_equal(owner->kind_name, "DaemonSet") || g_str_equal(owner->kind_name, "Node")));
}

bool node_drain_awaits(const Engine *engine, const Pod *pod)
{
    if (pod->state != POD_RUNNING || !pod->node || !pod->node->draining || belongs_to_node(pod))
        return false;
    const NodeTimers *timers = g_hash_table_lookup(engine->fleet.node_timers, pod->node);
    return pod->timer.order <= timers->drain_mark;
}

/* Evicts the pods that budgets let go, and counts those that are left to evict. */
static size_t drain_some(Engine *engine, const NodeTimers *timers)
{
    size_t left = 0;
    g_autoptr(GPtrArray) pods = node_pods_by_age(timers->node);
    FOR_EACH_IN (Pod, pod, pods) {
        if (!node_drain_awaits(engine, pod))
            continue;
        if (budget_against_eviction(engine, pod))
            left++;
        else
            pod_delete(engine, pod, "evicted by a drain", FAILURE_DISRUPTS);
    }
    return left;
}

bool nodes_continue_drains(Engine *engine)
{
    uint64_t before = engine->seq;
    for (guint i = 0; i < engine->fleet.draining->len;) {
        NodeTimers *timers = g_ptr_array_index(engine->fleet.draining, i);
        if (drain_some(engine, timers) == 0)
            node_stop_draining(engine, timers->node);
        else
            i++;
    }
    return engine->seq != before;
}
