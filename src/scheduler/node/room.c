/* room.c - counts how many more pods of a shape fit in a cluster.
 *
 * If a new pod affects only its own node, the count is a sum over nodes. If one plugin alone
 * couples the nodes, its `total_room` gives the count. Otherwise pods are placed in a dry run. */
#include "scheduler/node/fit.h"
#include "scheduler/node/internal.h"
#include "scheduler/node/node_rooms.h"

enum {
    FIRST_NODES = 4,   /* where there is room, these have enough */
    SAMPLE_NODES = 32, /* where there is little, these are all that have any */
    MAX_PLACED = 1 << 22,
};

static bool is_small(const Cluster *cluster)
{
    return cluster->node_count <= NODE_BLOCK;
}

static Coupling coupling_of(const PluginSlot *slot)
{
    if (slot->plugin->scope == SCOPE_NODE)
        return COUPLING_NONE;
    if (!slot->plugin->room)
        return COUPLING_DRY_RUN;
    return slot->plugin->coupling ? slot->plugin->coupling(slot->state) : COUPLING_NONE;
}

Coupling cycle_state_coupling(const CycleState *cycle_state, const PluginSlot **counting_slot)
{
    Coupling tightest = COUPLING_NONE;
    FOR_EACH (slot, cycle_state->filters) {
        Coupling coupling = coupling_of(slot);
        if (coupling >= COUPLING_COUNTED && tightest >= COUPLING_COUNTED)
            return COUPLING_DRY_RUN;
        if (coupling >= COUPLING_COUNTED && counting_slot)
            *counting_slot = slot;
        tightest = MAX(tightest, coupling);
    }
    return tightest;
}

static int32_t room_with_nominated_pods(CycleState *cycle_state, const Pod *pod, const Node *node)
{
    int32_t room = room_on_node(cycle_state->filters, node);
    if (room > 0 && cycle_state_simulate_nominated(cycle_state, pod, node, 1)) {
        int32_t left = room_on_node(cycle_state->filters, node);
        cycle_state_simulate_nominated(cycle_state, pod, node, -1);
        return MIN(room, left);
    }
    return room;
}

static int64_t sum_rooms(CycleState *cycle_state, const Pod *pod, NodeSpan nodes, int64_t enough)
{
    int64_t sum = 0;
    for (size_t i = 0; i < nodes.count && sum < enough; i++)
        sum += room_with_nominated_pods(cycle_state, pod, nodes.at[i]);
    return sum;
}

/* Returns a negative number if the first few nodes with room cannot tell. */
static int64_t room_by_sample(CycleState *cycle_state, const Pod *pod, int64_t enough)
{
    NodeSnapshot *snapshot = cycle_state->pod_info.snapshot;
    NodeSpan first = {snapshot->nodes, MIN(snapshot->count, FIRST_NODES)};
    if (enough < INT32_MAX - 1 && sum_rooms(cycle_state, pod, first, enough) >= enough)
        return enough;
    if (is_small(snapshot->cluster))
        return -1;
    Shortlist sample;
    fit_shortlist(snapshot, cycle_state->needs, SAMPLE_NODES, &sample);
    if (!sample.is_complete && enough >= INT32_MAX - 1)
        return -1;
    int64_t sum = sum_rooms(cycle_state, pod, (NodeSpan){sample.at, sample.count}, enough);
    return sample.is_complete || sum >= enough ? sum : -1;
}

static int64_t less_nominated_pods(const NodeRooms *rooms, CycleState *cycle_state, const Pod *pod)
{
    int64_t sum = rooms->sum;
    LINKS_FOR_EACH (nominee, cycle_state->pod_info.snapshot->cluster->nominees, Pod, on_node) {
        int32_t room = rooms->by_node[nominee->node->slot];
        if (room > 0 && is_first_nominee(nominee))
            sum -= room - room_with_nominated_pods(cycle_state, pod, nominee->node);
    }
    return sum;
}

static bool has_blocking_nominated_pods(const Cluster *cluster, const Shape *shape)
{
    LINKS_FOR_EACH (nominee, cluster->nominees, Pod, on_node)
        if (nominee->shape->priority >= shape->priority)
            return true;
    return false;
}

