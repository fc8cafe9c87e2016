#include "state/room_index.h"

#include "scheduler/cluster/estimate.h"
#include "state/staircase.h"
#include "state/state.h"

#include <string.h>

/* By each member. Further rules share an index of all nodes. */
enum { INDEXES_KEPT = 32 };
enum { IDLE_CHANGES = 16 }; /* for each node, with no use of an index */

typedef struct Staircase Staircase;

typedef struct {
    FitItem item;
    Staircase *staircase;
} RoomStep;

struct Staircase {
    const Node *node;
    const Object *judged; /* the node's object and taints when `suits` was decided */
    const Taint *judged_taints;
    bool suits;
    uint32_t count, capacity;
    RoomStep *steps; /* the highest first, as a new pod mostly leaves those as they are */
};

struct RoomIndex {
    RoomKey key;
    Member *member;
    StairBuilder builder; /* its `top` is the highest that has been asked for */
    bool is_filled;
    uint64_t seen;
    Staircase *staircases; /* by slot */
    size_t slots;
    FitTree tree;
};

void room_index_note_rank(Engine *engine, const Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        if (member_of(engine, work->cluster)->room_indexes)
            FOR_EACH_POD (pod, work)
                if (pod->bound && pod->node)
                    node_table_record(work->cluster->table, pod_change(pod, 0));
}

static bool suits(const RoomIndex *index, Staircase *staircase)
{
    const Node *node = staircase->node;
    Judge judge = index->key.judge;
    if (node->gone || judge == JUDGE_NONE)
        return !node->gone;
    if (judge == JUDGE_SCHEDULER && node_is_out_of_service(node))
        return false;
    if (staircase->judged != node->object || staircase->judged_taints != node->taints.at) {
        const Shape shape = {.rules = &index->key.rules};
        staircase->judged = node->object;
        staircase->judged_taints = node->taints.at;
        staircase->suits = judge == JUDGE_ESTIMATOR
                               ? node_claim_matches(shape.rules, node)
                               : node_scheduler_suits(index->member->scheduler, &shape, node);
    }
    return staircase->suits;
}

static void keep_steps(RoomIndex *index, Staircase *staircase, uint32_t count)
{
    while (staircase->count > count)
        fit_tree_remove(&index->tree, &staircase->steps[--staircase->count].item);
}

static void set_steps(RoomIndex *index, Staircase *staircase, const GArray *steps)
{
    uint32_t count = steps->len;
    keep_steps(index, staircase, count > staircase->capacity ? 0 : count);
    if (count > staircase->capacity) {
        staircase->capacity = count + count / 2;
        g_free(staircase->steps);
        staircase->steps = g_new0(RoomStep, staircase->capacity);
    }
    for (uint32_t i = 0; i < count; i++) {
        const FitItem *wanted = &g_array_index(steps, FitItem, count - 1 - i);
        RoomStep *step = &staircase->steps[i];
        if (step->item.is_held && memcmp(&step->item, wanted, FIT_ITEM_VALUE) == 0)
            continue;
        fit_tree_remove(&index->tree, &step->item);
        *step = (RoomStep){*wanted, staircase};
        fit_tree_add(&index->tree, &step->item);
    }
    staircase->count = count;
}

static void read_node(RoomIndex *index, const Node *node)
{
    Staircase *staircase = &index->staircases[node->slot];
    staircase->node = node;
    if (!suits(index, staircase)) {
        keep_steps(index, staircase, 0);
        return;
    }
    staircase_build(&index->builder, node);
    set_steps(index, staircase, index->builder.steps);
}

static RoomIndex *room_index_new(Member *member, const RoomKey *key)
{
    NodeSlots slots = node_table_slots(member->cluster->table);
    RoomIndex *index = g_new(RoomIndex, 1);
    *index = (RoomIndex){.key = *key,
                         .member = member,
                         .builder = stair_builder_new(key->exits),
                         .seen = member->cluster->table->changes,
                         .staircases = g_new0(Staircase, slots.limit),
                         .slots = slots.limit};
    const Shape shape = {.rules = &key->rules};
    for (size_t i = 0; i < ROOM_RESOURCES && key->resources[i]; i++)
        if (!key->rules.scheduler_name ||
            node_scheduler_checks_resource(member->scheduler, &shape, key->resources[i]))
            index->builder.stocks[i] = stock_key(key->resources[i]);
    return index;
}

static void room_index_free(void *data)
{
    RoomIndex *index = data;
    fit_tree_clear(&index->tree);
    for (size_t slot = 0; slot < index->slots; slot++)
        g_free(index->staircases[slot].steps);
    g_free(index->staircases);
    stair_builder_clear(&index->builder);
    g_free(index);
}

