/* preemption.c - kube-scheduler's DefaultPreemption: chooses a node, and the victims on it.
 *
 * Selecting a node's victims is expensive, so each node caches its cost as a candidate. That is a
 * lower bound or, if it depends on that node alone, the exact cost. */
#include "scheduler/node/fit_error.h"
#include "scheduler/node/internal.h"

/* The criteria of pickOneNodeForPreemption, in order. */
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
} PreemptionCandidate;

typedef struct {
    int32_t allowed, taken;
    uint64_t visit; /* the visit to a node that `taken` belongs to */
} BudgetUse;

typedef struct {
    NodeScheduler *scheduler;
    CycleState *cycle_state;
    const Pod *pod;
    GHashTable *budget_uses; /* by budget */
    GPtrArray *budgets;      /* of the current pod */

    /* These belong to the current node. */
    uint64_t visit;
    GPtrArray *potential_victims, *non_violating, *victims;
    bool met_budget;
} Evaluator;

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

/* Follows MoreImportantPod. */
static int more_important_first(const void *left, const void *right)
{
    const Pod *a = *(Pod *const *)left, *b = *(Pod *const *)right;
    if (a->shape->priority != b->shape->priority)
        return a->shape->priority > b->shape->priority ? -1 : 1;
    if (started(a) != started(b))
        return started(a) < started(b) ? -1 : 1;
    return (a->timer.order > b->timer.order) - (a->timer.order < b->timer.order);
}

bool pod_is_preemptible(const Pod *pod)
{
    return pod->state != POD_RESERVED && !(pod->reservation && pod->node->reserved > 0);
}

static bool is_victim_for(const Pod *other, const Shape *shape)
{
    return other->shape->priority < shape->priority && pod_is_preemptible(other);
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

/* A lower bound: the cost of the node's cheapest single victim. */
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
                              GPtrArray *potential_victims)
{
    g_ptr_array_set_size(potential_victims, 0);
    LINKS_FOR_EACH (other, node->pods, Pod, on_node) {
        if (is_victim_for(other, pod->shape)) {
            cycle_state_simulate(cycle_state, pod_change(other, -1));
            g_ptr_array_add(potential_victims, other);
        }
    }
}

static void add_pods_back(CycleState *cycle_state, const GPtrArray *pods)
{
    for (size_t i = 0; i < pods->len; i++)
        cycle_state_simulate(cycle_state, pod_change(pods->pdata[i], 1));
}

bool explain_preemption_failure(CycleState *cycle_state, const Pod *pod, const Node *node,
                                FilterDetails *details)
{
    g_autoptr(GPtrArray) potential_victims = g_ptr_array_new();
    remove_lower_pods(cycle_state, pod, node, potential_victims);
    bool helps = potential_victims->len > 0 &&
                 !run_filters_with_nominated_pods(cycle_state, pod, node, details).status;
    if (potential_victims->len == 0 || helps)
        g_ptr_array_add(details->reasons, PREEMPTION_NO_VICTIMS);
    add_pods_back(cycle_state, potential_victims);
    return !helps;
}

static BudgetUse *budget_use_of(Evaluator *evaluator, const Object *budget)
{
    const NodeSchedulerOptions *options = &evaluator->scheduler->options;
    BudgetUse *use = g_hash_table_lookup(evaluator->budget_uses, budget);
    if (!use) {
        use = g_new0(BudgetUse, 1);
        use->allowed =
            options->disruptions_allowed(evaluator->scheduler->cluster, budget, options->context);
        g_hash_table_insert(evaluator->budget_uses, (void *)budget, use);
    }
    if (use->visit != evaluator->visit)
        *use = (BudgetUse){.allowed = use->allowed, .visit = evaluator->visit};
    return use;
}

/* Follows filterPodsWithPDBViolation: takes one disruption from every budget that selects the pod,
 * and returns whether any is exceeded. An empty selector selects nothing there, and nothing selects
 * a pod without labels. */
