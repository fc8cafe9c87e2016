/* estimate.h - the scores of all nodes at once, by their load: quick, and never too low.
 *
 * Both of the default load scores follow from the use of two resources. They are gathered here, so
 * that one pass over the nodes works out both. */
#ifndef BERTH_SCHEDULER_NODE_ESTIMATE_H
#define BERTH_SCHEDULER_NODE_ESTIMATE_H
#include "scheduler/node/columns.h"

#include <math.h>

typedef struct {
    Ask a, b;                 /* for resources that every node offers */
    uint16_t mean_weight;     /* of the mean of the two unused percentages, each rounded down */
    uint16_t evenness_weight; /* of 100 less half the gap between them */
} PairScore;

typedef struct {
    /* Given at the start. */
    const uint16_t *unloaded; /* by node: penalties before any score; NULL once they are copied */
    uint16_t *result;         /* whole after estimate_finish() */
    size_t count;             /* with the padding */
    bool may_be_coarse;

    bool is_coarse; /* about one node in a hundred is overrated, and not one in thousands */
    PairScore pending;
} LoadEstimate;

void estimate_by_pair(LoadEstimate *estimate, PairScore score);
uint16_t *estimate_penalties(LoadEstimate *estimate); /* for any other score to be taken from */
void estimate_finish(LoadEstimate *estimate);

static inline int32_t evenness_points(float percent_gap)
{
    return (int32_t)(100 + PERCENT_SLACK - fabsf(0.5F * percent_gap));
}
#endif
