#include "admission/waking.h"

#include "propagation/bottleneck.h"
#include "state/room_index.h"

static bool freed_nodes_help_binding(Engine *engine, const QueueGroup *group)
{
    const Demand *demand = &binding_group_of(group)->demand;
    const QueueingHints *hints = &engine->hints;
    if (engine->options.reference || hints->elsewhere || demand->alone || !demand->shape ||
        demand->overrides || demand->has_several_sets ||
        engine->scenario->estimator != ESTIMATOR_EXACT ||
        (demand->may_preempt && by_priority_has_below(engine->by_priority, demand->priority)))
        return true;
    for (size_t i = 0; i < hints->node_count; i++) {
        const Node *node = hints->nodes[i];
        Member *member = member_of(engine, node->cluster);
        if (!cluster_admits_plainly(member->cluster) ||
            node_scheduler_queueing_hint(member->scheduler, demand->shape, node))
            return true;
    }
    return false;
}

static bool freed_nodes_help_pod(Engine *engine, const QueueGroup *queued)
{
    const PodGroup *group = pod_group_of(queued);
    const QueueingHints *hints = &engine->hints;
    if (hints->elsewhere || group->alone)
        return true;
    NodeScheduler *scheduler = member_of(engine, group->cluster)->scheduler;
    for (size_t i = 0; i < hints->node_count; i++)
        if (hints->nodes[i]->cluster == group->cluster &&
            node_scheduler_queueing_hint(scheduler, group->shape, hints->nodes[i]))
            return true;
    return false;
}

/* What the tests and hints of a queue are given. Without the room, every need passes. */
typedef struct {
    Engine *engine;
    const Prospect *for_bindings;
    const RoomIndex *for_pods;
    const Cluster *summary; /* for the pods of a summary-only member */
    const RoomKey *key;
    GArray *moves; /* Move, or NULL */
} Search;

/* A group that has met one need, and is to wait by another once the search has ended. */
typedef struct {
    QueueGroup *group;
    const ProspectKey *key;
    FitPoint need;
} Move;

static bool helps_binding(const QueueGroup *group, void *search)
{
    return freed_nodes_help_binding(((Search *)search)->engine, group);
}

/* Several pod sets have more needs than the one by which they were found. */
static bool meets_all_needs(const QueueGroup *queued, void *context)
{
    Search *search = context;
    BindingGroup *group = binding_group_of(queued);
    if (!group->demand.has_several_sets || !search->for_bindings->key)
        return helps_binding(queued, search);
    Move move = {.group = &group->queued};
    move.key =
        bottleneck_unmet(search->engine, binding_of_turn(heap_first(&group->turns)), &move.need);
    if (!move.key)
        return true;
    if (!search->moves)
        search->moves = g_array_new(FALSE, FALSE, sizeof(Move));
    g_array_append_val(search->moves, move);
    return false;
}

static bool helps_pod(const QueueGroup *group, void *search)
{
    return freed_nodes_help_pod(((Search *)search)->engine, group);
}

static bool binding_may_fit(const FitPoint *need, const FitTurn *turn, void *search)
{
    return prospect_allows(((Search *)search)->for_bindings, need, fit_turn_key(turn).priority);
}

static bool pod_may_fit(const FitPoint *need, const FitTurn *turn, void *context)
{
    const Search *search = context;
    Amount amounts[ROOM_RESOURCES];
    if (search->summary)
        return !cluster_summary_lacks(
            search->summary,
            &(Shape){.request = room_request_at(search->key, need, true, amounts)});
    int64_t top = (int64_t)fit_turn_key(turn).priority - 1;
    int64_t together = MAX(1, need->at[NEED_PODS]);
    return !search->for_pods || room_index_count(search->for_pods, need, top, together) >= together;
}

static void search_bindings(Engine *engine, Queue *queue, QueueFamily *family)
{
    g_auto(Prospect) prospect = prospect_of(engine, queue_is_long(queue) ? family->key : NULL,
                                            queue_family_priority(family));
    Search search = {engine, .for_bindings = &prospect};
    queue_search(queue, family, binding_may_fit, meets_all_needs, &search);
    g_autoptr(GArray) moves = search.moves;
    for (guint i = 0; moves && i < moves->len; i++) {
        const Move *move = &g_array_index(moves, Move, i);
        queue_change_family(queue, move->group, move->key, &move->need);
    }
}

static void search_pods(Engine *engine, Queue *queue, QueueFamily *family)
{
    Cluster *cluster = ((Member *)engine->fleet.members->pdata[family->scope])->cluster;
    RoomKey key = *(const RoomKey *)family->key;
    int32_t priority = queue_family_priority(family);
    if (!cluster_has_pods_below(cluster, priority))
        key.exits = EXITS_OF_NOMINEES;
    Search search = {.engine = engine, .key = &key};
    if (cluster_is_summary_only(cluster))
        search.summary = cluster;
    else if (queue_is_long(queue))
        search.for_pods = room_index_for(engine, cluster, &key, (int64_t)priority - 1);
    queue_search(queue, family, pod_may_fit, helps_pod, &search);
}

/* Those ahead of a group may have taken the room that woke it. */
static inline void find_first(Engine *engine, Queue *queue, QueueingHint *hint,
                              void (*search)(Engine *, Queue *, QueueFamily *))
{
    for (;;) {
        QueueFamily *family = queue_due_family(queue);
        QueueGroup *first = queue_first(queue);
        if (family)
            search(engine, queue, family);
        else if (first && first->woken_for_room && !hint(first, &(Search){.engine = engine}))
            queue_park(queue, first, first->waits_for);
        else
            return;
    }
}

static void wake_queues(Engine *engine)
{
    QueueingHints *hints = &engine->hints;
    Queue *bindings = &engine->admission.binding_queue.queue;
    Search search = {.engine = engine};
    if (hints->on_any_node)
        pod_queue_wake_watchers(&engine->fleet.pod_queue, NULL);
    if (hints->room) {
        queue_wake(bindings, 0, WAITS_FOR_ROOM, helps_binding, &search);
        FOR_EACH_IN (Cluster, cluster, hints->clusters) {
            member_of(engine, cluster)->has_freed_room = false;
            queue_wake(&engine->fleet.pod_queue.queue, cluster->id, WAITS_FOR_ROOM, helps_pod,
                       &search);
        }
        g_ptr_array_set_size(hints->clusters, 0);
    } else {
        queue_wake(bindings, 0, WAITS_FOR_PODS, NULL, NULL);
    }
    if (hints->room || hints->quota_heeds_arrivals)
        quota_wake(engine->admission.quota);
    hints->room = hints->on_any_node = hints->arrivals = false;
}

void wake_waiting_work(Engine *engine)
{
    if (engine->hints.room || engine->hints.arrivals)
        wake_queues(engine);
    find_first(engine, &engine->admission.binding_queue.queue, helps_binding, search_bindings);
    find_first(engine, &engine->fleet.pod_queue.queue, helps_pod, search_pods);
}
