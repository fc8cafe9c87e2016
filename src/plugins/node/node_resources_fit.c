/* node_resources_fit.c - NodeResourcesFit: refuses nodes that lack room for the pod's requests, and
 * scores the others by LeastAllocated, MostAllocated or RequestedToCapacityRatio. */
#include "plugins/node/plugins.h"
#include "plugins/node/scored_resources.h"
#include "util/vector.h"

#include <math.h>

typedef struct {
    NodeSnapshot *snapshot;
    Needs needs; /* in the order in which they are reported */
    const FitScoring *scoring;
    ScoredResources resources;
} Fit;

static Needs needs_of(PodInfo *pod_info)
{
    static const Sym first[] = {SYM_PODS, SYM_CPU, SYM_MEMORY, SYM_STORAGE};
    Amounts request = pod_info->shape->request;
    Need *all = POD_INFO_NEW(pod_info, Need, request.count);
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(first); i++) {
        int64_t value = amounts_get(request, first[i]);
        if (value > 0)
            all[count++] = (Need){stock_key(first[i]), value, first[i] == SYM_PODS};
    }
    FOR_EACH (amount, request)
        if (common_stock(amount->resource) == COMMON_STOCKS &&
            !profile_ignores_resource(pod_info->profile, amount->resource))
            all[count++] = (Need){stock_key(amount->resource), amount->value, false};
    return (Needs){all, count};
}

static void *prepare(PodInfo *pod_info, G_GNUC_UNUSED unsigned active)
{
    const FitScoring *scoring = &pod_info->profile->fit;
    Fit *fit = POD_INFO_NEW(pod_info, Fit, 1);
    *fit = (Fit){pod_info->snapshot, needs_of(pod_info), scoring,
                 scored_resources(pod_info, scoring->resources, pod_info->shape->scored_incoming)};
    return fit;
}

/* Follows fitsRequest. Preemption cannot help a request that exceeds the node's allocatable. */
static const FilterStatus *filter(const void *state, const Node *node)
{
    static const FilterStatus full = {"node(s) were full", true};
    static const FilterStatus small = {"node(s) were too small", false};
    const FilterStatus *status = NULL;
    FOR_EACH (wanted, ((const Fit *)state)->needs) {
        const Stock *stock = node_stock_at(node, wanted->key);
        if (wanted->amount <= stock_free(stock))
            continue;
        if (wanted->amount > stock->allocatable && !wanted->always_resolvable)
            return &small;
        status = &full;
    }
    return status;
}

static Needs needs(const void *state)
{
    return ((const Fit *)state)->needs;
}

static void detail(const void *state, const Node *node, FilterDetails *details)
{
    FOR_EACH (wanted, ((const Fit *)state)->needs) {
        Sym name = wanted->key.resource;
        int64_t free = MAX(node_free(node, name), 0);
        if (wanted->amount <= free)
            continue;
        g_ptr_array_add(details->reasons, (void *)need_reason(wanted, details->arena));
        g_string_append_printf(details->shortfall, "%sneeds %s %s, %s free",
                               details->shortfall->len ? "; " : "",
                               amount_text(name, wanted->amount).text,
                               name == SYM_PODS ? "pod slot" : name, amount_text(name, free).text);
    }
}

static int64_t room(const void *state, const Node *node)
{
    int64_t least = UNLIMITED_ROOM;
    FOR_EACH (wanted, ((const Fit *)state)->needs) {
        int64_t free = MAX(stock_free(node_stock_at(node, wanted->key)), 0);
        if (free <= amount_times(wanted->amount, least)) /* avoids most divisions */
            least = free / wanted->amount;
    }
    return least;
}

static int64_t percent(int64_t part, int64_t allocatable)
{
    return part <= INT64_MAX / 100 ? part * 100 / allocatable
                                   : (int64_t)((Sum)part * 100 / allocatable);
}

/* Follows BuildBrokenLinearFunction. */
static int64_t broken_linear(const FitScoring *scoring, int64_t utilization)
{
    const RatioPoint *before = NULL;
    FOR_EACH (point, scoring->ratio) {
        if (utilization <= point->utilization && !before)
            return point->score;
        if (utilization <= point->utilization)
            return before->score + (point->score - before->score) *
                                       (utilization - before->utilization) /
                                       (point->utilization - before->utilization);
        before = point;
    }
    return before ? before->score : 0;
}

