#include "member/nodes.h"

#include "member/budgets.h"
#include "member/kubelet.h"
#include "member/members.h"
#include "member/pods.h"
#include "state/queueing_hints.h"
#include "state/unsaved.h"
#include "state/workload_ops.h"

static Entry *entry_of(const Engine *engine, const Node *node)
{
    Target target = target_of(node->object, node->cluster->name);
    return catalog_find(&engine->catalog, &target);
}

NodeTimers *node_timers(Engine *engine, Node *node)
{
    Entry *entry = entry_of(engine, node);
    NodeTimers *timers = g_hash_table_lookup(engine->fleet.node_timers, node);
    if (!timers) {
        timers = g_new0(NodeTimers, 1);
        *timers = (NodeTimers){.node = node, .storage_check.order = entry->stored.serial};
        g_hash_table_insert(engine->fleet.node_timers, node, timers);
    }
    unsaved_entry(engine, entry);
    return timers;
}

TaintTimes node_taint_times(const Engine *engine, const Node *node)
{
    const NodeTimers *timers =
        node->taints.count ? g_hash_table_lookup(engine->fleet.node_timers, node) : NULL;
    return timers ? timers->taint_times : (TaintTimes){0};
}

GPtrArray *node_pods_by_age(const Node *node)
{
    GPtrArray *pods = g_ptr_array_new();
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        if (pod->state != POD_RESERVED)
            g_ptr_array_add(pods, pod);
    g_ptr_array_sort(pods, pods_by_age);
    return pods;
}

void node_describe(Engine *engine, Node *node, const Object *object)
{
    Taints taints = ((const NodeSpec *)object->spec)->taints;
    if (node->down) {
        Taint not_ready = {SYM_NODE_NOT_READY, SYM_EMPTY, EFFECT_NO_SCHEDULE};
        taints = taints_with(engine->pool, taints, not_ready);
        not_ready.effect = EFFECT_NO_EXECUTE;
        taints = taints_with(engine->pool, taints, not_ready);
    }
    TaintTimes before = node_taint_times(engine, node);
    cluster_update_node(node, object, taints);
    TaintTimes times =
        taint_times_follow(engine->pool, before, taints, engine->loading ? NO_TIME : engine->now);
    if (times.at != before.at)
        node_timers(engine, node)->taint_times = times;
}

static void announce(Engine *engine, Entry *entry, bool created, bool deleted)
{
    Node *node = entry->node;
    member_of(engine, node->cluster)->nodes_changed = true;
    engine->stale |= STALE_NODES;
    hints_room(engine, node->cluster, node);
    entry->stored.revision = emit(engine, (Event){.type = EVENT_NODE_CHANGED,
                                                  .cluster = node->cluster,
                                                  .node = node,
                                                  .object = node->object,
                                                  .created = created,
                                                  .deleted = deleted});
    unsaved_entry(engine, entry);
}

static void stop_draining(Engine *engine, Node *node)
{
    if (node->draining)
        g_ptr_array_remove(engine->fleet.draining, node_timers(engine, node));
    node->draining = false;
}

/* A pod's tolerations may now run out at another time. */
static void review_pods(Engine *engine, Node *node)
{
    engine->handlers->node_changed(engine, node);
    g_autoptr(GPtrArray) pods = node_pods_by_age(node);
    FOR_EACH_IN (Pod, pod, pods)
        if (pod->state == POD_RUNNING)
            pod_arm(engine, pod);
}

void node_changed(Engine *engine, Entry *entry)
{
    const Object *object = entry->stored.object;
    bool created = !entry->node;
    if (created)
        entry->node = cluster_add_node(members_find(engine, entry->cluster)->cluster, object);
    if (!created || entry->node->taints.count > 0)
        node_describe(engine, entry->node, object);
    announce(engine, entry, created, false);
    if (!entry->node->spec->unschedulable)
        stop_draining(engine, entry->node);
    if (!created)
        review_pods(engine, entry->node);
}