/* Each node is read once, at the last of its changes. */
static void catch_up(RoomIndex *index, int64_t top)
{
    NodeTable *table = index->member->cluster->table;
    bool reads_all = !index->is_filled || top > index->builder.top;
    index->builder.top = MAX(index->builder.top, top);
    if (!reads_all && node_table_remembers(table, index->seen)) {
        for (uint64_t number = index->seen; number < table->changes; number++)
            if (node_table_change(table, number)->node->changed_at == number + 1)
                read_node(index, node_table_change(table, number)->node);
    } else {
        NodeSlots slots = node_table_slots(table);
        FOR_EACH (node, slots)
            if (reads_all || (*node)->changed_at > index->seen)
                read_node(index, *node);
    }
    index->is_filled = true;
    index->seen = table->changes;
}

/* On its way it drops those whose slots are gone and, if room is short, those that lie idle. */
static RoomIndex *find_kept(Member *member, const RoomKey *key)
{
    const NodeTable *table = member->cluster->table;
    GPtrArray *kept = member->room_indexes;
    for (guint i = kept ? kept->len : 0; i-- > 0;) {
        RoomIndex *index = kept->pdata[i];
        bool is_current = node_table_keeps_slots(table, index->seen);
        if (is_current && memcmp(&index->key, key, sizeof *key) == 0)
            return index;
        if (!is_current || (kept->len >= INDEXES_KEPT &&
                            table->changes - index->seen > IDLE_CHANGES * index->slots))
            g_ptr_array_remove_index_fast(kept, i);
    }
    return NULL;
}

static RoomIndex *add_index(Member *member, RoomKey key)
{
    if (!member->room_indexes)
        member->room_indexes = g_ptr_array_new_with_free_func(room_index_free);
    RoomIndex *index = NULL;
    if (member->room_indexes->len >= INDEXES_KEPT) {
        room_key_drop_rules(&key);
        index = find_kept(member, &key);
    }
    if (!index)
        g_ptr_array_add(member->room_indexes, index = room_index_new(member, &key));
    return index;
}

RoomIndex *room_index_for(Engine *engine, Cluster *cluster, const RoomKey *key, int64_t top)
{
    Member *member = member_of(engine, cluster);
    RoomIndex *index = find_kept(member, key);
    if (!index)
        index = add_index(member, *key);
    catch_up(index, top);
    return index;
}

bool room_index_heeds_rules(const RoomIndex *index)
{
    return index->key.judge != JUDGE_NONE;
}

void room_index_skip_trial(RoomIndex *index)
{
    const NodeTable *table = index->member->cluster->table;
    if (node_table_keeps_slots(table, index->seen))
        index->seen = table->changes;
}

static FitBounds bounds_of(const FitPoint *request, int64_t top, int64_t until)
{
    FitBounds bounds = {.most.at[STEP_UNTIL] = -until, .last = top};
    for (size_t i = 0; i < ROOM_RESOURCES; i++)
        bounds.most.at[i] = -request->at[i];
    return bounds;
}

static int64_t pods_at(const FitItem *step, const FitBounds *bounds)
{
    int64_t pods = INT32_MAX;
    for (size_t i = 0; i < ROOM_RESOURCES; i++) {
        int64_t room = -step->point.at[i], request = -bounds->most.at[i];
        if (room < amount_times(request, pods)) /* avoids most divisions */
            pods = room / request;
    }
    return pods;
}

RoomSearch room_search_begin(const RoomIndex *index, const FitPoint *request, int64_t top)
{
    RoomSearch search = {{.root = index->tree.root}, bounds_of(request, top, RANK_VACATING)};
    fit_tree_search(&search.view);
    return search;
}

void room_search_end(RoomSearch *search)
{
    g_free(search->view.frontier);
}

static bool is_within(const FitPoint *room, const FitTurn *rank, void *bounds)
{
    return fit_is_within(room, rank, bounds);
}

RoomGain room_search_next(RoomSearch *search)
{
    for (FitItem *item; (item = fit_tree_next(&search->view, is_within, &search->bounds));) {
        const RoomStep *lower = (const RoomStep *)item + 1;
        const Staircase *staircase = lower[-1].staircase;
        bool is_lowest = lower == staircase->steps + staircase->count;
        int64_t before = is_lowest ? 0 : pods_at(&lower->item, &search->bounds);
        int64_t gain = pods_at(item, &search->bounds) - before;
        if (gain > 0)
            return (RoomGain){staircase->node, item->turn, gain, before == 0};
    }
    return (RoomGain){0};
}

typedef struct {
    FitBounds bounds;
    int64_t pods, enough;
} Count;

static bool count_step(const FitItem *step, void *context)
{
    Count *count = context;
    count->pods += count->enough - count->pods > 1 ? pods_at(step, &count->bounds) : 1;
    return count->pods < count->enough;
}

int64_t room_index_count(const RoomIndex *index, const FitPoint *request, int64_t top,
                         int64_t enough)
{
    Count count = {bounds_of(request, top, top + 1), 0, enough};
    if (enough > 0)
        fit_tree_visit(&index->tree, &count.bounds, count_step, &count);
    return count.pods;
}
