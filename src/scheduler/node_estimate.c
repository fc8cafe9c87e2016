#include "scheduler/node_estimate.h"

#include "util/vector.h"

#include <string.h>

static inline uint16_t pair_points(const PairScore *score, size_t i)
{
    int16_t a = headroom_at(&score->a, i), b = headroom_at(&score->b, i);
    uint16_t sum = (uint16_t)((a >> PERCENT_SHIFT) + (b >> PERCENT_SHIFT));
    return score->mean_weight * (sum / 2) + score->evenness_weight * evenness_points(a, b);
}

/* With no `unloaded`, in place. */
VECTORIZED static void reward_pair(PairScore score, const uint16_t *unloaded,
                                   uint16_t *restrict demerits, size_t count)
{
    for (size_t i = 0; i < count && unloaded; i++)
        demerits[i] = unloaded[i] - pair_points(&score, i);
    for (size_t i = 0; i < count && !unloaded; i++)
        demerits[i] -= pair_points(&score, i);
}

static void work_out_pending(LoadEstimate *estimate)
{
    if (estimate->pending.a.unused)
        reward_pair(estimate->pending, g_steal_pointer(&estimate->unloaded), estimate->result,
                    estimate->count);
}

static bool same_headroom(const Headroom *a, const Headroom *b)
{
    return a->unused == b->unused && a->ratios == b->ratios && a->request == b->request;
}

void estimate_by_pair(LoadEstimate *estimate, PairScore score)
{
    PairScore *pending = &estimate->pending;
    if (same_headroom(&pending->a, &score.a) && same_headroom(&pending->b, &score.b)) {
        pending->mean_weight += score.mean_weight;
        pending->evenness_weight += score.evenness_weight;
        return;
    }
    work_out_pending(estimate);
    *pending = score;
}

uint16_t *estimate_demerits(LoadEstimate *estimate)
{
    if (estimate->unloaded)
        memcpy(estimate->result, g_steal_pointer(&estimate->unloaded),
               estimate->count * sizeof *estimate->result);
    return estimate->result;
}

void estimate_finish(LoadEstimate *estimate)
{
    work_out_pending(estimate);
    estimate_demerits(estimate);
}
