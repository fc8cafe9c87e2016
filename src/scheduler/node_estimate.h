/* node_estimate.h - the scores of all nodes at once, by their load: quick, and never too low.
 *
 * Both of the default load scores follow from the headroom in two resources. They are gathered
 * here, so that one pass over the nodes works out both. */
#ifndef BERTH_SCHEDULER_NODE_ESTIMATE_H
#define BERTH_SCHEDULER_NODE_ESTIMATE_H
#include "scheduler/node_columns.h"

#include <stdlib.h>

typedef struct {
    Headroom a, b;            /* of resources that every node has */
    uint16_t mean_weight;     /* of the mean of the two percentages, each rounded down */
    uint16_t evenness_weight; /* of 100 less half the gap between them */
} PairScore;

/* Start with the first three, and end with estimate_finish(). */
typedef struct {
    const uint16_t *unloaded; /* by node: demerits before any score; NULL once they are copied */
    uint16_t *result;
    size_t count; /* with the padding */
    PairScore pending;
} LoadEstimate;

void estimate_by_pair(LoadEstimate *estimate, PairScore score);
uint16_t *estimate_demerits(LoadEstimate *estimate); /* for any other score to be taken from */
void estimate_finish(LoadEstimate *estimate);

static inline uint16_t evenness_points(int16_t a, int16_t b)
{
    uint16_t gap = (uint16_t)abs((int16_t)(a - b));
    return (uint16_t)(2 * WHOLE_NODE + HEADROOM_ERROR - gap) >> (PERCENT_SHIFT + 1);
}
#endif