static int64_t score(const void *state, const Node *node)
{
    const Fit *fit = state;
    ScoringStrategy strategy = fit->scoring->strategy;
    int64_t sum = 0, weights = 0;
    FOR_EACH (resource, fit->resources) {
        int64_t allocatable = node_stock_at(node, resource->key)->allocatable;
        if (allocatable == 0)
            continue;
        int64_t used =
            MIN(amount_add(node_scored(node, resource->key), resource->request), allocatable);
        int64_t points =
            percent(strategy == SCORING_LEAST ? allocatable - used : used, allocatable);
        if (strategy == SCORING_RATIO)
            points = broken_linear(fit->scoring, points);
        sum += points * resource->weight;
        weights += strategy != SCORING_RATIO || points > 0 ? resource->weight : 0;
    }
    if (weights == 0)
        return 0;
    return strategy == SCORING_RATIO ? llround((double)sum / (double)weights) : sum / weights;
}

/* One resource's part in an estimate: it scores `base + slope * percent used`. */
typedef struct {
    FineRequest request;
    float base, slope, weight;
} Term;

static ColumnRequest request_for(const Fit *fit, const ScoredResource *resource)
{
    return column_request(fit->snapshot, resource->key, USE_NON_ZERO_REQUESTED, resource->request);
}

static Term term_of(const Fit *fit, const ScoredResource *resource)
{
    bool least = fit->scoring->strategy == SCORING_LEAST;
    return (Term){fine_request(request_for(fit, resource)), (least ? 100.0F : 0) + PERCENT_SLACK,
                  least ? -1 : 1, (float)resource->weight};
}

VECTORIZED static void subtract_term_scores(const Term *terms, size_t term_count, uint16_t weight,
                                            uint16_t *restrict penalties, size_t count)
{
    for (size_t block = 0; block < count; block += NODE_BLOCK) {
        float sums[NODE_BLOCK] = {0}, weights[NODE_BLOCK] = {0};
        for (size_t t = 0; t < term_count; t++) {
            Term term = terms[t];
            for (size_t i = 0; i < NODE_BLOCK; i++) {
                float points = term.base + term.slope * percent_used(&term.request, block + i);
                float own = term.request.scale[block + i] > 0 ? term.weight : 0;
                sums[i] += own * (float)(int32_t)points;
                weights[i] += own;
            }
        }
        for (size_t i = 0; i < NODE_BLOCK; i++) {
            float mean = sums[i] / (weights[i] > 1 ? weights[i] : 1);
            penalties[block + i] -= weight * (int32_t)(mean + PERCENT_SLACK);
        }
    }
}

/* The usual case: LeastAllocated, by two resources of one weight that every node offers. */
static bool estimate_as_pair(const Fit *fit, uint16_t weight, LoadEstimate *load)
{
    const ScoredResource *pair = fit->resources.at;
    if (fit->scoring->strategy != SCORING_LEAST || fit->resources.count != 2 ||
        pair[0].weight != pair[1].weight)
        return false;
    ColumnRequest a = request_for(fit, &pair[0]), b = request_for(fit, &pair[1]);
    if (!every_node_offers(a) || !every_node_offers(b))
        return false;
    estimate_by_pair(load, (PairScore){a, b, .mean_weight = weight});
    return true;
}

static bool estimate(const void *state, uint16_t weight, LoadEstimate *load)
{
    const Fit *fit = state;
    Term terms[8]; /* with more, rounding errors could outgrow the slack */
    size_t count = fit->resources.count;
    if (fit->scoring->strategy == SCORING_RATIO || count > G_N_ELEMENTS(terms))
        return false;
    if (estimate_as_pair(fit, weight, load))
        return true;
    for (size_t i = 0; i < count; i++)
        terms[i] = term_of(fit, &fit->resources.at[i]);
    subtract_term_scores(terms, count, weight, estimate_penalties(load), load->count);
    return true;
}

const NodePlugin plugin_node_resources_fit = {
    .name = "NodeResourcesFit",
    .scope = SCOPE_LOAD,
    .default_weight = 1,
    .prepare = prepare,
    .filter = filter,
    .score = score,
    .estimate = estimate,
    .room = room,
    .detail = detail,
    .needs = needs,
};
