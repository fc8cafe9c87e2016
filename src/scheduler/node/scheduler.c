/* scheduler.c - chooses a node for a pod, as kube-scheduler's schedule_one.go does, and gives
 * queueing hints.
 *
 * The fast path scores the best node of each class. The reference path scores every feasible
 * node. */
#include "scheduler/node/fit.h"
#include "scheduler/node/internal.h"
#include "util/numbers.h"

#include <stdlib.h>

enum {
    NODES_PER_CANDIDATE = 128, /* ranking so many costs as much as asking one */
    ROOMY_STREAK = 16, /* after so many shortlists that were too long, one in so many is tried */
};

NodeScheduler *node_scheduler_new(Cluster *cluster, const NodeSchedulerOptions *options)
{
    NodeScheduler *scheduler = g_new(NodeScheduler, 1);
    *scheduler = (NodeScheduler){.cluster = cluster, .options = *options};
    node_cache_init(&scheduler->cache, cluster, options->registry, options->reference);
    return scheduler;
}

void node_scheduler_free(NodeScheduler *scheduler)
{
    if (!scheduler)
        return;
    node_cache_clear(&scheduler->cache);
    census_free(scheduler->census);
    disruptions_free(scheduler->disruptions);
    g_free(scheduler->candidates);
    g_free(scheduler->scores);
    g_free(scheduler);
}

static void grow_scratch(NodeScheduler *scheduler, size_t count)
{
    if (count <= scheduler->scratch_size)
        return;
    scheduler->candidates = g_renew(NodeCandidate, scheduler->candidates, count);
    scheduler->scores = g_renew(int64_t, scheduler->scores, count);
    scheduler->scratch_size = count;
}

NodeSpan nodes_to_evaluate(const ShapeCache *shape_cache, const Pod *pod)
{
    const NodeSnapshot *snapshot = shape_cache->cycle_state.pod_info.snapshot;
    if (pod->tied)
        return (NodeSpan){&pod->node, pod->node != NULL};
    return (NodeSpan){snapshot->nodes, snapshot->count};
}

/* Simulating the nominated pods is the dearer half, and is seldom needed to refuse a node. */
static bool passes_filters(CycleState *cycle_state, const Pod *pod, const Node *node)
{
    return !run_filter_plugins(cycle_state->filters, node).status &&
           !(node->nominees &&
             run_filters_with_nominated_pods(cycle_state, pod, node, NULL).status);
}

size_t find_nodes_that_pass_filters(NodeScheduler *scheduler, ShapeCache *shape_cache,
                                    const Pod *pod, NodeSpan nodes)
{
    size_t count = 0;
    grow_scratch(scheduler, nodes.count);
    FOR_EACH (node, nodes)
        if (passes_filters(&shape_cache->cycle_state, pod, *node))
            scheduler->candidates[count++] = (NodeCandidate){*node, 1, 0};
    return count;
}

bool node_scheduler_has_extenders(const NodeScheduler *scheduler, const Pod *pod)
{
    const ExtenderClient *client = &scheduler->options.extenders;
    return client->post && pod->work && extenders_apply(client, scheduler->cluster, pod->shape);
}

static int by_tie(const void *a, const void *b)
{
    return node_compare_ties(((const NodeCandidate *)a)->node, ((const NodeCandidate *)b)->node);
}

ExtenderOutcome run_extenders(const NodeScheduler *scheduler, const Pod *pod,
                              NodeCandidate *candidates, size_t *count, Arena *arena)
{
    const ExtenderClient *client = &scheduler->options.extenders;
    if (*count == 0)
        return (ExtenderOutcome){0};
    size_t asked = *count, passed = 0;
    qsort(candidates, asked, sizeof *candidates, by_tie);
    ExtenderResult *results = ARENA_NEW(arena, ExtenderResult, asked);
    for (size_t i = 0; i < asked; i++)
        results[i].node = candidates[i].node;
    const char *error = extenders_filter(client, scheduler->cluster, pod, results, asked, arena);
    for (size_t i = 0; i < asked && !error; i++)
        passed += !results[i].failure;
    if (passed > 1)
        extenders_prioritize(client, scheduler->cluster, pod, results, asked, arena);
    *count = 0;
    for (size_t i = 0; i < asked && !error; i++)
        if (!results[i].failure)
            candidates[(*count)++] = (NodeCandidate){results[i].node, 1, results[i].score};
    return (ExtenderOutcome){results, asked, error};
}

static Node *choose_among(NodeScheduler *scheduler, ShapeCache *shape_cache, const Pod *pod,
                          NodeSpan nodes)
{
    size_t count = find_nodes_that_pass_filters(scheduler, shape_cache, pod, nodes);
    if (node_scheduler_has_extenders(scheduler, pod)) {
        g_autoptr(Arena) arena = arena_new();
        run_extenders(scheduler, pod, scheduler->candidates, &count, arena);
    }
    run_score_plugins(shape_cache->cycle_state.scorers, scheduler->candidates, count,
                      scheduler->scores);
    return count ? select_best_node(scheduler->candidates, count)->node : NULL;
}

