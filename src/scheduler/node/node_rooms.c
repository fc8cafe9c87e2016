/* node_rooms.c - counts in vector passes, and then follows the journal if the shape is local. */
#include "scheduler/node/node_rooms.h"

#include "scheduler/node/fit.h"
#include "util/vector.h"

enum { NODES_PER_CHANGE = 16 }; /* the passes over so many nodes cost as much as asking one */

int32_t room_on_node(PluginSlots filters, const Node *node)
{
    int64_t room = INT32_MAX;
    FOR_EACH (slot, filters) {
        if (slot->plugin->room) {
            int64_t allowed = slot->plugin->room(slot->state, node);
            room = MIN(room, allowed);
        } else if (slot->plugin->filter(slot->state, node)) {
            return 0;
        }
    }
    return (int32_t)room;
}

VECTORIZED static void open_feasible(const uint16_t *penalties, int32_t *restrict rooms,
                                     size_t count)
{
    for (size_t i = 0; i < count; i++)
        rooms[i] = is_infeasible(penalties[i]) ? 0 : INT32_MAX;
}

VECTORIZED static void limit_class(const uint16_t *class_of, uint16_t id, int32_t limit,
                                   int32_t *restrict rooms, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int32_t most = class_of[i] == id ? limit : INT32_MAX;
        rooms[i] = MIN(rooms[i], most);
    }
}

VECTORIZED static int64_t add_up_rooms(const int32_t *rooms, size_t count)
{
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += rooms[i];
    return sum;
}

/* The filters that count pods give one answer for each class of the ranking. */
static void limit_by_counters(ScoreIndex *score_index, const CycleState *cycle_state,
                              int32_t *rooms)
{
    const NodeSnapshot *snapshot = cycle_state->pod_info.snapshot;
    bool are_few = score_index->class_count <= FEW_CLASSES;
    int32_t limits[MAX_CLASSES];
    for (uint32_t id = 0; id < score_index->class_count; id++) {
        uint32_t member = score_index_member(score_index, id);
        limits[id] = member == NO_NODE
                         ? INT32_MAX
                         : room_on_node(cycle_state->counter_filters, snapshot->nodes[member]);
        if (are_few && limits[id] < INT32_MAX)
            limit_class(score_index->class_of, (uint16_t)id, limits[id], rooms, snapshot->padded);
    }
    for (size_t i = 0; i < snapshot->count && !are_few; i++)
        rooms[i] = MIN(rooms[i], limits[score_index->class_of[i]]);
}

static void limit_one_by_one(const NodeSnapshot *snapshot, PluginSlots filters, int32_t *rooms)
{
    for (size_t i = 0; i < snapshot->count && filters.count; i++) {
        int32_t room = rooms[i] ? room_on_node(filters, node_snapshot_visit(snapshot, i)) : 0;
        rooms[i] = MIN(rooms[i], room);
    }
}

static void count_in_passes(NodeCache *cache, ShapeCache *shape_cache, const Partition *partition)
{
    const CycleState *cycle_state = &shape_cache->cycle_state;
    NodeSnapshot *snapshot = cycle_state->pod_info.snapshot;
    int32_t *rooms = shape_cache->rooms.by_node;
    open_feasible(partition->penalties, rooms, snapshot->padded);
    FOR_EACH (slot, cycle_state->load_filters) {
        if (slot->plugin->needs)
            fit_limit_rooms(snapshot, slot->plugin->needs(slot->state), rooms);
        else
            limit_one_by_one(snapshot, (PluginSlots){slot, 1}, rooms);
    }
    if (cycle_state->counter_filters.count && node_cache_rank(cache, shape_cache))
        limit_by_counters(&shape_cache->ranking.score_index, cycle_state, rooms);
    else
        limit_one_by_one(snapshot, cycle_state->counter_filters, rooms);
}

static void count_anew(NodeCache *cache, ShapeCache *shape_cache)
{
    const CycleState *cycle_state = &shape_cache->cycle_state;
    const NodeSnapshot *snapshot = cycle_state->pod_info.snapshot;
    NodeRooms *rooms = &shape_cache->rooms;
    if (!rooms->by_node)
        rooms->by_node = VECTOR_NEW(shape_cache->arena, int32_t, snapshot->padded);
    const Partition *partition = node_cache_partition(cache, shape_cache);
    if (partition)
        count_in_passes(cache, shape_cache, partition);
    else
        for (size_t i = 0; i < snapshot->count; i++)
            rooms->by_node[i] = room_on_node(cycle_state->filters, snapshot->nodes[i]);
    rooms->sum = add_up_rooms(rooms->by_node, snapshot->padded);
    rooms->seen = cache->cluster->table->changes;
}

const NodeRooms *node_rooms_refresh(NodeCache *cache, ShapeCache *shape_cache, Coupling coupling)
{
    const NodeTable *table = cache->cluster->table;
    NodeRooms *rooms = &shape_cache->rooms;
    if (!rooms->are_local || coupling != COUPLING_NONE ||
        !node_table_remembers(table, rooms->seen) ||
        table->changes - rooms->seen > cache->snapshot->count / NODES_PER_CHANGE + 4)
        count_anew(cache, shape_cache);
    rooms->are_local = coupling == COUPLING_NONE;
    for (; rooms->seen < table->changes; rooms->seen++) {
        const Node *node = node_table_change(table, rooms->seen)->node;
        int32_t room = room_on_node(shape_cache->cycle_state.filters, node);
        rooms->sum += room - rooms->by_node[node->slot];
        rooms->by_node[node->slot] = room;
    }
    return rooms;
}
