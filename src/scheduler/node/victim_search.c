/* victim_search.c - descends the table's tree, into the ranges whose lower bound may still win.
 *
 * On most nodes only requests decide who the victims are, so their cost needs no plugin. */
#include "scheduler/node/victim_search.h"

enum { MOST_NEEDS = 8, MOST_VICTIMS_COUNTED = 1 << 20 };

/* At least as many pods must go as it would take of the largest. 0 if all of them are too few. */
static inline int64_t fewest_victims(const VictimTier *tier, const int64_t *free, Needs needs)
{
    int64_t count = 1;
    FOR_EACH (need, needs) {
        size_t place = need->key.place;
        if (place == COMMON_STOCKS || need->amount <= tier->freed_by_one[place])
            continue;
        if (need->amount > tier->freed[place])
            return 0;
        int64_t lacking = need->amount - free[place], largest = tier->largest[place];
        count = MAX(count, 2);
        if (lacking > amount_times(largest, count))
            count = MIN((lacking - 1) / largest + 1, MOST_VICTIMS_COUNTED);
    }
    return count;
}

static VictimCost lower_bound(const VictimBounds *bounds, Needs needs, int32_t priority)
{
    const VictimTier *tier = &bounds->lowest;
    int64_t count = fewest_victims(tier, bounds->free, needs);
    if (count == 0) {
        tier = &bounds->all;
        count = fewest_victims(tier, bounds->free, needs);
    }
    if (count == 0 || tier->least_important.priority >= priority)
        return COST_IMPOSSIBLE;
    VictimCost cost = {0};
    victim_cost_add(&cost, tier->least_important, 1);
    victim_cost_add(&cost, bounds->lowest.least_important, count - 1);
    return cost;
}

/* What a node lacks of each resource that it was short of; negative once it has more than that. */
typedef struct {
    StockKey keys[MOST_NEEDS];
    Sum lacking[MOST_NEEDS];
    size_t count;
} Shortage;

static void find_shortage(Shortage *shortage, const Evaluator *evaluator, const Node *node)
{
    shortage->count = 0;
    FOR_EACH (need, evaluator->cycle_state->needs) {
        Sum free = node_free_for(node, need->key, evaluator->pod->shape->priority);
        shortage->keys[shortage->count] = need->key;
        shortage->lacking[shortage->count] = need->amount - free;
        shortage->count += need->amount > free;
    }
}

static int64_t request_of(const PotentialVictim *victim, StockKey key)
{
    return key.place < COMMON_STOCKS ? victim->request[key.place]
                                     : amounts_get(victim->shape->request, key.resource);
}

/* Takes the pod off the node (-1) or puts it back (1). Returns whether the preemptor fits then. */
static inline bool move_pod(Shortage *shortage, const PotentialVictim *victim, int64_t sign)
{
    bool fits = true;
    for (size_t i = 0; i < shortage->count; i++) {
        shortage->lacking[i] += sign * request_of(victim, shortage->keys[i]);
        fits &= shortage->lacking[i] <= 0;
    }
    return fits;
}

/* Takes off the pods that violate a budget, or those that do not, from the least important up,
 * until the preemptor fits. Returns whether it does. */
static bool remove_until_it_fits(Evaluator *evaluator, const NodeVictims *list, bool violating,
                                 Shortage *shortage, size_t *removed)
{
    for (guint i = list->victims->len; i-- > 0;) {
        PotentialVictim *victim = &g_array_index(list->victims, PotentialVictim, i);
        if (victim->importance.priority >= evaluator->pod->shape->priority)
            break;
        if (disruptions_violate(evaluator->disruptions, list->disruptions, victim->first_disruption,
                                victim->end_disruption) != violating)
            continue;
        evaluator->potential_victims->pdata[(*removed)++] = victim;
        if (move_pod(shortage, victim, -1))
            return true;
    }
    return false;
}

/* SelectVictimsOnNode reprieves every pod before the first that cannot stay. So this begins at the
 * other end of its order, and never looks at most pods or their budgets. */