static void fail_pods(Engine *engine, Node *node, const char *what_happened)
{
    Sym message = pool_sym_printf(engine->pool, "node %s %s", node->object->name, what_happened);
    g_autoptr(GPtrArray) pods = node_pods_by_age(node);
    FOR_EACH_IN (Pod, pod, pods)
        pod_fail(engine, pod, message);
    LINKS_FOR_EACH (pod, node->cluster->nominees, Pod, on_node)
        if (pod->node == node)
            pod_nominate(engine, pod, NULL);
}

void node_set_down(Engine *engine, Entry *entry, bool down)
{
    Node *node = entry->node;
    if (node->down == down)
        return;
    node->down = down;
    node_describe(engine, node, node->object);
    announce(engine, entry, false, false);
    if (down)
        fail_pods(engine, node, "failed");
    engine->handlers->node_changed(engine, node);
}

static void forget_node_of(Engine *engine, Pod *pod)
{
    unsaved_binding(engine, pod->work->binding);
    if (pod->state >= POD_SUCCEEDED) {
        pod->node = NULL;
        pod_announce(engine, pod);
    } else {
        pod_terminate(engine, pod);
    }
}

/* Pods that hold no room may still name a node: those tied to it, and those that ended there.
 * `doomed` has the nodes, and their clusters. */
static void forget_in_pods(Engine *engine, GHashTable *doomed)
{
    FOR_EACH_BINDING (binding, engine)
        if (binding->spec.ops->is_bare_pod || binding->spec.ops->per_node)
            FOR_EACH_WORK (work, binding)
                if (g_hash_table_contains(doomed, work->cluster))
                    FOR_EACH_POD (pod, work)
                        if (g_hash_table_contains(doomed, pod->node))
                            forget_node_of(engine, pod);
}

static void remove_node(Engine *engine, Entry *entry)
{
    Node *node = entry->node;
    engine->handlers->node_gone(engine, node);
    stop_draining(engine, node);
    NodeTimers *timers = g_hash_table_lookup(engine->fleet.node_timers, node);
    if (timers)
        timer_set(engine, TIMERS_OF_STORAGE, &timers->storage_check, NEVER);
    g_hash_table_remove(engine->fleet.node_timers, node);
    announce(engine, entry, false, true);
    engine->hints.node_count = 0;
    engine->hints.elsewhere = true;
    cluster_remove_node(g_steal_pointer(&entry->node));
}

void nodes_delete(Engine *engine, Entry *const *entries, size_t count)
{
    g_autoptr(GHashTable) doomed = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        Node *node = entries[i]->node;
        fail_pods(engine, node, "was deleted");
        g_hash_table_add(doomed, node);
        g_hash_table_add(doomed, node->cluster);
    }
    if (count > 0)
        forget_in_pods(engine, doomed);
    for (size_t i = 0; i < count; i++)
        remove_node(engine, entries[i]);
}

void node_drain(Engine *engine, Entry *entry)
{
    NodeTimers *timers = node_timers(engine, entry->node);
    stop_draining(engine, entry->node);
    entry->node->draining = true;
    timers->drain_mark = ++engine->serial;
    g_ptr_array_add(engine->fleet.draining, timers);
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
            pod_evict(engine, pod, "evicted by a drain");
    }
    return left;
}

bool nodes_continue_drains(Engine *engine)
{
    uint64_t before = engine->seq;
    for (guint i = 0; i < engine->fleet.draining->len;) {
        NodeTimers *timers = g_ptr_array_index(engine->fleet.draining, i);
        if (drain_some(engine, timers) == 0)
            stop_draining(engine, timers->node);
        else
            i++;
    }
    return engine->seq != before;
}

void node_watch_storage(Engine *engine, Node *node)
{
    NodeTimers *timers = node_timers(engine, node);
    if (!timers->storage_check.slot)
        timer_set(engine, TIMERS_OF_STORAGE, &timers->storage_check,
                  engine->now + STORAGE_CHECK_DELAY);
}

void node_check_storage(Engine *engine, NodeTimers *timers)
{
    Node *node = timers->node;
    timer_set(engine, TIMERS_OF_STORAGE, &node_timers(engine, node)->storage_check, NEVER);
    Sym reason;
    for (Pod *pod; (pod = kubelet_storage_victim(engine->pool, node, &reason));)
        pod_fail_on_node(engine, pod, reason);
}
