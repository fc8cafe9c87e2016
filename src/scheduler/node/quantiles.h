/* quantiles.h - an amount for each node, and the set of the nodes below each of its quantiles.
 *
 * The nodes below any amount are then one of those sets, and a few of the next. */
#ifndef BERTH_SCHEDULER_NODE_QUANTILES_H
#define BERTH_SCHEDULER_NODE_QUANTILES_H
#include "scheduler/node/node_set.h"

typedef struct Quantiles Quantiles;

/* Keeps the amounts, which are by slot. `count` must not be 0. */
Quantiles *quantiles_new(int64_t *amounts, size_t count, Arena *arena);

/* The quantiles stay where they are, so answers get slower once most amounts have changed. */
void quantiles_set(Quantiles *quantiles, size_t index, int64_t amount);

/* Those of these nodes whose amount is less than `amount`. */
NodeSet quantiles_below(const Quantiles *quantiles, NodeSet nodes, int64_t amount, Arena *arena);
#endif
