/* estimate.c - the vector loops that subtract LeastAllocated and BalancedAllocation scores from the
 * nodes' penalties. */
#include "scheduler/node/estimate.h"

#include "util/vector.h"

#include <stdlib.h>
#include <string.h>

/* ticks_left() is less than 3.5 too high, so a whole number of ticks is at most 3 too high. */
enum { TICK_SLACK = 3 };

typedef struct {
    uint16_t mean, balance;
} PairWeights;

static inline uint16_t coarse_score(const CoarseRequest *first, const CoarseRequest *second,
                                    PairWeights weights, size_t i)
{
    int16_t a = ticks_left(first, i), b = ticks_left(second, i);
    uint16_t sum = (uint16_t)((a >> TICK_SHIFT) + (b >> TICK_SHIFT));
    uint16_t gap = (uint16_t)abs((int16_t)(a - b));
    uint16_t balance = (uint16_t)(2 * WHOLE_NODE + TICK_SLACK - gap) >> (TICK_SHIFT + 1);
    return weights.mean * (sum / 2) + weights.balance * balance;
}

/* Works in place if `unloaded` is NULL. */
VECTORIZED static void subtract_coarse_scores(CoarseRequest a, CoarseRequest b, PairWeights weights,
                                              const uint16_t *unloaded,
                                              uint16_t *restrict penalties, size_t count)
{
    if (unloaded)
        for (size_t i = 0; i < count; i++)
            penalties[i] = unloaded[i] - coarse_score(&a, &b, weights, i);
    else
        for (size_t i = 0; i < count; i++)
            penalties[i] -= coarse_score(&a, &b, weights, i);
}

VECTORIZED static void subtract_fine_scores(FineRequest first, FineRequest second,
                                            PairWeights weights, uint16_t *restrict penalties,
                                            size_t count)
{
    const float all = 100 + PERCENT_SLACK;
    for (size_t i = 0; i < count; i++) {
        float a = percent_used(&first, i), b = percent_used(&second, i);
        uint32_t sum = (uint32_t)((int32_t)(all - a) + (int32_t)(all - b));
        penalties[i] -= weights.mean * (sum / 2) + weights.balance * balance_score(a - b);
    }
}

static void flush_pending(LoadEstimate *estimate)
{
    const PairScore *score = &estimate->pending;
    PairWeights weights = {score->mean_weight, score->balance_weight};
    if (!score->a.column)
        return;
    estimate->is_coarse = estimate->may_be_coarse;
    if (estimate->is_coarse)
        subtract_coarse_scores(coarse_request(score->a), coarse_request(score->b), weights,
                               g_steal_pointer(&estimate->unloaded), estimate->result,
                               estimate->count);
    else
        subtract_fine_scores(fine_request(score->a), fine_request(score->b), weights,
                             estimate_penalties(estimate), estimate->count);
}

static bool same_request(ColumnRequest a, ColumnRequest b)
{
    return a.column == b.column && a.use == b.use && a.amount == b.amount;
}

void estimate_by_pair(LoadEstimate *estimate, PairScore score)
{
    PairScore *pending = &estimate->pending;
    if (same_request(pending->a, score.a) && same_request(pending->b, score.b)) {
        pending->mean_weight += score.mean_weight;
        pending->balance_weight += score.balance_weight;
        return;
    }
    flush_pending(estimate);
    *pending = score;
}

uint16_t *estimate_penalties(LoadEstimate *estimate)
{
    if (estimate->unloaded)
        memcpy(estimate->result, g_steal_pointer(&estimate->unloaded),
               estimate->count * sizeof *estimate->result);
    return estimate->result;
}

void estimate_finish(LoadEstimate *estimate)
{
    flush_pending(estimate);
    estimate_penalties(estimate);
}
