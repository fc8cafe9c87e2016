#include "scheduler/node/estimate.h"

#include "util/vector.h"

#include <stdlib.h>
#include <string.h>

/* The error of ticks_left(), less the half that cannot lift a whole number of ticks to the next. */
enum { TICK_SLACK = 3 };

typedef struct {
    uint16_t mean, evenness;
} PairWeights;

static inline uint16_t coarse_points(const CoarseAsk *first, const CoarseAsk *second,
                                     PairWeights weights, size_t i)
{
    int16_t a = ticks_left(first, i), b = ticks_left(second, i);
    uint16_t sum = (uint16_t)((a >> TICK_SHIFT) + (b >> TICK_SHIFT));
    uint16_t gap = (uint16_t)abs((int16_t)(a - b));
    uint16_t evenness = (uint16_t)(2 * WHOLE_NODE + TICK_SLACK - gap) >> (TICK_SHIFT + 1);
    return weights.mean * (sum / 2) + weights.evenness * evenness;
}

/* With no `unloaded`, in place. */
VECTORIZED static void reward_coarsely(CoarseAsk a, CoarseAsk b, PairWeights weights,
                                       const uint16_t *unloaded, uint16_t *restrict penalties,
                                       size_t count)
{
    if (unloaded)
        for (size_t i = 0; i < count; i++)
            penalties[i] = unloaded[i] - coarse_points(&a, &b, weights, i);
    else
        for (size_t i = 0; i < count; i++)
            penalties[i] -= coarse_points(&a, &b, weights, i);
}

VECTORIZED static void reward_finely(FineAsk first, FineAsk second, PairWeights weights,
                                     uint16_t *restrict penalties, size_t count)
{
    const float all = 100 + PERCENT_SLACK;
    for (size_t i = 0; i < count; i++) {
        float a = percent_used(&first, i), b = percent_used(&second, i);
        uint32_t sum = (uint32_t)((int32_t)(all - a) + (int32_t)(all - b));
        penalties[i] -= weights.mean * (sum / 2) + weights.evenness * evenness_points(a - b);
    }
}

static void work_out_pending(LoadEstimate *estimate)
{
    const PairScore *score = &estimate->pending;
    PairWeights weights = {score->mean_weight, score->evenness_weight};
    if (!score->a.column)
        return;
    estimate->is_coarse = estimate->may_be_coarse;
    if (estimate->is_coarse)
        reward_coarsely(ask_coarsely(score->a), ask_coarsely(score->b), weights,
                        g_steal_pointer(&estimate->unloaded), estimate->result, estimate->count);
    else
        reward_finely(ask_finely(score->a), ask_finely(score->b), weights,
                      estimate_penalties(estimate), estimate->count);
}

static bool same_ask(Ask a, Ask b)
{
    return a.column == b.column && a.use == b.use && a.amount == b.amount;
}

void estimate_by_pair(LoadEstimate *estimate, PairScore score)
{
    PairScore *pending = &estimate->pending;
    if (same_ask(pending->a, score.a) && same_ask(pending->b, score.b)) {
        pending->mean_weight += score.mean_weight;
        pending->evenness_weight += score.evenness_weight;
        return;
    }
    work_out_pending(estimate);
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
    work_out_pending(estimate);
    estimate_penalties(estimate);
}
