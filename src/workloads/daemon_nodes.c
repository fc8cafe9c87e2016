#include "workloads/daemon_nodes.h"

#include "member/pod_index.h"
#include "member/pods.h"
#include "model/node_table.h"

bool daemon_belongs_on(const NodeRules *rules, const Node *node, unsigned taint_effects)
{
    return (!rules->node_name || rules->node_name == node->object->name) &&
           node_rules_select(rules, node->object->name, node->object->labels) &&
           !taints_untolerated(node->taints, rules->tolerations, taint_effects);
}

static DaemonNode *mark_changed(DaemonNodes *nodes, Node *node)
{
    DaemonNode *there = g_hash_table_lookup(nodes->by_node, node);
    if (!there) {
        there = g_memdup2(&(DaemonNode){.node = node}, sizeof *there);
        g_hash_table_insert(nodes->by_node, node, there);
    }
    if (!there->as_changed.previous)
        links_append(&nodes->changed, &there->as_changed);
    return there;
}

/* A waiting pod's node may have changed since it was counted. */
static void count(PodIndex *index, Pod *pod, int change)
{
    DaemonNodes *nodes = (DaemonNodes *)index;
    void *was_on;
    if (change > 0 && pod->node) {
        DaemonNode *there = mark_changed(nodes, pod->node);
        there->pods = g_slist_prepend(there->pods, pod);
        g_hash_table_insert(nodes->by_pod, pod, pod->node);
    } else if (change < 0 && g_hash_table_steal_extended(nodes->by_pod, pod, NULL, &was_on)) {
        DaemonNode *there = mark_changed(nodes, was_on);
        there->pods = g_slist_remove(there->pods, pod);
    }
}

static void withdraw_judgement(DaemonNodes *nodes, DaemonNode *there)
{
    links_remove(&nodes->changed, &there->as_changed);
    g_clear_pointer(&there->place, g_sequence_remove);
    nodes->wanted -= there->is_wanted;
    nodes->held -= there->is_held;
}

static void follow_node(NodeWatcher *watcher, Node *node, bool is_deleted)
{
    DaemonNodes *nodes = LINK_ITEM(&watcher->link, DaemonNodes, watcher.link);
    DaemonNode *there = mark_changed(nodes, node);
    work_wake(nodes->work);
    if (is_deleted) {
        withdraw_judgement(nodes, there);
        g_hash_table_remove(nodes->by_node, node);
    }
}

static void free_node(void *there)
{
    g_slist_free(((DaemonNode *)there)->pods);
    g_free(there);
}

static void free_nodes(PodIndex *index)
{
    DaemonNodes *nodes = (DaemonNodes *)index;
    links_remove(&nodes->member->node_watchers, &nodes->watcher.link);
    g_hash_table_unref(nodes->by_node);
    g_hash_table_unref(nodes->by_pod);
    for (NodeNeed need = 0; need < NEED_NOTHING; need++)
        g_sequence_free(nodes->needing[need]);
    g_free(nodes);
}

static const PodIndexOps ops = {count, free_nodes};

DaemonNodes *daemon_nodes_of(Engine *engine, Work *work, const NodeRules *rules, bool surges)
{
    DaemonNodes *nodes = pod_index_find(work, &ops);
    if (nodes && nodes->rules == rules && nodes->surges == surges)
        return nodes;
    pod_index_drop(work, &ops);
    nodes = g_new(DaemonNodes, 1);
    *nodes = (DaemonNodes){.watcher.follow = follow_node,
                           .work = work,
                           .member = member_of(engine, work->cluster),
                           .rules = rules,
                           .surges = surges,
                           .by_node = g_hash_table_new_full(NULL, NULL, NULL, free_node),
                           .by_pod = g_hash_table_new(NULL, NULL)};
    for (NodeNeed need = 0; need < NEED_NOTHING; need++)
        nodes->needing[need] = g_sequence_new(NULL);
    links_append(&nodes->member->node_watchers, &nodes->watcher.link);
    Node *const *all = cluster_nodes(work->cluster);
    for (size_t i = 0; i < work->cluster->node_count; i++)
        mark_changed(nodes, all[i]);
    pod_index_add(work, &nodes->index, &ops);
    return nodes;
}

GPtrArray *daemon_nodes_changed_pods(const DaemonNodes *nodes)
{
    GPtrArray *pods = g_ptr_array_new();
    LINKS_FOR_EACH (there, nodes->changed, DaemonNode, as_changed)
        for (const GSList *each = there->pods; each; each = each->next)
            g_ptr_array_add(pods, each->data);
    g_ptr_array_sort(pods, pods_by_age);
    return pods;
}

const GSList *daemon_nodes_pods_beside(const DaemonNodes *nodes, const Pod *pod)
{
    return ((const DaemonNode *)g_hash_table_lookup(nodes->by_node, pod->node))->pods;
}

/* An old pod goes once its successor is available, or when it is no longer ready itself. One that
 * is not available is no reason to wait. */
static NodeNeed need_in_surge(const DaemonNode *there, const Pod *successor)
{
    if (successor)
        return successor->available || !there->outdated->ready ? NEED_END_OF_SURGE : NEED_TIME;
    return !there->is_wanted            ? NEED_NOTHING
           : there->outdated->available ? NEED_SUCCESSOR
                                        : NEED_SUCCESSOR_NOW;
}

static NodeNeed judge(const DaemonNodes *nodes, DaemonNode *there)
{
    Pod *present = NULL;
    there->outdated = NULL;
    for (const GSList *each = there->pods; each; each = each->next) {
        Pod *pod = each->data;
        if (pod_is_active(pod))
            *(pod->outdated ? &there->outdated : &present) = pod;
    }
    there->is_wanted = daemon_belongs_on(nodes->rules, there->node, EFFECTS_HARD);
    there->is_held = there->is_wanted || there->pods;
    if (nodes->surges && there->outdated)
        return need_in_surge(there, present);
    /* Without a surge, a new pod waits for the last to exit. */
    bool is_served = nodes->surges ? present != NULL : there->pods != NULL;
    return there->is_wanted && !is_served ? NEED_POD : NEED_NOTHING;
}

static int by_node(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
    return node_compare_ties(((const DaemonNode *)a)->node, ((const DaemonNode *)b)->node);
}

void daemon_nodes_judge(DaemonNodes *nodes)
{
    LINKS_FOR_EACH (there, nodes->changed, DaemonNode, as_changed) {
        withdraw_judgement(nodes, there);
        NodeNeed need = judge(nodes, there);
        nodes->wanted += there->is_wanted;
        nodes->held += there->is_held;
        if (need != NEED_NOTHING)
            there->place = g_sequence_insert_sorted(nodes->needing[need], there, by_node, NULL);
    }
}