static VictimCost cost_by_requests(Evaluator *evaluator, VictimTable *table, const Node *node)
{
    Shortage shortage;
    find_shortage(&shortage, evaluator, node);
    if (shortage.count == 0)
        return COST_IMPOSSIBLE;
    const NodeVictims *list =
        victim_table_at(table, node, evaluator->pod->shape->priority, evaluator->disruptions);
    if (evaluator->potential_victims->len < list->victims->len)
        g_ptr_array_set_size(evaluator->potential_victims, (int)list->victims->len);
    size_t removed = 0;
    bool fits = remove_until_it_fits(evaluator, list, false, &shortage, &removed);
    size_t non_violating = removed;
    if (!fits && (evaluator->least.violations == 0 ||
                  !remove_until_it_fits(evaluator, list, true, &shortage, &removed)))
        return COST_IMPOSSIBLE;
    VictimCost cost = {0};
    while (removed-- > 0) {
        const PotentialVictim *victim = evaluator->potential_victims->pdata[removed];
        if (move_pod(&shortage, victim, 1))
            continue;
        move_pod(&shortage, victim, -1);
        victim_cost_add(&cost, victim->importance, 1);
        cost.violations += removed >= non_violating;
    }
    return cost;
}

/* Whether evictions on the node change nothing for the filters but what is free. */
static bool only_requests_matter(const CycleState *cycle_state, const Node *node)
{
    if (cycle_state->load_filters.count != 1 || !cycle_state->load_filters.at->plugin->needs ||
        cycle_state->needs.count > MOST_NEEDS)
        return false;
    const PodInfo *pod_info = &cycle_state->pod_info;
    return cycle_state->counter_filters.count == 0 || !pod_info->counters ||
           !node_set_has(pod_info->counted_on, node->slot);
}

/* `first` is the node that would win a tie among those that the cost is of, or NULL if unknown. */
static bool may_win(const Evaluator *evaluator, VictimCost cost, const Node *first)
{
    int order = victim_cost_compare(&cost, &evaluator->least);
    return order < 0 ||
           (order == 0 && evaluator->best && (!first || node_wins_tie(first, evaluator->best)));
}

void consider_candidate(Evaluator *evaluator, Node *node, VictimCost cost)
{
    if (may_win(evaluator, cost, node)) {
        evaluator->best = node;
        evaluator->least = cost;
    }
}

static VictimCost cost_on(Evaluator *evaluator, VictimTable *table, const Node *node)
{
    const CycleState *cycle_state = evaluator->cycle_state;
    if (!only_requests_matter(cycle_state, node))
        return select_victims_on_node(evaluator, node);
    if (run_filter_plugins(cycle_state->node_filters, node).status ||
        run_filter_plugins(cycle_state->counter_filters, node).status)
        return COST_IMPOSSIBLE;
    VictimCost cost = cost_by_requests(evaluator, table, node);
    bool nominees_may_refuse = node->nominees && cycle_state->counter_filters.count;
    return nominees_may_refuse && may_win(evaluator, cost, node)
               ? select_victims_on_node(evaluator, node)
               : cost;
}

/* The slots under one place of the tree. */
typedef struct {
    size_t place, first, count;
    VictimCost bound;
} Range;

static Range range_at(const Evaluator *evaluator, const VictimTable *table, size_t place,
                      size_t count)
{
    return (Range){place, place * count - table->leaves, count,
                   lower_bound(&table->bounds[place], evaluator->cycle_state->needs,
                               evaluator->pod->shape->priority)};
}

static void search_range(Evaluator *evaluator, VictimTable *table, const Range *range)
{
    const NodeSnapshot *snapshot = table->snapshot;
    bool is_in_order = range->first + range->count <= snapshot->ordered;
    if (!may_win(evaluator, range->bound, is_in_order ? snapshot->nodes[range->first] : NULL))
        return;
    if (range->count == 1) {
        Node *node = snapshot->nodes[range->first];
        if (!evaluator->pod->nominated || node != evaluator->pod->node)
            consider_candidate(evaluator, node, cost_on(evaluator, table, node));
        return;
    }
    Range halves[] = {range_at(evaluator, table, 2 * range->place, range->count / 2),
                      range_at(evaluator, table, 2 * range->place + 1, range->count / 2)};
    bool is_second_cheaper = victim_cost_compare(&halves[1].bound, &halves[0].bound) < 0;
    search_range(evaluator, table, &halves[is_second_cheaper]);
    search_range(evaluator, table, &halves[!is_second_cheaper]);
}

void victim_search(Evaluator *evaluator, VictimTable *table)
{
    Range all = range_at(evaluator, table, 1, table->leaves);
    search_range(evaluator, table, &all);
}