static bool violates_budget(Evaluator *evaluator, const Shape *shape)
{
    bool violates = false;
    selector_index_find(evaluator->scheduler->cluster->catalog.budgets, shape->ns, shape->labels,
                        evaluator->budgets);
    FOR_EACH (budget, objects_in(evaluator->budgets)) {
        if (shape->labels.count == 0 || selector_of(*budget)->requirements.count == 0)
            continue;
        BudgetUse *use = budget_use_of(evaluator, *budget);
        evaluator->met_budget = true;
        violates |= ++use->taken > use->allowed;
    }
    return violates;
}

/* Puts the pod back if the preemptor still fits then, and otherwise makes it a victim. */
static bool reprieve_pod(Evaluator *evaluator, Pod *other)
{
    cycle_state_simulate(evaluator->cycle_state, pod_change(other, 1));
    if (!run_filters_with_nominated_pods(evaluator->cycle_state, evaluator->pod, other->node, NULL)
             .status)
        return true;
    cycle_state_simulate(evaluator->cycle_state, pod_change(other, -1));
    g_ptr_array_add(evaluator->victims, other);
    return false;
}

/* Returns how many of the victims violate a budget. */
static int32_t reprieve_pods(Evaluator *evaluator)
{
    int32_t violations = 0;
    evaluator->visit++;
    g_ptr_array_set_size(evaluator->non_violating, 0);
    g_ptr_array_sort(evaluator->potential_victims, more_important_first);
    for (size_t i = 0; i < evaluator->potential_victims->len; i++) {
        Pod *other = evaluator->potential_victims->pdata[i];
        if (violates_budget(evaluator, other->shape))
            violations += !reprieve_pod(evaluator, other);
        else
            g_ptr_array_add(evaluator->non_violating, other);
    }
    for (size_t i = 0; i < evaluator->non_violating->len; i++)
        reprieve_pod(evaluator, evaluator->non_violating->pdata[i]);
    g_ptr_array_sort(evaluator->victims, more_important_first);
    return violations;
}

/* Follows SelectVictimsOnNode. Leaves the victims in `evaluator->victims`. */
static Cost select_victims_on_node(Evaluator *evaluator, const Node *node)
{
    g_ptr_array_set_size(evaluator->victims, 0);
    evaluator->met_budget = false;
    const FilterStatus *status =
        run_filters_with_nominated_pods(evaluator->cycle_state, evaluator->pod, node, NULL).status;
    if (!status || !status->resolvable)
        return impossible;
    remove_lower_pods(evaluator->cycle_state, evaluator->pod, node, evaluator->potential_victims);
    if (run_filters_with_nominated_pods(evaluator->cycle_state, evaluator->pod, node, NULL)
            .status) {
        add_pods_back(evaluator->cycle_state, evaluator->potential_victims);
        return impossible;
    }
    int32_t violations = reprieve_pods(evaluator);
    add_pods_back(evaluator->cycle_state, evaluator->victims);

    Cost cost = cost_of_one(evaluator->victims->pdata[0]);
    cost.violations = violations;
    cost.count = evaluator->victims->len;
    for (size_t i = 1; i < evaluator->victims->len; i++)
        cost.priority_sum += cost_of_one(evaluator->victims->pdata[i]).priority_sum;
    return cost;
}

static Node *pick_one_node(Evaluator *evaluator, NodeSpan nodes)
{
    Cost least = impossible;
    Node *best = NULL;
    FOR_EACH (node, nodes) {
        Cost cost = select_victims_on_node(evaluator, *node);
        if (is_cheaper(&cost, &least)) {
            least = cost;
            best = *node;
        }
    }
    return best;
}

