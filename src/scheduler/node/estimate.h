/* estimate.h - estimates the resource scores of all nodes in one vector pass. An estimate is never
 * too low.
 *
 * By default NodeResourcesFit and NodeResourcesBalancedAllocation both score by the same two
 * resources. Their weights are collected here, so that one pass computes both. */
#ifndef BERTH_SCHEDULER_NODE_ESTIMATE_H
#define BERTH_SCHEDULER_NODE_ESTIMATE_H
#include "scheduler/node/columns.h"

#include <math.h>

typedef struct {
    ColumnRequest a, b;      /* every node must offer both resources */
    uint16_t mean_weight;    /* LeastAllocated: the mean of the free percentages */
    uint16_t balance_weight; /* BalancedAllocation: 100 less half their difference */
} PairScore;

typedef struct {
    /* The caller sets these. */
    const uint16_t *unloaded; /* by node: penalties before any score; NULL once they are copied */
    uint16_t *result;         /* complete after estimate_finish() */
    size_t count;             /* with the padding */
    bool may_be_coarse;

    bool is_coarse; /* it overrates one node in a hundred; a fine one, one in thousands */
    PairScore pending;
} LoadEstimate;

void estimate_by_pair(LoadEstimate *estimate, PairScore score);
uint16_t *estimate_penalties(LoadEstimate *estimate); /* other scores are subtracted from these */
void estimate_finish(LoadEstimate *estimate);

static inline int32_t balance_score(float percent_gap)
{
    return (int32_t)(100 + PERCENT_SLACK - fabsf(0.5F * percent_gap));
}
#endif