/* In a full cluster, asking the few nodes that have room costs less than a new ranking. */
static bool find_few_nodes(NodeScheduler *scheduler, const ShapeCache *shape_cache, Shortlist *list)
{
    const CycleState *cycle_state = &shape_cache->cycle_state;
    NodeSnapshot *snapshot = cycle_state->pod_info.snapshot;
    if (scheduler->options.reference || !ranking_is_stale(&shape_cache->ranking, cycle_state))
        return false;
    if (scheduler->roomy_streak++ >= ROOMY_STREAK && scheduler->roomy_streak % ROOMY_STREAK != 0)
        return false;
    fit_shortlist(snapshot, cycle_state->needs, snapshot->count / NODES_PER_CANDIDATE + 3, list);
    if (list->is_complete)
        scheduler->roomy_streak = 0;
    return list->is_complete;
}

Node *node_scheduler_schedule(NodeScheduler *scheduler, const Pod *pod)
{
    ShapeCache *shape_cache = node_cache_for_shape(&scheduler->cache, pod->shape);
    if (!shape_cache)
        return NULL;
    if (pod->nominated && !pod->tied &&
        choose_among(scheduler, shape_cache, pod, (NodeSpan){&pod->node, 1}))
        return pod->node;
    Shortlist few;
    if (!pod->tied && find_few_nodes(scheduler, shape_cache, &few))
        return choose_among(scheduler, shape_cache, pod, (NodeSpan){few.at, few.count});
    if (pod->tied || node_scheduler_has_extenders(scheduler, pod) ||
        !node_cache_rank(&scheduler->cache, shape_cache))
        return choose_among(scheduler, shape_cache, pod, nodes_to_evaluate(shape_cache, pod));
    grow_scratch(scheduler, shape_cache->ranking.score_index.class_count);
    return ranking_choose(&shape_cache->ranking, &shape_cache->cycle_state, pod,
                          scheduler->candidates, scheduler->scores);
}

bool node_scheduler_suits(NodeScheduler *scheduler, const Shape *shape, const Node *node)
{
    const Framework *framework =
        node_cache_framework(&scheduler->cache, shape->rules->scheduler_name);
    /* A DaemonSet makes its pods whether or not any scheduler will take them. */
    return framework_node_matches(framework ? framework : scheduler->cache.frameworks, shape, node);
}

static bool has_hard_constraint(SpreadConstraints constraints)
{
    FOR_EACH (constraint, constraints)
        if (constraint->hard)
            return true;
    return false;
}

bool shape_only_gains_from_exits(const Shape *shape, const Cluster *cluster)
{
    if (shape->affinity && shape->affinity->required.count)
        return false;
    if (shape->spread.count)
        return !has_hard_constraint(shape->spread);
    const Profile *profile =
        scheduler_config_profile(cluster->catalog.config, shape->rules->scheduler_name);
    return !profile || !profile->listed_spread || !has_hard_constraint(profile->default_spread) ||
           !shape_has_peers(shape, cluster);
}

bool shape_is_local(const ShapeCache *shape_cache)
{
    FOR_EACH (slot, shape_cache->cycle_state.counter_filters)
        if (slot->plugin->scope == SCOPE_DOMAINS)
            return false;
    return true;
}

bool node_scheduler_checks_resource(NodeScheduler *scheduler, const Shape *shape, Sym resource)
{
    const Framework *framework =
        node_cache_framework(&scheduler->cache, shape->rules->scheduler_name);
    return framework && framework->checks_resources &&
           !profile_ignores_resource(framework->profile, resource);
}

/* Whether the shape is local, as far as that can be told without making its cache. */
static bool is_surely_local(NodeScheduler *scheduler, const Shape *shape)
{
    return !shape->affinity && shape_only_gains_from_exits(shape, scheduler->cluster) &&
           !existing_pods_may_select(scheduler->cache.existing_pods, shape->labels);
}

/* Most pending pods lack cpu or memory, and they may have more shapes than the cache holds. */
static bool is_surely_too_full(NodeScheduler *scheduler, const Shape *shape, const Node *node)
{
    if (amounts_get(shape->request, SYM_CPU) <= greater(0, node_free(node, SYM_CPU)) &&
        amounts_get(shape->request, SYM_MEMORY) <= greater(0, node_free(node, SYM_MEMORY)))
        return false;
    const Framework *framework =
        node_cache_framework(&scheduler->cache, shape->rules->scheduler_name);
    return framework && framework->checks_resources && !node_has_victim_for(node, shape);
}

/* Every pending shape is checked against a new node before the first fills it, so most fit. */
static bool probably_fits(const Shape *shape, const Node *node)
{
    FOR_EACH (amount, shape->request)
        if (amount->value > node_free(node, amount->resource))
            return false;
    return node->taints.count == 0 && shape->ports.count == 0 && !shape->affinity &&
           node_rules_select(shape->rules, node->object->name, node->object->labels);
}

bool node_scheduler_queueing_hint(NodeScheduler *scheduler, const Shape *shape, const Node *freed)
{
    if (scheduler->options.reference || probably_fits(shape, freed))
        return true;
    if (is_surely_too_full(scheduler, shape, freed) && is_surely_local(scheduler, shape))
        return false;
    const ShapeCache *shape_cache = node_cache_for_shape(&scheduler->cache, shape);
    if (!shape_cache)
        return false;
    if (!shape_is_local(shape_cache))
        return true;
    const FilterStatus *status = run_filter_plugins(shape_cache->cycle_state.filters, freed).status;
    return !status || (status->resolvable && shape_may_preempt(shape_cache, shape) &&
                       node_has_victim_for(freed, shape));
}