static PreemptionCandidate *current_candidates(ShapeCache *shape_cache, const Evaluator *evaluator)
{
    const NodeSnapshot *snapshot = shape_cache->cycle_state.pod_info.snapshot;
    const NodeTable *table = snapshot->cluster->table;
    PreemptorKey key = {
        .priority = evaluator->pod->shape->priority,
        .local = cycle_state_coupling(&shape_cache->cycle_state, NULL) == COUPLING_NONE,
        .budgets = selector_index_version(snapshot->cluster->catalog.budgets),
    };
    const PreemptorKey *old = &shape_cache->preemptor_key;
    node_memo_restart(&shape_cache->preemption_candidates, snapshot, sizeof(PreemptionCandidate),
                      old->priority != key.priority || old->local != key.local ||
                          old->budgets != key.budgets);
    shape_cache->preemptor_key = key;
    PreemptionCandidate *candidates = shape_cache->preemption_candidates.entries;
    for (; shape_cache->preemption_candidates.seen < table->changes;
         shape_cache->preemption_candidates.seen++)
        candidates[node_table_change(table, shape_cache->preemption_candidates.seen)->node->index]
            .known = false;
    return candidates;
}

static Node *pick_one_node_cached(Evaluator *evaluator, ShapeCache *shape_cache)
{
    const NodeSnapshot *snapshot = shape_cache->cycle_state.pod_info.snapshot;
    PreemptionCandidate *candidates = current_candidates(shape_cache, evaluator);
    /* A nominated pod does not count against itself, so its node's cost cannot be shared. */
    const Node *own = evaluator->pod->nominated ? evaluator->pod->node : NULL;
    if (own)
        candidates[own->index].known = false;

    Cost least = impossible;
    Node *best = NULL;
    for (size_t i = 0; i < snapshot->count; i++) {
        if (!candidates[i].known)
            candidates[i] = (PreemptionCandidate){
                least_cost(snapshot->nodes[i], evaluator->pod->shape), true, false};
        if (!is_cheaper(&candidates[i].cost, &least))
            continue;
        Cost cost = candidates[i].exact ? candidates[i].cost
                                        : select_victims_on_node(evaluator, snapshot->nodes[i]);
        if (!candidates[i].exact && shape_cache->preemptor_key.local && !evaluator->met_budget &&
            snapshot->nodes[i] != own)
            candidates[i] = (PreemptionCandidate){cost, true, true};
        if (is_cheaper(&cost, &least)) {
            least = cost;
            best = snapshot->nodes[i];
        }
    }
    return best;
}

/* Follows PodEligibleToPreemptOthers. */
bool pod_awaits_victims(CycleState *cycle_state, const Pod *pod)
{
    if (!pod->nominated)
        return false;
    const FilterStatus *status =
        run_filters_with_nominated_pods(cycle_state, pod, pod->node, NULL).status;
    if (status && !status->resolvable)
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
    size_t count = find_nodes_that_pass_filters(scheduler, shape_cache, pod,
                                                nodes_to_evaluate(shape_cache, pod));
    return run_extenders(scheduler, pod, scheduler->candidates, &count, arena).error != NULL;
}

static Node *find_candidate(NodeScheduler *scheduler, ShapeCache *shape_cache, const Pod *pod,
                            GPtrArray *victims)
{
    const NodeSchedulerOptions *options = &scheduler->options;
    g_autoptr(GHashTable) budget_uses = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) budgets = g_ptr_array_new();
    g_autoptr(GPtrArray) potential_victims = g_ptr_array_new();
    g_autoptr(GPtrArray) non_violating = g_ptr_array_new();
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    Evaluator evaluator = {.scheduler = scheduler,
                           .cycle_state = &shape_cache->cycle_state,
                           .pod = pod,
                           .budget_uses = budget_uses,
                           .budgets = budgets,
                           .potential_victims = potential_victims,
                           .non_violating = non_violating,
                           .victims = found};
    Node *node = options->reference || pod->tied
                     ? pick_one_node(&evaluator, nodes_to_evaluate(shape_cache, pod))
                     : pick_one_node_cached(&evaluator, shape_cache);
    if (node) {
        select_victims_on_node(&evaluator, node);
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
    if (pod_awaits_victims(&shape_cache->cycle_state, pod))
        return PREEMPTION_WAIT;
    if (!extenders_fail(scheduler, shape_cache, pod))
        *node = find_candidate(scheduler, shape_cache, pod, victims);
    return *node ? PREEMPTION_FOUND : PREEMPTION_NONE;
}
