/* preemption.c - the node where evicting pods of lower priority costs least, and those pods.
 *
 * Working out a node's victims is dear. So each node keeps an offer: the least that its victims
 * could cost or, where nothing but that node bears on it, what they do cost. */
#include "scheduler/node/internal.h"

/* Compared field by field. */
typedef struct {
    int32_t violations; /* of disruption budgets */
    int32_t top_priority;
    int64_t priority_sum;
    int64_t count;
    Time top_started; /* of the oldest among those of the top priority; later is cheaper */
} Cost;

static const Cost impossible = {.violations = INT32_MAX};

typedef struct {
    Cost cost;
    bool known, exact;
} Offer;

typedef struct {
    int32_t allowed, taken;
    uint64_t visit; /* to the node on which that many were taken */
} Allowance;

typedef struct {
    NodeScheduler *scheduler;
    CycleState *cycle_state;
    const Pod *pod;
    GHashTable *allowances; /* by budget */
    GPtrArray *budgets;     /* of the pod in hand */

    /* Of the node in hand. */
    uint64_t visit;
    GPtrArray *removed, *harmless, *victims;
    bool met_budget;
} Search;

static bool is_cheaper(const Cost *a, const Cost *b)
{
    if (a->violations != b->violations)
        return a->violations < b->violations;
    if (a->top_priority != b->top_priority)
        return a->top_priority < b->top_priority;
    if (a->priority_sum != b->priority_sum)
        return a->priority_sum < b->priority_sum;
    return a->count != b->count ? a->count < b->count : a->top_started > b->top_started;
}

static Time started(const Pod *pod)
{
    return pod->started == NO_TIME ? NEVER : pod->started;
}

static Cost cost_of_one(const Pod *victim)
{
    int32_t priority = victim->shape->priority;
    return (Cost){0, priority, (int64_t)priority - INT32_MIN, 1, started(victim)};
}

static int by_importance(const void *left, const void *right)
{
    const Pod *a = *(Pod *const *)left, *b = *(Pod *const *)right;
    if (a->shape->priority != b->shape->priority)
        return a->shape->priority > b->shape->priority ? -1 : 1;
    if (started(a) != started(b))
        return started(a) < started(b) ? -1 : 1;
    return (a->timer.order > b->timer.order) - (a->timer.order < b->timer.order);
}

static bool is_victim_for(const Pod *other, const Shape *shape)
{
    return other->shape->priority < shape->priority && other->state != POD_RESERVED &&
           !(other->reservation && other->node->reserved > 0);
}

bool node_has_victim_for(const Node *node, const Shape *shape)
{
    if (cluster_has_pods_below(node->cluster, shape->priority))
        LINKS_FOR_EACH (other, node->pods, Pod, on_node)
            if (is_victim_for(other, shape))
                return true;
    return false;
}

bool shape_may_preempt(const ShapeCache *shape_cache, const Shape *shape)
{
    return shape_cache->cycle_state.pod_info.profile->preempts && !shape->never_preempts;
}

static Cost least_cost(const Node *node, const Shape *shape)
{
    Cost least = impossible;
    LINKS_FOR_EACH (other, node->pods, Pod, on_node) {
        Cost cost = cost_of_one(other);
        if (is_victim_for(other, shape) && is_cheaper(&cost, &least))
            least = cost;
    }
    return least;
}

static void remove_lower_pods(CycleState *cycle_state, const Pod *pod, const Node *node,
                              GPtrArray *removed)
{
    g_ptr_array_set_size(removed, 0);
    LINKS_FOR_EACH (other, node->pods, Pod, on_node) {
        if (is_victim_for(other, pod->shape)) {
            cycle_state_suppose(cycle_state, pod_change(other, -1));
            g_ptr_array_add(removed, other);
        }
    }
}

static void put_back(CycleState *cycle_state, const GPtrArray *pods)
{
    for (size_t i = 0; i < pods->len; i++)
        cycle_state_suppose(cycle_state, pod_change(pods->pdata[i], 1));
}

void explain_vain_preemption(CycleState *cycle_state, const Pod *pod, const Node *node,
                             RefusalDetails *details)
{
    g_autoptr(GPtrArray) removed = g_ptr_array_new();
    remove_lower_pods(cycle_state, pod, node, removed);
    if (removed->len == 0 || !cycle_state_judge(cycle_state, pod, node, details).refusal)
        g_ptr_array_add(details->reasons, "No preemption victims found for incoming pod");
    put_back(cycle_state, removed);
}

