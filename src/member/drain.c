#include "member/drain.h"

#include "member/budgets.h"
#include "member/drain_queue.h"
#include "member/nodes.h"
#include "member/pods.h"
#include "state/workload_ops.h"

static NodeTimers *timers_of(const Engine *engine, const Node *node)
{
    return g_hash_table_lookup(engine->fleet.node_timers, node);
}

/* A budget expects as many pods of an owner that is scaled to 0 as it still has, covered or not. */
static bool may_count_for_any_budget(const Pod *pod)
{
    const WorkSet *set = &pod->work->sets[pod->set];
    bool labels_may_differ =
        set->counts.outdated > 0 || (pod->object && !pod->work->binding->spec.ops->is_bare_pod);
    return set->spec.count == 0 && pod_is_active(pod) && labels_may_differ;
}

void drains_count_pod(Engine *engine, Pod *pod, int change)
{
    DrainQueue *queue = engine->fleet.drain_queue;
    if (change < 0 && drain_queue_remove(queue, pod))
        g_hash_table_add(engine->fleet.maybe_drained, pod->node);
    if (change > 0 && node_drain_awaits(engine, pod))
        drain_queue_add(queue, pod, timers_of(engine, pod->node)->drain_mark);
    if (may_count_for_any_budget(pod))
        drain_queue_wake_all(queue);
    else
        drain_queue_wake(queue, pod->work->cluster, pod->shape);
}

static void count_pods_on(Engine *engine, Node *node, int change)
{
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        if (pod->state == POD_RUNNING)
            drains_count_pod(engine, pod, change);
    if (change > 0)
        g_hash_table_add(engine->fleet.maybe_drained, node);
    else
        g_hash_table_remove(engine->fleet.maybe_drained, node);
}

void node_stop_draining(Engine *engine, Node *node)
{
    if (!node->draining)
        return;
    if (engine->fleet.drain_queue)
        count_pods_on(engine, node, -1);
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
    if (engine->fleet.drain_queue)
        count_pods_on(engine, entry->node, 1);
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
    return pod->timer.order <= timers_of(engine, pod->node)->drain_mark;
}

void drains_forget(Engine *engine)
{
    g_clear_pointer(&engine->fleet.drain_queue, drain_queue_free);
    g_clear_pointer(&engine->fleet.maybe_drained, g_hash_table_unref);
}

static void queue_all(Engine *engine)
{
    engine->fleet.drain_queue = drain_queue_new();
    engine->fleet.maybe_drained = g_hash_table_new(NULL, NULL);
    engine->fleet.indexes_pods = true;
    FOR_EACH_IN (NodeTimers, timers, engine->fleet.draining)
        count_pods_on(engine, timers->node, 1);
}

static bool is_drained(const Engine *engine, const Node *node)
{
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        if (node_drain_awaits(engine, pod))
            return false;
    return true;
}

static int by_drain_mark(const void *a, const void *b, void *engine)
{
    return timers_of(engine, a)->drain_mark < timers_of(engine, b)->drain_mark ? -1 : 1;
}

static void end_finished_drains(Engine *engine)
{
    g_autoptr(GList) nodes = g_list_sort_with_data(
        g_hash_table_get_keys(engine->fleet.maybe_drained), by_drain_mark, engine);
    g_hash_table_remove_all(engine->fleet.maybe_drained);
    for (const GList *each = nodes; each; each = each->next)
        if (is_drained(engine, each->data))
            node_stop_draining(engine, each->data);
}

bool nodes_continue_drains(Engine *engine)
{
    if (engine->fleet.draining->len == 0 && !engine->fleet.drain_queue)
        return false;
    uint64_t before = engine->seq;
    if (!engine->fleet.drain_queue)
        queue_all(engine);
    for (Pod *pod; (pod = drain_queue_next(engine->fleet.drain_queue));) {
        if (budget_against_eviction(engine, pod))
            drain_queue_refuse(engine->fleet.drain_queue, pod);
        else
            pod_delete(engine, pod, "evicted by a drain", FAILURE_DISRUPTS);
    }
    end_finished_drains(engine);
    if (engine->fleet.draining->len == 0 || engine->options.reference)
        drains_forget(engine);
    return engine->seq != before;
}
