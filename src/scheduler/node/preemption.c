/* preemption.c - kube-scheduler's DefaultPreemption: chooses a node, and the victims on it.
 *
 * The reference path selects victims on every node. The fast path is in victim_search.c. */
#include "scheduler/node/fit_error.h"
#include "scheduler/node/internal.h"
#include "scheduler/node/victim_search.h"

bool node_has_victim_for(const Node *node, const Shape *shape)
{
    if (cluster_has_pods_below(node->cluster, shape->priority))
        LINKS_FOR_EACH (other, node->pods, Pod, on_node)
            if (pod_is_victim_for(other, shape->priority))
                return true;
    return false;
}

bool shape_may_preempt(const ShapeCache *shape_cache, const Shape *shape)
{
    return shape_cache->cycle_state.pod_info.profile->preempts && !shape->never_preempts;
}

static void remove_lower_pods(CycleState *cycle_state, const Pod *pod, const Node *node,
                              GPtrArray *potential_victims)
{
    g_ptr_array_set_size(potential_victims, 0);
    LINKS_FOR_EACH (other, node->pods, Pod, on_node) {
        if (pod_is_victim_for(other, pod->shape->priority)) {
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

/* Follows filterPodsWithPDBViolation. */
static bool violates_budget(Evaluator *evaluator, const Shape *shape)
{
    g_array_set_size(evaluator->taken, 0);
    disruptions_take(evaluator->disruptions, shape, evaluator->taken);
    return disruptions_violate(evaluator->disruptions, evaluator->taken, 0, evaluator->taken->len);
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
    evaluator->disruptions->visit++;
    g_ptr_array_set_size(evaluator->non_violating, 0);
    sort_most_important_first(evaluator->potential_victims);
    for (size_t i = 0; i < evaluator->potential_victims->len; i++) {
        Pod *other = evaluator->potential_victims->pdata[i];
        if (violates_budget(evaluator, other->shape))
            violations += !reprieve_pod(evaluator, other);
        else
            g_ptr_array_add(evaluator->non_violating, other);
    }
    for (size_t i = 0; i < evaluator->non_violating->len; i++)
        reprieve_pod(evaluator, evaluator->non_violating->pdata[i]);
    sort_most_important_first(evaluator->victims);
    return violations;
}

VictimCost select_victims_on_node(Evaluator *evaluator, const Node *node)
{
    g_ptr_array_set_size(evaluator->victims, 0);
    const FilterStatus *status =
        run_filters_with_nominated_pods(evaluator->cycle_state, evaluator->pod, node, NULL).status;
    if (!status || !status->resolvable)
        return COST_IMPOSSIBLE;
    remove_lower_pods(evaluator->cycle_state, evaluator->pod, node, evaluator->potential_victims);
    if (run_filters_with_nominated_pods(evaluator->cycle_state, evaluator->pod, node, NULL)
            .status) {
        add_pods_back(evaluator->cycle_state, evaluator->potential_victims);
        return COST_IMPOSSIBLE;
    }
    VictimCost cost = {.violations = reprieve_pods(evaluator)};
    add_pods_back(evaluator->cycle_state, evaluator->victims);
    for (size_t i = 0; i < evaluator->victims->len; i++)
        victim_cost_add(&cost, importance_of(evaluator->victims->pdata[i]), 1);
    return cost;
}

static void consider_nodes(Evaluator *evaluator, NodeSpan nodes)
{
    FOR_EACH (node, nodes)
        consider_candidate(evaluator, *node, select_victims_on_node(evaluator, *node));
}

static void pick_one_node(Evaluator *evaluator, NodeCache *cache, const ShapeCache *shape_cache)
{
    const Pod *pod = evaluator->pod;
    if (cache->reference || pod->tied) {
        consider_nodes(evaluator, nodes_to_evaluate(shape_cache, pod));
        return;
    }
    /* A nominated pod does not count against itself, as the table takes it to. */
    consider_nodes(evaluator, (NodeSpan){&pod->node, pod->nominated});
    victim_search(evaluator,
                  victim_table_for(&cache->victim_tables, cache->snapshot, pod->shape->priority));
}

/* A pod is bound anew when it begins to terminate, so such pods are among the last. */
static bool has_terminating_victim(const Node *node, int32_t priority)
{
    for (Link *link = links_last(&node->pods); link; link = links_before(&node->pods, link)) {
        const Pod *other = LINK_ITEM(link, Pod, on_node);
        if (other->state == POD_TERMINATING && other->preempted &&
            other->shape->priority < priority)
            return true;
    }
    return false;
}

/* Follows PodEligibleToPreemptOthers. */
bool pod_awaits_victims(CycleState *cycle_state, const Pod *pod)
{
    if (!pod->nominated || !has_terminating_victim(pod->node, pod->shape->priority))
        return false;
    const FilterStatus *status =
        run_filters_with_nominated_pods(cycle_state, pod, pod->node, NULL).status;
    return !status || status->resolvable;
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
    if (!scheduler->disruptions)
        scheduler->disruptions = disruptions_new(scheduler->cluster, &scheduler->options);
    scheduler->disruptions->search++;
    g_autoptr(GPtrArray) potential_victims = g_ptr_array_new();
    g_autoptr(GPtrArray) non_violating = g_ptr_array_new();
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(Disruption));
    Evaluator evaluator = {.cycle_state = &shape_cache->cycle_state,
                           .pod = pod,
                           .disruptions = scheduler->disruptions,
                           .least = COST_IMPOSSIBLE,
                           .potential_victims = potential_victims,
                           .non_violating = non_violating,
                           .victims = found,
                           .taken = taken};
    pick_one_node(&evaluator, &scheduler->cache, shape_cache);
    if (evaluator.best) {
        select_victims_on_node(&evaluator, evaluator.best);
        g_ptr_array_extend(victims, found, NULL, NULL);
    }
    return evaluator.best;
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
