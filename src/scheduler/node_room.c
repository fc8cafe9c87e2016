/* node_room.c - how many more pods of a shape fit: summed by node where pods do not affect each
 * other's nodes, by a plugin's formula where one alone makes them, and otherwise by trial. */
#include "scheduler/node_internal.h"

enum {
    GLANCE = 16, /* nodes that are asked in the hope that they have enough */
    MOST_PLACED = 1 << 22,
};

static Coupling coupling_of(const Seat *seat)
{
    if (seat->plugin->scope == SCOPE_NODE)
        return COUPLING_NONE;
    if (!seat->plugin->room)
        return COUPLING_TRIAL;
    return seat->plugin->coupling ? seat->plugin->coupling(seat->state) : COUPLING_NONE;
}

Coupling panel_coupling(const Panel *panel, const Seat **counter)
{
    Coupling tightest = COUPLING_NONE;
    FOR_EACH (seat, panel->filters) {
        Coupling coupling = coupling_of(seat);
        if (coupling == COUPLING_COUNTED && tightest == COUPLING_COUNTED)
            return COUPLING_TRIAL;
        if (coupling == COUPLING_COUNTED && counter)
            *counter = seat;
        tightest = MAX(tightest, coupling);
    }
    return tightest;
}

static int32_t room_on(const Panel *panel, const Node *node)
{
    int64_t room = INT32_MAX;
    FOR_EACH (seat, panel->filters) {
        if (seat->plugin->room) {
            int64_t allowed = seat->plugin->room(seat->state, node);
            room = MIN(room, allowed);
        } else if (seat->plugin->filter(seat->state, node)) {
            return 0;
        }
    }
    return (int32_t)room;
}

static int32_t room_beside_nominees(Panel *panel, const Pod *pod, const Node *node)
{
    int32_t room = room_on(panel, node);
    if (room > 0 && panel_suppose_nominees(panel, pod, node, 1)) {
        int32_t left = room_on(panel, node);
        panel_suppose_nominees(panel, pod, node, -1);
        return MIN(room, left);
    }
    return room;
}

static int64_t sum_rooms(Panel *panel, const Pod *pod, size_t count, int64_t enough)
{
    int64_t sum = 0;
    for (size_t i = 0; i < count && sum < enough; i++)
        sum += room_beside_nominees(panel, pod, panel->subject.facts->nodes[i]);
    return sum;
}

static void update_room(Run *run, const Node *node)
{
    int32_t *room = (int32_t *)run->rooms.entries + node->index;
    run->room -= *room;
    *room = room_on(&run->panel, node);
    run->room += *room;
}

