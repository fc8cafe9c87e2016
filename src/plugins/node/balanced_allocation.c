/* balanced_allocation.c - prefers nodes whose resources would be used in equal shares.
 * The order of the operations in doubles is kube-scheduler's, and shows in the result. */
#include "plugins/node/plugins.h"
#include "plugins/node/scored_resources.h"
#include "util/vector.h"

#include <math.h>

typedef struct {
    NodeFacts *facts;
    ScoredResources resources;
    double *shares; /* scratch */
} Balance;

static unsigned stages(const Subject *subject)
{
    FOR_EACH (resource, subject->profile->balanced_resources)
        if (resource->name != SYM_PODS && amounts_get(subject->shape->request, resource->name))
            return STAGE_SCORE;
    return 0;
}

static void *prepare(Subject *subject, G_GNUC_UNUSED unsigned active)
{
    Balance *balance = SUBJECT_NEW(subject, Balance, 1);
    balance->facts = subject->facts;
    balance->resources =
        scored_resources(subject, subject->profile->balanced_resources, subject->shape->request);
    balance->shares = SUBJECT_NEW(subject, double, balance->resources.count);
    return balance;
}

static double deviation(const double *shares, size_t count)
{
    if (count <= 2)
        return count == 2 ? fabs((shares[0] - shares[1]) / 2) : 0;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += shares[i];
    double mean = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (shares[i] - mean) * (shares[i] - mean);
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
        balance->shares[count++] = (double)used / (double)stock->allocatable;
    }
    return (int64_t)((1 - deviation(balance->shares, count)) * MAX_NODE_SCORE);
}

static inline uint32_t points_for(float deviation)
{
    return (uint32_t)(int32_t)(MAX_NODE_SCORE + PERCENT_SLACK - fabsf(deviation));
}

VECTORIZED static void estimate_balance_of_pair(const Column *a, float a_request, const Column *b,
                                                float b_request, uint32_t step,
                                                uint32_t *restrict cells, size_t count)
{
    const float *a_used = a->charged, *a_scale = a->scale, *b_used = b->charged,
                *b_scale = b->scale;
    bool complete = a->complete && b->complete;
    for (size_t i = 0; i < count && complete; i++) {
        float gap = percent_with(a_used[i], a_scale[i], a_request) -
                    percent_with(b_used[i], b_scale[i], b_request);
        cells[i] += step * points_for(0.5F * gap);
    }
    for (size_t i = 0; i < count && !complete; i++) {
        float gap = percent_with(a_used[i], a_scale[i], a_request) -
                    percent_with(b_used[i], b_scale[i], b_request);
        float half = (a_scale[i] < b_scale[i] ? a_scale[i] : b_scale[i]) > 0 ? 0.5F : 0;
        cells[i] += step * points_for(half * gap);
    }
}

static bool estimate(const void *state, uint32_t step, uint32_t *cells)
{
    const Balance *balance = state;
    if (balance->resources.count != 2)
        return false;
    const ScoredResource *a = &balance->resources.at[0], *b = a + 1;
    estimate_balance_of_pair(node_column(balance->facts, a->key, true), (float)a->request,
                             node_column(balance->facts, b->key, true), (float)b->request, step,
                             cells, balance->facts->padded);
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
