#include "engine/nodes.h"

#include "engine/budgets.h"
#include "engine/members.h"
#include "engine/node_agent.h"
#include "engine/openings.h"
#include "engine/pods.h"
#include "engine/reservations.h"
#include "engine/templates.h"
#include "engine/unsaved.h"

static Entry *entry_of(const Engine *engine, const Node *node)
{
    Target target = target_of(node->object, node->cluster->name);
    return catalog_find(&engine->catalog, &target);
}

NodeCare *node_care(Engine *engine, Node *node)
{
    Entry *entry = entry_of(engine, node);
    NodeCare *care = g_hash_table_lookup(engine->node_care, node);
    if (!care) {
        care = g_new0(NodeCare, 1);
        *care = (NodeCare){.node = node, .storage_check.order = entry->stored.serial};
        g_hash_table_insert(engine->node_care, node, care);
    }
    unsaved_entry(engine, entry);
    return care;
}

TaintTimes node_taint_times(const Engine *engine, const Node *node)
{
    const NodeCare *care = node->taints.count ? g_hash_table_lookup(engine->node_care, node) : NULL;
    return care ? care->taint_times : (TaintTimes){0};
}

static GPtrArray *node_pods_by_age(const Node *node)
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
        node_care(engine, node)->taint_times = times;
}

static void announce(Engine *engine, Entry *entry, bool created, bool deleted)
{
    Node *node = entry->node;
    member_of(engine, node->cluster)->nodes_changed = true;
    engine->stale |= STALE_NODES;
    openings_room(engine, node->cluster, node);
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
        g_ptr_array_remove(engine->draining, node_care(engine, node));
    node->draining = false;
}

static void review_pods(Engine *engine, Node *node)
{
    g_autoptr(GPtrArray) pods = node_pods_by_age(node);
    FOR_EACH_IN (Pod, pod, pods) {
        if (pod->state != POD_RUNNING)
            continue;
        if (daemon_is_astray(engine, pod)) {
            pod_terminate(engine, pod);
            continue;
        }
        pod_arm(engine, pod);
    }
    reservations_review_node(engine, node);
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
    reservations_review_node(engine, node);
}

static void forget_node_of(Engine *engine, Pod *pod)
{
    unsaved_binding(engine, pod->share->binding);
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
        if (binding_is_kind(binding, KIND_POD) || binding_is_kind(binding, KIND_DAEMON_SET))
            FOR_EACH_SHARE (share, binding)
                if (g_hash_table_contains(doomed, share->cluster))
                    FOR_EACH_POD (pod, share)
                        if (g_hash_table_contains(doomed, pod->node))
                            forget_node_of(engine, pod);
}

static void remove_node(Engine *engine, Entry *entry)
{
    Node *node = entry->node;
    reservations_lose_node(engine, node);
    stop_draining(engine, node);
    NodeCare *care = g_hash_table_lookup(engine->node_care, node);
    if (care)
        timer_set(engine, TIMERS_OF_STORAGE, &care->storage_check, NEVER);
    g_hash_table_remove(engine->node_care, node);
    announce(engine, entry, false, true);
    engine->openings.node_count = 0;
    engine->openings.elsewhere = true;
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
    NodeCare *care = node_care(engine, entry->node);
    stop_draining(engine, entry->node);
    entry->node->draining = true;
    care->drain_mark = ++engine->serial;
    g_ptr_array_add(engine->draining, care);
}

/* In a dump, a pod may lack its DaemonSet; and a static pod's owner is its Node. */
static bool belongs_to_node(const Pod *pod)
{
    const Owner *owner = pod->object ? pod->object->owner : NULL;
    return binding_is_kind(pod->share->binding, KIND_DAEMON_SET) ||
           (owner &&
            (g_str_equal(owner->kind_name, "DaemonSet") || g_str_equal(owner->kind_name, "Node")));
}

bool node_drain_awaits(const Engine *engine, const Pod *pod)
{
    if (pod->state != POD_RUNNING || !pod->node || !pod->node->draining || belongs_to_node(pod))
        return false;
    const NodeCare *care = g_hash_table_lookup(engine->node_care, pod->node);
    return pod->timer.order <= care->drain_mark;
}

/* Evicts the pods that budgets let go, and counts those that are left to evict. */
static size_t drain_some(Engine *engine, const NodeCare *care)
{
    size_t left = 0;
    g_autoptr(GPtrArray) pods = node_pods_by_age(care->node);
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
    for (guint i = 0; i < engine->draining->len;) {
        NodeCare *care = g_ptr_array_index(engine->draining, i);
        if (drain_some(engine, care) == 0)
            stop_draining(engine, care->node);
        else
            i++;
    }
    return engine->seq != before;
}

void node_watch_storage(Engine *engine, Node *node)
{
    NodeCare *care = node_care(engine, node);
    if (!care->storage_check.slot)
        timer_set(engine, TIMERS_OF_STORAGE, &care->storage_check,
                  engine->now + STORAGE_CHECK_DELAY);
}

void node_check_storage(Engine *engine, NodeCare *care)
{
    Node *node = care->node;
    timer_set(engine, TIMERS_OF_STORAGE, &node_care(engine, node)->storage_check, NEVER);
    Sym reason;
    for (Pod *pod; (pod = node_agent_storage_victim(engine->pool, node, &reason));)
        pod_fail_on_node(engine, pod, reason);
}