static int64_t summed_room(NodeCache *cache, ShapeCache *shape_cache, const Pod *pod,
                           Coupling coupling, int64_t enough)
{
    CycleState *cycle_state = &shape_cache->cycle_state;
    if (cache->reference)
        return sum_rooms(cycle_state, pod, nodes_to_evaluate(shape_cache, pod), enough);
    int64_t room = shape_cache->rooms.are_local ? -1 : room_by_sample(cycle_state, pod, enough);
    return room >= 0 ? room
                     : less_nominated_pods(node_rooms_refresh(cache, shape_cache, coupling),
                                           cycle_state, pod);
}

static int32_t dry_run_limit(int64_t enough)
{
    return enough == INT32_MAX ? MAX_DRY_RUN_PODS : (int32_t)MIN(enough, MAX_PLACED);
}

/* Counts without placing pods, beyond the `placed` that count toward `enough`.
 * Returns a negative number if only a dry run can tell. */
static int64_t room_by_formula(NodeScheduler *scheduler, ShapeCache *shape_cache, const Pod *pod,
                               int64_t enough, int32_t placed)
{
    const PluginSlot *counting_slot = NULL;
    Coupling coupling = cycle_state_coupling(&shape_cache->cycle_state, &counting_slot);
    if (coupling <= COUPLING_FIXED)
        return summed_room(&scheduler->cache, shape_cache, pod, coupling, enough - placed);
    /* The reference path holds the formula for nested constraints to a dry run. */
    if (coupling > (scheduler->options.reference ? COUPLING_COUNTED : COUPLING_NESTED) ||
        has_blocking_nominated_pods(scheduler->cluster, pod->shape))
        return -1;
    const NodeRooms *rooms = node_rooms_refresh(&scheduler->cache, shape_cache, coupling);
    int64_t total = counting_slot->plugin->total_room(counting_slot->state, rooms->by_node);
    return coupling == COUPLING_NESTED ? MIN(total, dry_run_limit(enough) - placed) : total;
}

static bool place_one(DryRun *dry_run, NodeScheduler *scheduler, const Shape *shape)
{
    Pod pod = {.shape = shape, .state = POD_RUNNING};
    Node *node = node_scheduler_schedule(scheduler, &pod);
    if (!node)
        return false;
    if (!dry_run->arena)
        dry_run->arena = arena_new();
    Pod *kept = arena_copy(dry_run->arena, &pod, sizeof pod);
    cluster_bind(scheduler->cluster, kept, node);
    links_append(&dry_run->pods, &kept->in_work);
    dry_run->count++;
    return true;
}

void dry_run_undo(DryRun *dry_run)
{
    for (size_t i = 0; dry_run->simulated && i < dry_run->simulated->len; i++) {
        PodChange change = g_array_index(dry_run->simulated, PodChange, i);
        change.count = -change.count;
        cycle_state_simulate(dry_run->cycle_state, change);
    }
    LINKS_FOR_EACH (pod, dry_run->pods, Pod, in_work)
        cluster_unbind(pod->node->cluster, pod);
    g_clear_pointer(&dry_run->simulated, g_array_unref);
    arena_free(dry_run->arena);
}

static void simulate_full_nodes(DryRun *dry_run, CycleState *cycle_state, const Pod *pod)
{
    const NodeSnapshot *snapshot = cycle_state->pod_info.snapshot;
    dry_run->cycle_state = cycle_state;
    dry_run->simulated = g_array_new(FALSE, FALSE, sizeof(PodChange));
    for (size_t i = 0; i < snapshot->count; i++) {
        Node *node = snapshot->nodes[i];
        PodChange change = {pod->shape, node, room_with_nominated_pods(cycle_state, pod, node),
                            false};
        cycle_state_simulate(cycle_state, change);
        g_array_append_val(dry_run->simulated, change);
    }
}

ShapeCache *dry_run_place(DryRun *dry_run, NodeScheduler *scheduler, const Shape *shape,
                          int32_t count)
{
    ShapeCache *shape_cache = node_cache_for_shape(&scheduler->cache, shape);
    const Pod pod = {.shape = shape};
    if (!shape_cache || count <= 0)
        return shape_cache;
    if (cycle_state_coupling(&shape_cache->cycle_state, NULL) <= COUPLING_FIXED &&
        room_by_formula(scheduler, shape_cache, &pod, (int64_t)count + 1, 0) <= count) {
        simulate_full_nodes(dry_run, &shape_cache->cycle_state, &pod);
        return shape_cache;
    }
    while (dry_run->count < MIN(count, MAX_PLACED) && place_one(dry_run, scheduler, shape))
        continue;
    return node_cache_for_shape(&scheduler->cache, shape);
}