static Allowance *allowance_of(Search *search, const Object *budget)
{
    const NodeSchedulerOptions *options = &search->scheduler->options;
    Allowance *allowance = g_hash_table_lookup(search->allowances, budget);
    if (!allowance) {
        allowance = g_new0(Allowance, 1);
        allowance->allowed =
            options->disruptions_allowed(search->scheduler->cluster, budget, options->context);
        g_hash_table_insert(search->allowances, (void *)budget, allowance);
    }
    if (allowance->visit != search->visit)
        *allowance = (Allowance){.allowed = allowance->allowed, .visit = search->visit};
    return allowance;
}

/* Takes one from every budget that selects the pod, and returns whether any is overdrawn. To
 * kube-scheduler an empty selector selects nothing, and nothing selects a pod without labels. */
static bool draw_on_budgets(Search *search, const Shape *shape)
{
    bool overdrawn = false;
    selector_index_find(search->scheduler->cluster->budgets, shape->ns, shape->labels,
                        search->budgets);
    FOR_EACH (budget, objects_in(search->budgets)) {
        if (shape->labels.count == 0 || selector_of(*budget)->requirements.count == 0)
            continue;
        Allowance *allowance = allowance_of(search, *budget);
        search->met_budget = true;
        overdrawn |= ++allowance->taken > allowance->allowed;
    }
    return overdrawn;
}

/* Puts the pod back if the preemptor still fits then, and otherwise makes it a victim. */
static bool reprieve(Search *search, Pod *other)
{
    cycle_state_suppose(search->cycle_state, pod_change(other, 1));
    if (!cycle_state_judge(search->cycle_state, search->pod, other->node, NULL).refusal)
        return true;
    cycle_state_suppose(search->cycle_state, pod_change(other, -1));
    g_ptr_array_add(search->victims, other);
    return false;
}

/* Returns how many of the victims violate a budget. */
static int32_t reprieve_removed(Search *search)
{
    int32_t violations = 0;
    search->visit++;
    g_ptr_array_set_size(search->harmless, 0);
    g_ptr_array_sort(search->removed, by_importance);
    for (size_t i = 0; i < search->removed->len; i++) {
        Pod *other = search->removed->pdata[i];
        if (draw_on_budgets(search, other->shape))
            violations += !reprieve(search, other);
        else
            g_ptr_array_add(search->harmless, other);
    }
    for (size_t i = 0; i < search->harmless->len; i++)
        reprieve(search, search->harmless->pdata[i]);
    g_ptr_array_sort(search->victims, by_importance);
    return violations;
}

/* Leaves the node's victims in the search. */
static Cost find_victims(Search *search, const Node *node)
{
    g_ptr_array_set_size(search->victims, 0);
    search->met_budget = false;
    const Refusal *refusal =
        cycle_state_judge(search->cycle_state, search->pod, node, NULL).refusal;
    if (!refusal || !refusal->resolvable)
        return impossible;
    remove_lower_pods(search->cycle_state, search->pod, node, search->removed);
    if (cycle_state_judge(search->cycle_state, search->pod, node, NULL).refusal) {
        put_back(search->cycle_state, search->removed);
        return impossible;
    }
    int32_t violations = reprieve_removed(search);
    put_back(search->cycle_state, search->victims);

    Cost cost = cost_of_one(search->victims->pdata[0]);
    cost.violations = violations;
    cost.count = search->victims->len;
    for (size_t i = 1; i < search->victims->len; i++)
        cost.priority_sum += cost_of_one(search->victims->pdata[i]).priority_sum;
    return cost;
}

static Node *cheapest_among(Search *search, Nodes nodes)
{
    Cost least = impossible;
    Node *best = NULL;
    FOR_EACH (node, nodes) {
        Cost cost = find_victims(search, *node);
        if (is_cheaper(&cost, &least)) {
            least = cost;
            best = *node;
        }
    }
    return best;
}

static Offer *current_offers(ShapeCache *shape_cache, const Search *search)
{
    const NodeFacts *facts = shape_cache->cycle_state.pod_info.facts;
    const NodeTable *table = facts->cluster->table;
    OfferTerms terms = {
        .priority = search->pod->shape->priority,
        .local = cycle_state_coupling(&shape_cache->cycle_state, NULL) == COUPLING_NONE,
    };
    const OfferTerms *old = &shape_cache->offer_terms;
    node_memo_restart(&shape_cache->offers, facts, sizeof(Offer),
                      old->priority != terms.priority || old->local != terms.local);
    shape_cache->offer_terms = terms;
    Offer *offers = shape_cache->offers.entries;
    for (; shape_cache->offers.seen < table->changes; shape_cache->offers.seen++)
        offers[node_table_change(table, shape_cache->offers.seen)->node->index].known = false;
    return offers;
}