static int64_t running_sum(Run *run, const Pod *pod)
{
    const NodeFacts *facts = run->panel.subject.facts;
    const NodeTable *table = facts->cluster->table;
    if (node_memo_restart(&run->rooms, facts, sizeof(int32_t), false)) {
        run->room = 0;
        for (size_t i = 0; i < facts->count; i++)
            update_room(run, node_facts_visit(facts, i));
    }
    for (; run->rooms.seen < table->changes; run->rooms.seen++)
        update_room(run, node_table_change(table, run->rooms.seen)->node);

    int64_t sum = run->room;
    LINKS_FOR_EACH (nominee, facts->cluster->nominees, Pod, on_node) {
        int32_t room = ((int32_t *)run->rooms.entries)[nominee->node->index];
        if (room > 0 && is_first_nominee(nominee))
            sum -= room - room_beside_nominees(&run->panel, pod, nominee->node);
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

static int64_t counted_room(const Panel *panel, const Seat *counter)
{
    const NodeFacts *facts = panel->subject.facts;
    int32_t *rooms = g_new(int32_t, facts->count);
    for (size_t i = 0; i < facts->count; i++)
        rooms[i] = room_on(panel, facts->nodes[i]);
    int64_t total = counter->plugin->total_room(counter->state, rooms);
    g_free(rooms);
    return total;
}

/* Negative if only a trial can tell. */
static int64_t reckon(const NodeScheduler *scheduler, Run *run, const Pod *pod, int64_t enough)
{
    Panel *panel = &run->panel;
    size_t nodes = panel->subject.facts->count;
    const Seat *counter = NULL;
    Coupling coupling = panel_coupling(panel, &counter);
    if (coupling == COUPLING_TRIAL)
        return -1;
    if (counter)
        return must_respect_nominees(scheduler->cluster, pod->shape) ? -1
                                                                     : counted_room(panel, counter);
    if (coupling == COUPLING_FIXED || scheduler->options.reference)
        return sum_rooms(panel, pod, nodes, enough);
    if (!run->rooms.entries && sum_rooms(panel, pod, MIN(nodes, GLANCE), enough) >= enough)
        return enough;
    return running_sum(run, pod);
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
    links_append(&trial->pods, &kept->in_share);
    trial->count++;
    return true;
}

void trial_undo(Trial *trial)
{
    for (size_t i = 0; trial->supposed && i < trial->supposed->len; i++) {
        PodChange change = g_array_index(trial->supposed, PodChange, i);
        change.count = -change.count;
        panel_suppose(trial->panel, change);
    }
    LINKS_FOR_EACH (pod, trial->pods, Pod, in_share)
        cluster_unbind(pod->node->cluster, pod);
    g_clear_pointer(&trial->supposed, g_array_unref);
    arena_free(trial->arena);
}

static void suppose_all_full(Trial *trial, Panel *panel, const Pod *pod)
{
    const NodeFacts *facts = panel->subject.facts;
    trial->panel = panel;
    trial->supposed = g_array_new(FALSE, FALSE, sizeof(PodChange));
    for (size_t i = 0; i < facts->count; i++) {
        Node *node = facts->nodes[i];
        PodChange change = {pod->shape, node, room_beside_nominees(panel, pod, node), false};
        panel_suppose(panel, change);
        g_array_append_val(trial->supposed, change);
    }
}

Run *trial_place(Trial *trial, NodeScheduler *scheduler, const Shape *shape, int32_t count)
{
    Run *run = node_cache_run(&scheduler->cache, shape);
    const Pod pod = {.shape = shape};
    if (!run || count <= 0)
        return run;
    if (panel_coupling(&run->panel, NULL) <= COUPLING_FIXED &&
        reckon(scheduler, run, &pod, (int64_t)count + 1) <= count) {
        suppose_all_full(trial, &run->panel, &pod);
        return run;
    }
    while (trial->count < MIN(count, MOST_PLACED) && place_one(trial, scheduler, shape))
        continue;
    return node_cache_run(&scheduler->cache, shape);
}

/* A first pod often settles what the others depend on, such as the domain that they gather in. */
static int64_t room_by_trial(NodeScheduler *scheduler, const Pod *pod, int32_t enough)
{
    Trial trial = {0};
    int64_t rest = 0;
    if (place_one(&trial, scheduler, pod->shape))
        rest = reckon(scheduler, node_cache_run(&scheduler->cache, pod->shape), pod, enough - 1);
    int32_t most = enough == INT32_MAX ? MOST_TRIALS : MIN(enough, MOST_PLACED);
    while (rest < 0 && trial.count < most && place_one(&trial, scheduler, pod->shape))
        continue;
    trial_undo(&trial);
    return trial.count + MAX(rest, 0);
}

int32_t node_scheduler_room(NodeScheduler *scheduler, const Shape *shape, int32_t enough)
{
    Run *run = node_cache_run(&scheduler->cache, shape);
    if (!run || enough <= 0)
        return 0;
    const Pod pod = {.shape = shape};
    int64_t room = reckon(scheduler, run, &pod, enough);
    if (room < 0)
        room = room_by_trial(scheduler, &pod, enough);
    return (int32_t)MIN(room, enough);
}