/* The first pod often fixes what the rest depend on, such as the domain of their pod affinity. The
 * rest can then be counted by formula. */
static int64_t room_by_dry_run(NodeScheduler *scheduler, const Pod *pod, int32_t enough)
{
    DryRun dry_run = {0};
    int64_t rest = 0;
    if (place_one(&dry_run, scheduler, pod->shape))
        rest = room_by_formula(scheduler, node_cache_for_shape(&scheduler->cache, pod->shape), pod,
                               enough, 1);
    int32_t most = dry_run_limit(enough);
    while (rest < 0 && dry_run.count < most && place_one(&dry_run, scheduler, pod->shape))
        continue;
    dry_run_undo(&dry_run);
    return dry_run.count + MAX(rest, 0);
}

int32_t node_scheduler_room(NodeScheduler *scheduler, const Shape *shape, int32_t enough)
{
    /* A member of a large fleet is asked far more often than it is chosen. */
    ShapeCache *shape_cache = is_small(scheduler->cluster)
                                  ? node_cache_for_filters(&scheduler->cache, shape)
                                  : node_cache_for_shape(&scheduler->cache, shape);
    if (!shape_cache || enough <= 0)
        return 0;
    const Pod pod = {.shape = shape};
    int64_t room = room_by_formula(scheduler, shape_cache, &pod, enough, 0);
    if (room < 0)
        room = room_by_dry_run(scheduler, &pod, enough);
    return (int32_t)MIN(room, enough);
}

void node_scheduler_list_room(NodeScheduler *scheduler, const Shape *shape, unsigned set,
                              GArray *shares)
{
    ShapeCache *shape_cache = node_cache_for_shape(&scheduler->cache, shape);
    if (!shape_cache)
        return;
    CycleState *cycle_state = &shape_cache->cycle_state;
    const Pod pod = {.shape = shape};
    NodeSpan nodes = nodes_to_evaluate(shape_cache, &pod);
    Shortlist few;
    const int32_t *rooms = NULL;
    if (!scheduler->options.reference) {
        fit_shortlist(cycle_state->pod_info.snapshot, cycle_state->needs, LONGEST_SHORTLIST, &few);
        if (few.is_complete)
            nodes = (NodeSpan){few.at, few.count};
        else
            rooms = node_rooms_refresh(&scheduler->cache, shape_cache,
                                       cycle_state_coupling(cycle_state, NULL))
                        ->by_node;
    }
    for (size_t i = 0; i < nodes.count; i++) {
        int32_t pods =
            rooms && !rooms[i] ? 0 : room_with_nominated_pods(cycle_state, &pod, nodes.at[i]);
        if (pods > 0)
            g_array_append_vals(shares, &(NodeShare){nodes.at[i], set, pods}, 1);
    }
}

static bool counts_any_pod(const CycleState *cycle_state)
{
    for (const TopologyCounter *each = cycle_state->pod_info.counters; each; each = each->older)
        if (each->occupied)
            return true;
    return false;
}

/* Whether `total_room` can tell, whichever nodes come to have room. */
static bool is_always_counted(NodeCache *cache, ShapeCache *shape_cache, const PluginSlot *slot)
{
    const Partition *partition = node_cache_partition(cache, shape_cache);
    if (!partition)
        return false;
    g_autofree int32_t *rooms = g_new(int32_t, cache->snapshot->padded);
    for (size_t i = 0; i < cache->snapshot->padded; i++)
        rooms[i] = !is_infeasible(partition->penalties[i]);
    return slot->plugin->total_room(slot->state, rooms) >= 0;
}

bool node_scheduler_only_gains_by_node(NodeScheduler *scheduler, const Shape *shape)
{
    ShapeCache *shape_cache = node_cache_for_shape(&scheduler->cache, shape);
    if (!shape_cache || shape_is_local(shape_cache))
        return true;
    const CycleState *cycle_state = &shape_cache->cycle_state;
    const PluginSlot *counting_slot = NULL;
    if (counts_any_pod(cycle_state) || has_blocking_nominated_pods(scheduler->cluster, shape) ||
        cycle_state_coupling(cycle_state, &counting_slot) > COUPLING_COUNTED)
        return false;
    return !counting_slot || is_always_counted(&scheduler->cache, shape_cache, counting_slot);
}
