#include "member/nodes.h"

#include "member/drain.h"
#include "member/kubelet.h"
#include "member/members.h"
#include "member/node_lifecycle.h"
#include "member/pod_timers.h"
#include "member/pods.h"
#include "member/taint_eviction.h"
#include "member/zones.h"
#include "state/queueing_hints.h"
#include "state/unsaved.h"
#include "state/workload_ops.h"

static Entry *entry_of(const Engine *engine, const Node *node)
{
    Target target = object_target(node->object, node->cluster->name);
    return catalog_find(&engine->catalog, &target);
}

NodeTimers *node_timers(Engine *engine, Node *node)
{
    Entry *entry = entry_of(engine, node);
    NodeTimers *timers = g_hash_table_lookup(engine->fleet.node_timers, node);
    if (!timers) {
        timers = g_new0(NodeTimers, 1);
        *timers = (NodeTimers){.node = node,
                               .storage_check.order = entry->stored.serial,
                               .outage.order = entry->stored.serial};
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

static Taints taints_in_outage(Pool *pool, Taints taints, Outage outage)
{
    if (outage >= OUTAGE_UNREACHABLE)
        taints =
            taints_with(pool, taints, (Taint){SYM_NODE_UNREACHABLE, SYM_EMPTY, EFFECT_NO_SCHEDULE});
    if (outage >= OUTAGE_EVICTING)
        taints =
            taints_with(pool, taints, (Taint){SYM_NODE_UNREACHABLE, SYM_EMPTY, EFFECT_NO_EXECUTE});
    if (outage == OUTAGE_OUT_OF_SERVICE)
        taints = taints_with(
            pool, taints,
            (Taint){SYM_NODE_OUT_OF_SERVICE, pool_sym(pool, "nodeshutdown"), EFFECT_NO_EXECUTE});
    return taints;
}

void node_describe(Engine *engine, Node *node, const Object *object)
{
    Taints taints =
        taints_in_outage(engine->pool, ((const NodeSpec *)object->spec)->taints, node->outage);
    TaintTimes before = node_taint_times(engine, node);
    cluster_update_node(node, object, taints);
    Time since = !engine->loading     ? engine->now
                 : node_is_down(node) ? node_down_since(engine, node) + NODE_MONITOR_GRACE
                                      : NO_TIME;
    TaintTimes known =
        engine->loading && before.count == 0
            ? taint_times_of_dates(engine->pool, node->spec->taint_dates, engine->epoch)
            : before;
    TaintTimes times = taint_times_follow(engine->pool, known, taints, since);
    if (times.at != before.at)
        node_timers(engine, node)->taint_times = times;
    if (times.at != before.at && before.count > 0 && !engine->loading)
        taint_eviction_follow_node(engine, node, before);
}

static void announce(Engine *engine, Entry *entry, bool created, bool deleted)
{
    Node *node = entry->node;
    Member *member = member_of(engine, node->cluster);
    if (!member->as_nodes_changed.previous)
        links_append(&engine->fleet.nodes_changed, &member->as_nodes_changed);
    LINKS_FOR_EACH (watcher, member->node_watchers, NodeWatcher, link)
        watcher->follow(watcher, node, deleted);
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

/* A pod's tolerations may now run out at another time, and it may be lost or no longer. */
static void review_pods(Engine *engine, Node *node, void (*review)(Engine *engine, Pod *pod))
{
    g_autoptr(GPtrArray) pods = node_pods_by_age(node);
    FOR_EACH_IN (Pod, pod, pods)
        review(engine, pod);
    engine->handlers->node_changed(engine, node);
}

/* The node controller had marked it unready along with its node. */
static void revive(Engine *engine, Pod *pod)
{
    pod_set_fault(engine, pod, false);
    pod_review(engine, pod);
}

void node_changed(Engine *engine, Entry *entry)
{
    const Object *object = entry->stored.object;
    bool created = !entry->node;
    if (created)
        entry->node = cluster_add_node(members_find(engine, entry->cluster)->cluster, object);
    else
        zones_count_node(engine, entry->node, -1);
    Node *node = entry->node;
    bool was_not_ready =
        !created && !node_is_down(node) && taints_have_key(node->taints, SYM_NODE_NOT_READY);
    bool comes_unreachable = created && node->spec->unreachable;
    if (!created || (node->taints.count > 0 && !comes_unreachable))
        node_describe(engine, node, object);
    zones_count_node(engine, node, 1);
    announce(engine, entry, created, false);
    if (!node->spec->unschedulable)
        node_stop_draining(engine, node);
    if (comes_unreachable)
        node_take_as_unreachable(engine, node);
    else if (!created)
        review_pods(engine, node,
                    was_not_ready && !taints_have_key(node->taints, SYM_NODE_NOT_READY)
                        ? revive
                        : pod_review);
}

static void fail_pods(Engine *engine, Node *node, const char *what_happened)
{
    Sym message = pool_sym_printf(engine->pool, "node %s %s", node->object->name, what_happened);
    g_autoptr(GPtrArray) pods = node_pods_by_age(node);
    FOR_EACH_IN (Pod, pod, pods)
        pod_kill(engine, pod, message, FAILURE_DISRUPTS | FAILURE_IS_UNSEEN);
    LINKS_FOR_EACH (pod, node->cluster->nominees, Pod, on_node)
        if (pod->node == node)
            pod_nominate(engine, pod, NULL);
}

static void forget_outage(Engine *engine, Node *node)
{
    zones_count_node(engine, node, -1);
    if (node->outage == OUTAGE_UNNOTICED)
        timer_set(engine, TIMERS_OF_OUTAGES, &node_timers(engine, node)->outage, NEVER);
}

void node_set_outage(Engine *engine, Node *node, Outage outage)
{
    forget_outage(engine, node);
    node->outage = (uint8_t)outage;
    node_describe(engine, node, node->object);
    zones_count_node(engine, node, 1);
    if (outage == OUTAGE_UNNOTICED)
        timer_set(engine, TIMERS_OF_OUTAGES, &node_timers(engine, node)->outage,
                  engine->now + NODE_MONITOR_GRACE);
    announce(engine, entry_of(engine, node), false, false);
    if (outage == OUTAGE_OUT_OF_SERVICE)
        fail_pods(engine, node, "failed");
    review_pods(engine, node, outage == OUTAGE_NONE ? pod_restart : pod_review);
}

static void forget_node_of(Engine *engine, Pod *pod)
{
    unsaved_binding(engine, pod->work->binding);
    if (pod->state >= POD_SUCCEEDED) {
        g_tree_remove(engine->fleet.roomless_pods, pod);
        pod->node = NULL;
        pod_announce(engine, pod);
    } else {
        pod_terminate(engine, pod);
    }
}

/* Pods that hold no room may still name a node: those tied to it, and bare ones that ended there.
 */
void nodes_count_roomless_pod(Engine *engine, Pod *pod, int change)
{
    bool has_ended = pod->state >= POD_SUCCEEDED && pod->work->binding->spec.ops->is_bare_pod;
    if (!pod->node || !(has_ended || (pod->tied && pod->state <= POD_PENDING)))
        return;
    if (change > 0)
        g_tree_insert(engine->fleet.roomless_pods, pod, pod);
    else
        g_tree_remove(engine->fleet.roomless_pods, pod);
}

static int by_node(const void *left, const void *right)
{
    const Pod *a = left, *b = right;
    if (a->node != b->node)
        return (uintptr_t)a->node < (uintptr_t)b->node ? -1 : 1;
    return pods_by_age(&a, &b);
}

static void index_roomless_pods(Engine *engine)
{
    g_clear_pointer(&engine->fleet.roomless_pods, g_tree_unref);
    engine->fleet.roomless_pods = g_tree_new(by_node);
    engine->fleet.indexes_pods = true;
    FOR_EACH_BINDING (binding, engine)
        if (binding->spec.ops->is_bare_pod || binding->spec.ops->per_node)
            FOR_EACH_WORK (work, binding)
                FOR_EACH_POD (pod, work)
                    nodes_count_roomless_pod(engine, pod, 1);
}

static int by_owner(const void *left, const void *right)
{
    const Work *a = (*(Pod *const *)left)->work, *b = (*(Pod *const *)right)->work;
    if (a->binding != b->binding)
        return a->binding->timer.order < b->binding->timer.order ? -1 : 1;
    if (a != b)
        return a->cluster->id < b->cluster->id ? -1 : 1;
    return pods_by_age(left, right);
}

static void forget_in_pods(Engine *engine, Entry *const *entries, size_t count)
{
    if (!engine->fleet.roomless_pods || engine->options.reference)
        index_roomless_pods(engine);
    g_autoptr(GPtrArray) pods = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        Node *node = entries[i]->node;
        for (GTreeNode *at = g_tree_lower_bound(engine->fleet.roomless_pods, &(Pod){.node = node});
             at && ((const Pod *)g_tree_node_key(at))->node == node; at = g_tree_node_next(at))
            g_ptr_array_add(pods, g_tree_node_key(at));
    }
    g_ptr_array_sort(pods, by_owner);
    FOR_EACH_IN (Pod, pod, pods)
        forget_node_of(engine, pod);
}

static void remove_node(Engine *engine, Entry *entry)
{
    Node *node = entry->node;
    engine->handlers->node_gone(engine, node);
    forget_outage(engine, node);
    node_stop_draining(engine, node);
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
    for (size_t i = 0; i < count; i++)
        fail_pods(engine, entries[i]->node, "was deleted");
    if (count > 0)
        forget_in_pods(engine, entries, count);
    for (size_t i = 0; i < count; i++)
        remove_node(engine, entries[i]);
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

    for (Pod *pod;
         !node_is_down(node) && (pod = kubelet_storage_victim(engine->pool, node, &reason));)
        pod_kill(engine, pod, reason,
                 FAILURE_MAY_RECUR |
                     (pod_storage_used(pod) > pod->shape->storage_limit ? 0 : FAILURE_DISRUPTS));
}
