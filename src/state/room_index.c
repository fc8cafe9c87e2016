#include "state/room_index.h"

#include "model/node_table.h"
#include "scheduler/cluster/estimate.h"
#include "state/state.h"
#include "state/workload_ops.h"

#include <string.h>

/* By each member. Further rules share an index of all nodes. */
enum { INDEXES_KEPT = 32 };
enum { IDLE_CHANGES = 16 }; /* for each node, with no use of an index */
/* The coordinate of a step that has the first part of the next one's rank, negated. By it a count
 * meets only the highest step that it may take on each node. */
enum { STEP_UNTIL = ROOM_RESOURCES };

typedef struct Staircase Staircase;

typedef struct {
    FitItem item; /* the room, negated, and the rank of the last to go for it */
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

/* A pod that may be made to go, or a nominee that may be outranked. */
typedef struct {
    VictimRank rank;
    const Pod *pod;
} Leaver;

struct RoomIndex {
    RoomKey key;
    Member *member;
    int64_t top; /* the highest that it has been asked for; it has no steps above */
    StockKey stocks[ROOM_RESOURCES]; /* without a resource if it does not limit */
    bool is_filled;
    uint64_t seen;
    Staircase *staircases; /* by slot */
    size_t slots;
    FitTree tree;
    GArray *leavers, *steps; /* scratch */

    FitBounds search;
};

RoomKey room_key_of(const NodeRules *rules, Amounts request, Exits exits, FitPoint *point)
{
    RoomKey key = {.rules = {.node_selector = rules->node_selector,
                             .affinity.required = rules->affinity.required,
                             .tolerations = rules->tolerations,
                             .node_name = rules->node_name,
                             .scheduler_name = rules->scheduler_name},
                   .resources = {SYM_PODS},
                   .exits = exits};
    *point = (FitPoint){{1}};
    size_t count = 1;
    FOR_EACH (amount, request) {
        if (amount->resource != SYM_PODS && amount->value > 0 && count < ROOM_RESOURCES) {
            key.resources[count] = amount->resource;
            point->at[count++] = amount->value;
        }
    }
    return key;
}

RoomKey room_key_of_claim(const Shape *requirements, Exits exits, FitPoint *point)
{
    RoomKey key = room_key_of(requirements->rules, requirements->summary_request, exits, point);
    key.rules.scheduler_name = NULL;
    key.judge = JUDGE_ESTIMATOR;
    return key;
}

Amounts room_request_at(const RoomKey *key, const FitPoint *point, bool with_pods, Amount *amounts)
{
    size_t count = 0;
    for (size_t i = with_pods ? 0 : 1; i < ROOM_RESOURCES && key->resources[i]; i++)
        amounts[count++] = (Amount){key->resources[i], point->at[i]};
    return (Amounts){amounts, count};
}

void room_key_drop_rules(RoomKey *key)
{
    key->rules = (NodeRules){.scheduler_name = key->rules.scheduler_name};
    key->judge = JUDGE_NONE;
}

VictimRank room_rank_of_pod(const Pod *pod)
{
    const Binding *binding = pod->work->binding, *claimer = binding->admission.claimed_by;
    if (pod->state == POD_TERMINATING || binding->spec.ops->per_node)
        return (VictimRank){{pod->state == POD_TERMINATING ? RANK_VACATING : RANK_NEVER}};
    if (pod->state == POD_RESERVED)
        return victim_rank_of_reserved(binding);
    VictimRank own = victim_rank_of_running(binding);
    if (!pod->reservation || pod->reservation->binding != claimer)
        return own;
    /* A victim goes only along with the reservation that counts on it. */
    VictimRank claim = victim_rank_of_reserved(claimer);
    return fit_turn_compare(&claim, &own) > 0 ? claim : own;
}

void room_index_note_rank(Engine *engine, const Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        if (member_of(engine, work->cluster)->room_indexes)
            FOR_EACH_POD (pod, work)
                if (pod->bound && pod->node)
                    node_table_record(work->cluster->table, pod_change(pod, 0));
}

static VictimRank rank_by_priority(const Pod *pod)
{
    return (VictimRank){{pod->state == POD_RESERVED ? RANK_NEVER : pod->shape->priority}};
}

/* Few pods are on a node, and they mostly came in order. */
static void add_leaver(GArray *leavers, const Pod *pod, VictimRank rank)
{
    Leaver leaver = {rank, pod};
    g_array_append_val(leavers, leaver);
    Leaver *all = (Leaver *)leavers->data;
    size_t at = leavers->len - 1;
    for (; at > 0 && fit_turn_compare(&all[at - 1].rank, &leaver.rank) < 0; at--)
        all[at] = all[at - 1];
    all[at] = leaver;
}

/* The last to go comes first. */
static void find_leavers(RoomIndex *index, const Node *node)
{
    g_array_set_size(index->leavers, 0);
    if (index->top == RANK_FREE)
        return;
    Exits exits = index->key.exits;
    if (exits != EXITS_OF_NOMINEES)
        LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
            add_leaver(index->leavers, pod,
                       exits == EXITS_OF_PODS ? rank_by_priority(pod) : room_rank_of_pod(pod));
    for (GSList *each = node->nominees; each && exits != EXITS_OF_BINDINGS; each = each->next)
        add_leaver(index->leavers, each->data, rank_by_priority(each->data));
}

/* What leaver number `last` frees while those before it stay. A reservation is charged the larger
 * of its two sides. */
static Sum freed_by(const RoomIndex *index, size_t last, Sym resource)
{
    const Leaver *leavers = (const Leaver *)index->leavers->data;
    const Pod *pod = leavers[last].pod;
    Sum own = amounts_get(pod->shape->request, resource), sides[2] = {0};
    if (!pod->reservation || index->key.exits != EXITS_OF_BINDINGS)
        return own;
    for (size_t i = 0; i < last; i++)
        if (leavers[i].pod->reservation == pod->reservation)
            sides[leavers[i].pod->state == POD_RESERVED] +=
                amounts_get(leavers[i].pod->shape->request, resource);
    Sum after = MAX(sides[0], sides[1]);
    sides[pod->state == POD_RESERVED] += own;
    return MAX(sides[0], sides[1]) - after;
}

static void add_step(RoomIndex *index, const Sum *room, VictimRank rank)
{
    FitItem step = {.turn = rank};
    for (size_t i = 0; i < ROOM_RESOURCES; i++)
        if ((step.point.at[i] = -sum_clamp(room[i])) >= 0)
            return; /* it holds no pod, and nor does any step below */
    step.point.at[STEP_UNTIL] = -RANK_NEVER;
    if (index->steps->len > 0)
        g_array_index(index->steps, FitItem, index->steps->len - 1).point.at[STEP_UNTIL] =
            -rank.at[0];
    g_array_append_val(index->steps, step);
}

/* Leaves them in `steps`, the lowest first. */
static void find_steps(RoomIndex *index, const Node *node)
{
    find_leavers(index, node);
    const Leaver *leavers = (const Leaver *)index->leavers->data;
    Sum room[ROOM_RESOURCES];
    for (size_t i = 0; i < ROOM_RESOURCES; i++) {
        const Stock *stock = node_stock_at(node, index->stocks[i]);
        room[i] = index->stocks[i].resource ? stock->allocatable - stock->charged : INT64_MAX;
        for (size_t j = 0; node->nominees && j < index->leavers->len; j++)
            if (leavers[j].pod->nominated && index->stocks[i].resource)
                room[i] -= freed_by(index, j, index->stocks[i].resource);
    }
    add_step(index, room, (VictimRank){{RANK_FREE}});
    for (size_t j = index->leavers->len; j-- > 0 && leavers[j].rank.at[0] <= index->top;) {
        for (size_t i = 0; i < ROOM_RESOURCES; i++)
            if (index->stocks[i].resource)
                room[i] += freed_by(index, j, index->stocks[i].resource);
        if (j == 0 || fit_turn_compare(&leavers[j].rank, &leavers[j - 1].rank) != 0)
            add_step(index, room, leavers[j].rank);
    }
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

static void set_steps(RoomIndex *index, Staircase *staircase)
{
    uint32_t count = index->steps->len;
    keep_steps(index, staircase, count > staircase->capacity ? 0 : count);
    if (count > staircase->capacity) {
        staircase->capacity = count + count / 2;
        g_free(staircase->steps);
        staircase->steps = g_new0(RoomStep, staircase->capacity);
    }
    for (uint32_t i = 0; i < count; i++) {
        const FitItem *wanted = &g_array_index(index->steps, FitItem, count - 1 - i);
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
    g_array_set_size(index->steps, 0);
    if (suits(index, staircase))
        find_steps(index, node);
    set_steps(index, staircase);
}

static RoomIndex *room_index_new(Member *member, const RoomKey *key)
{
    NodeSlots slots = node_table_slots(member->cluster->table);
    RoomIndex *index = g_new(RoomIndex, 1);
    *index = (RoomIndex){.key = *key,
                         .member = member,
                         .top = RANK_FREE,
                         .seen = member->cluster->table->changes,
                         .staircases = g_new0(Staircase, slots.limit),
                         .slots = slots.limit,
                         .leavers = g_array_new(FALSE, FALSE, sizeof(Leaver)),
                         .steps = g_array_new(FALSE, FALSE, sizeof(FitItem))};
    const Shape shape = {.rules = &key->rules};
    for (size_t i = 0; i < ROOM_RESOURCES && key->resources[i]; i++)
        if (!key->rules.scheduler_name ||
            node_scheduler_checks_resource(member->scheduler, &shape, key->resources[i]))
            index->stocks[i] = stock_key(key->resources[i]);
    return index;
}

static void room_index_free(void *data)
{
    RoomIndex *index = data;
    fit_tree_clear(&index->tree);
    for (size_t slot = 0; slot < index->slots; slot++)
        g_free(index->staircases[slot].steps);
    g_free(index->staircases);
    g_array_unref(index->leavers);
    g_array_unref(index->steps);
    g_free(index);
}

/* Each node is read once, at the last of its changes. */
static void catch_up(RoomIndex *index, int64_t top)
{
    NodeTable *table = index->member->cluster->table;
    bool reads_all = !index->is_filled || top > index->top;
    index->top = MAX(index->top, top);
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

void room_index_search(RoomIndex *index, const FitPoint *request, int64_t top)
{
    index->search = bounds_of(request, top, RANK_VACATING);
    fit_tree_search(&index->tree);
}

static bool is_within(const FitPoint *room, const FitTurn *rank, void *bounds)
{
    return fit_is_within(room, rank, bounds);
}

RoomGain room_index_next(RoomIndex *index)
{
    for (FitItem *item; (item = fit_tree_next(&index->tree, is_within, &index->search));) {
        const RoomStep *lower = (const RoomStep *)item + 1;
        const Staircase *staircase = lower[-1].staircase;
        bool is_lowest = lower == staircase->steps + staircase->count;
        int64_t before = is_lowest ? 0 : pods_at(&lower->item, &index->search);
        int64_t gain = pods_at(item, &index->search) - before;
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
