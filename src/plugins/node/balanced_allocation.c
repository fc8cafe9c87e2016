/* balanced_allocation.c - NodeResourcesBalancedAllocation: prefers nodes whose resources would be
 * used in equal fractions.
 *
 * Follows balancedResourceScorer. The order of the floating-point operations shows in the result,
 * so it is the same. */
#include "plugins/node/plugins.h"
#include "plugins/node/scored_resources.h"
#include "util/vector.h"

#include <math.h>

typedef struct {
    NodeSnapshot *snapshot;
    ScoredResources resources;
    double *fractions; /* scratch */
} Balance;

static unsigned stages(const PodInfo *pod_info)
{
    FOR_EACH (resource, pod_info->profile->balanced_resources)
        if (resource->name != SYM_PODS && amounts_get(pod_info->shape->request, resource->name))
            return STAGE_SCORE;
    return 0;
}

static void *prepare(PodInfo *pod_info, G_GNUC_UNUSED unsigned active)
{
    Balance *balance = POD_INFO_NEW(pod_info, Balance, 1);
    balance->snapshot = pod_info->snapshot;
    balance->resources =
        scored_resources(pod_info, pod_info->profile->balanced_resources, pod_info->shape->request);
    balance->fractions = POD_INFO_NEW(pod_info, double, balance->resources.count);
    return balance;
}

static double standard_deviation(const double *fractions, size_t count)
{
    if (count <= 2)
        return count == 2 ? fabs((fractions[0] - fractions[1]) / 2) : 0;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += fractions[i];
    double mean = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (fractions[i] - mean) * (fractions[i] - mean);
    return sqrt(squares / (double)count);
}

static int64_t score(const void *state, const Node *node)
{
    const Balance *balance = state;
    size_t count = 0;
    FOR_EACH (resource, balance->resources) {
        const Stock *stock = node_stock_at(node, resource->key);
        if (stock->allocatable == 0)
            continue;
        int64_t used = MIN(sum_clamp(stock->charged + resource->request), stock->allocatable);
        balance->fractions[count++] = (double)used / (double)stock->allocatable;
    }
    return (int64_t)((1 - standard_deviation(balance->fractions, count)) * MAX_NODE_SCORE);
}

/* A node that lacks one of the two resources counts as perfectly balanced. */
VECTORIZED static void subtract_balance_scores(FineRequest a, FineRequest b, uint16_t weight,
                                               uint16_t *restrict penalties, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float gap = percent_used(&a, i) - percent_used(&b, i);
        float has_both = MIN(a.scale[i], b.scale[i]) > 0 ? 1 : 0;
        penalties[i] -= weight * balance_score(has_both * gap);
    }
}

static ColumnRequest request_for(const Balance *balance, const ScoredResource *resource)
{
    return column_request(balance->snapshot, resource->key, USE_REQUESTED, resource->request);
}

static bool estimate(const void *state, uint16_t weight, LoadEstimate *load)
{
    const Balance *balance = state;
    if (balance->resources.count != 2)
        return false;
    ColumnRequest a = request_for(balance, &balance->resources.at[0]);
    ColumnRequest b = request_for(balance, &balance->resources.at[1]);
    if (every_node_offers(a) && every_node_offers(b))
        estimate_by_pair(load, (PairScore){a, b, .balance_weight = weight});
    else
        subtract_balance_scores(fine_request(a), fine_request(b), weight, estimate_penalties(load),
                                load->count);
    return true;
}

const NodePlugin plugin_balanced_allocation = {
    .name = "NodeResourcesBalancedAllocation",
    .scope = SCOPE_LOAD,
    .default_weight = 1,
    .stages = stages,
    .prepare = prepare,
    .score = score,
    .estimate = estimate,
};