static Node *cheapest_offer(Search *search, ShapeCache *shape_cache)
{
    const NodeFacts *facts = shape_cache->cycle_state.pod_info.facts;
    Offer *offers = current_offers(shape_cache, search);
    /* A nominee does not stand in its own way, so its node's offer holds for it alone. */
    const Node *own = search->pod->nominated ? search->pod->node : NULL;
    if (own)
        offers[own->index].known = false;

    Cost least = impossible;
    Node *best = NULL;
    for (size_t i = 0; i < facts->count; i++) {
        if (!offers[i].known)
            offers[i] = (Offer){least_cost(facts->nodes[i], search->pod->shape), true, false};
        if (!is_cheaper(&offers[i].cost, &least))
            continue;
        Cost cost = offers[i].exact ? offers[i].cost : find_victims(search, facts->nodes[i]);
        if (!offers[i].exact && shape_cache->offer_terms.local && !search->met_budget &&
            facts->nodes[i] != own)
            offers[i] = (Offer){cost, true, true};
        if (is_cheaper(&cost, &least)) {
            least = cost;
            best = facts->nodes[i];
        }
    }
    return best;
}

static bool awaits_victims(CycleState *cycle_state, const Pod *pod)
{
    if (!pod->nominated)
        return false;
    const Refusal *refusal = cycle_state_judge(cycle_state, pod, pod->node, NULL).refusal;
    if (refusal && !refusal->resolvable)
        return false;
    LINKS_FOR_EACH (other, pod->node->pods, Pod, on_node)
        if (other->state == POD_TERMINATING && other->preempted &&
            other->shape->priority < pod->shape->priority)
            return true;
    return false;
}

/* An attempt that ends in an error does not go on to preempt. */
static bool extenders_fail(NodeScheduler *scheduler, ShapeCache *shape_cache, const Pod *pod)
{
    if (!node_scheduler_has_extenders(scheduler, pod))
        return false;
    g_autoptr(Arena) arena = arena_new();
    size_t count =
        node_scheduler_sift(scheduler, shape_cache, pod, nodes_open_to(shape_cache, pod));
    return consult_extenders(scheduler, pod, scheduler->candidates, &count, arena).error != NULL;
}

static Node *search_victims(NodeScheduler *scheduler, ShapeCache *shape_cache, const Pod *pod,
                            GPtrArray *victims)
{
    const NodeSchedulerOptions *options = &scheduler->options;
    g_autoptr(GHashTable) allowances = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) budgets = g_ptr_array_new();
    g_autoptr(GPtrArray) removed = g_ptr_array_new();
    g_autoptr(GPtrArray) harmless = g_ptr_array_new();
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    Search search = {.scheduler = scheduler,
                     .cycle_state = &shape_cache->cycle_state,
                     .pod = pod,
                     .allowances = allowances,
                     .budgets = budgets,
                     .removed = removed,
                     .harmless = harmless,
                     .victims = found};
    Node *node = options->reference || pod->tied
                     ? cheapest_among(&search, nodes_open_to(shape_cache, pod))
                     : cheapest_offer(&search, shape_cache);
    if (node) {
        find_victims(&search, node);
        g_ptr_array_extend(victims, found, NULL, NULL);
    }
    return node;
}

PreemptionResult node_scheduler_preempt(NodeScheduler *scheduler, const Pod *pod, Node **node,
                                        GPtrArray *victims)
{
    *node = NULL;
    if (!cluster_has_pods_below(scheduler->cluster, pod->shape->priority))
        return PREEMPTION_NONE;
    ShapeCache *shape_cache = node_cache_for_shape(&scheduler->cache, pod->shape);
    if (!shape_cache || !shape_may_preempt(shape_cache, pod->shape))
        return PREEMPTION_NONE;
    if (awaits_victims(&shape_cache->cycle_state, pod))
        return PREEMPTION_WAIT;
    if (!extenders_fail(scheduler, shape_cache, pod))
        *node = search_victims(scheduler, shape_cache, pod, victims);
    return *node ? PREEMPTION_FOUND : PREEMPTION_NONE;
}
