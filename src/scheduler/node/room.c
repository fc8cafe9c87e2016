/* room.c - how many more pods of a shape fit: summed by node where pods do not affect each
 * other's nodes, by a plugin's formula where one alone makes them, and otherwise by trial. */
#include "scheduler/node/internal.h"

enum {
    GLANCE = 16, /* nodes that are asked in the hope that they have enough */
    MOST_PLACED = 1 << 22,
};

static Coupling coupling_of(const PluginSlot *slot)
{
    if (slot->plugin->scope == SCOPE_NODE)
        return COUPLING_NONE;
    if (!slot->plugin->room)
        return COUPLING_TRIAL;
    return slot->plugin->coupling ? slot->plugin->coupling(slot->state) : COUPLING_NONE;
}

Coupling cycle_state_coupling(const CycleState *cycle_state, const PluginSlot **counter)
{
    Coupling tightest = COUPLING_NONE;
    FOR_EACH (slot, cycle_state->filters) {
        Coupling coupling = coupling_of(slot);
        if (coupling == COUPLING_COUNTED && tightest == COUPLING_COUNTED)
            return COUPLING_TRIAL;
        if (coupling == COUPLING_COUNTED && counter)
            *counter = slot;
        tightest = MAX(tightest, coupling);
    }
    return tightest;
}

static int32_t room_on(const CycleState *cycle_state, const Node *node)
{
    int64_t room = INT32_MAX;
    FOR_EACH (slot, cycle_state->filters) {
        if (slot->plugin->room) {
            int64_t allowed = slot->plugin->room(slot->state, node);
            room = MIN(room, allowed);
        } else if (slot->plugin->filter(slot->state, node)) {
            return 0;
        }
    }
    return (int32_t)room;
}

static int32_t room_beside_nominees(CycleState *cycle_state, const Pod *pod, const Node *node)
{
    int32_t room = room_on(cycle_state, node);
    if (room > 0 && cycle_state_suppose_nominees(cycle_state, pod, node, 1)) {
        int32_t left = room_on(cycle_state, node);
        cycle_state_suppose_nominees(cycle_state, pod, node, -1);
        return MIN(room, left);
    }
    return room;
}

static int64_t sum_rooms(CycleState *cycle_state, const Pod *pod, size_t count, int64_t enough)
{
    int64_t sum = 0;
    for (size_t i = 0; i < count && sum < enough; i++)
        sum += room_beside_nominees(cycle_state, pod, cycle_state->pod_info.facts->nodes[i]);
    return sum;
}

static void update_room(ShapeCache *shape_cache, const Node *node)
{
    int32_t *room = (int32_t *)shape_cache->rooms.entries + node->index;
    shape_cache->room -= *room;
    *room = room_on(&shape_cache->cycle_state, node);
    shape_cache->room += *room;
}

static int64_t running_sum(ShapeCache *shape_cache, const Pod *pod)
{
    const NodeFacts *facts = shape_cache->cycle_state.pod_info.facts;
    const NodeTable *table = facts->cluster->table;
    if (node_memo_restart(&shape_cache->rooms, facts, sizeof(int32_t), false)) {
        shape_cache->room = 0;
        for (size_t i = 0; i < facts->count; i++)
            update_room(shape_cache, node_facts_visit(facts, i));
    }
    for (; shape_cache->rooms.seen < table->changes; shape_cache->rooms.seen++)
        update_room(shape_cache, node_table_change(table, shape_cache->rooms.seen)->node);

    int64_t sum = shape_cache->room;
    LINKS_FOR_EACH (nominee, facts->cluster->nominees, Pod, on_node) {
        int32_t room = ((int32_t *)shape_cache->rooms.entries)[nominee->node->index];
        if (room > 0 && is_first_nominee(nominee))
            sum -= room - room_beside_nominees(&shape_cache->cycle_state, pod, nominee->node);
    }
    return sum;
}

static bool must_respect_nominees(const Cluster *cluster, const Shape *shape)
{
    LINKS_FOR_EACH (nominee, cluster->nominees, Pod, on_node)
        if (nominee->shape->priority >= shape->priority)
            return true;
    return false;
}

static int64_t counted_room(const CycleState *cycle_state, const PluginSlot *counter)
{
    const NodeFacts *facts = cycle_state->pod_info.facts;
    int32_t *rooms = g_new(int32_t, facts->count);
    for (size_t i = 0; i < facts->count; i++)
        rooms[i] = room_on(cycle_state, facts->nodes[i]);
    int64_t total = counter->plugin->total_room(counter->state, rooms);
    g_free(rooms);
    return total;
}

