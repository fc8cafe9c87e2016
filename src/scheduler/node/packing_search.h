/* packing_search.h - the search behind packing.h, by dynamic programming over the nodes. */
#ifndef BERTH_SCHEDULER_NODE_PACKING_SEARCH_H
#define BERTH_SCHEDULER_NODE_PACKING_SEARCH_H
#include "scheduler/node/packing.h"

enum { MOST_PACKING_STATES = 256 };

/* A state says how many pods have a node, for each of these sets but the largest. */
int64_t packing_states(Components components, SetMask sets);

/* Whether these sets fit together. `shares` is as for packing_find(). */
bool packing_search(NodeScheduler *scheduler, Components components, SetMask sets, GArray *shares);
#endif