/* Negative if only a trial can tell. */
static int64_t reckon(const NodeScheduler *scheduler, ShapeCache *shape_cache, const Pod *pod,
                      int64_t enough)
{
    CycleState *cycle_state = &shape_cache->cycle_state;
    size_t nodes = cycle_state->pod_info.facts->count;
    const PluginSlot *counter = NULL;
    Coupling coupling = cycle_state_coupling(cycle_state, &counter);
    if (coupling == COUPLING_TRIAL)
        return -1;
    if (counter)
        return must_respect_nominees(scheduler->cluster, pod->shape)
                   ? -1
                   : counted_room(cycle_state, counter);
    if (coupling == COUPLING_FIXED || scheduler->options.reference)
        return sum_rooms(cycle_state, pod, nodes, enough);
    if (!shape_cache->rooms.entries &&
        sum_rooms(cycle_state, pod, MIN(nodes, GLANCE), enough) >= enough)
        return enough;
    return running_sum(shape_cache, pod);
}

static bool place_one(Trial *trial, NodeScheduler *scheduler, const Shape *shape)
{
    Pod pod = {.shape = shape, .state = POD_RUNNING};
    Node *node = node_scheduler_choose(scheduler, &pod);
    if (!node)
        return false;
    if (!trial->arena)
        trial->arena = arena_new();
    Pod *kept = arena_copy(trial->arena, &pod, sizeof pod);
    cluster_bind(scheduler->cluster, kept, node);
    links_append(&trial->pods, &kept->in_work);
    trial->count++;
    return true;
}

void trial_undo(Trial *trial)
{
    for (size_t i = 0; trial->supposed && i < trial->supposed->len; i++) {
        PodChange change = g_array_index(trial->supposed, PodChange, i);
        change.count = -change.count;
        cycle_state_suppose(trial->cycle_state, change);
    }
    LINKS_FOR_EACH (pod, trial->pods, Pod, in_work)
        cluster_unbind(pod->node->cluster, pod);
    g_clear_pointer(&trial->supposed, g_array_unref);
    arena_free(trial->arena);
}

static void suppose_all_full(Trial *trial, CycleState *cycle_state, const Pod *pod)
{
    const NodeFacts *facts = cycle_state->pod_info.facts;
    trial->cycle_state = cycle_state;
    trial->supposed = g_array_new(FALSE, FALSE, sizeof(PodChange));
    for (size_t i = 0; i < facts->count; i++) {
        Node *node = facts->nodes[i];
        PodChange change = {pod->shape, node, room_beside_nominees(cycle_state, pod, node), false};
        cycle_state_suppose(cycle_state, change);
        g_array_append_val(trial->supposed, change);
    }
}

ShapeCache *trial_place(Trial *trial, NodeScheduler *scheduler, const Shape *shape, int32_t count)
{
    ShapeCache *shape_cache = node_cache_for_shape(&scheduler->cache, shape);
    const Pod pod = {.shape = shape};
    if (!shape_cache || count <= 0)
        return shape_cache;
    if (cycle_state_coupling(&shape_cache->cycle_state, NULL) <= COUPLING_FIXED &&
        reckon(scheduler, shape_cache, &pod, (int64_t)count + 1) <= count) {
        suppose_all_full(trial, &shape_cache->cycle_state, &pod);
        return shape_cache;
    }
    while (trial->count < MIN(count, MOST_PLACED) && place_one(trial, scheduler, shape))
        continue;
    return node_cache_for_shape(&scheduler->cache, shape);
}

/* A first pod often settles what the others depend on, such as the domain that they gather in. */
static int64_t room_by_trial(NodeScheduler *scheduler, const Pod *pod, int32_t enough)
{
    Trial trial = {0};
    int64_t rest = 0;
    if (place_one(&trial, scheduler, pod->shape))
        rest =
            reckon(scheduler, node_cache_for_shape(&scheduler->cache, pod->shape), pod, enough - 1);
    int32_t most = enough == INT32_MAX ? MOST_TRIALS : MIN(enough, MOST_PLACED);
    while (rest < 0 && trial.count < most && place_one(&trial, scheduler, pod->shape))
        continue;
    trial_undo(&trial);
    return trial.count + MAX(rest, 0);
}

int32_t node_scheduler_room(NodeScheduler *scheduler, const Shape *shape, int32_t enough)
{
    ShapeCache *shape_cache = node_cache_for_shape(&scheduler->cache, shape);
    if (!shape_cache || enough <= 0)
        return 0;
    const Pod pod = {.shape = shape};
    int64_t room = reckon(scheduler, shape_cache, &pod, enough);
    if (room < 0)
        room = room_by_trial(scheduler, &pod, enough);
    return (int32_t)MIN(room, enough);
}
