/* partition.h - the nodes in classes, such that only their load tells two of a class apart.
 * Within its class a node has a penalty: the lower, the better its score. */
#ifndef BERTH_SCHEDULER_NODE_PARTITION_H
#define BERTH_SCHEDULER_NODE_PARTITION_H
#include "scheduler/node/cycle_state.h"

enum {
    WORST_PENALTY = NODE_REFUSED / 2 - 1, /* no score takes NODE_REFUSED down this far */
    MOST_CLASSES = 1024,
};

typedef struct Partition {
    const uint16_t *penalties; /* by node; only the filters and bonuses of SCOPE_NODE are in them */
    uint16_t *class_of;        /* by node */
    uint32_t class_count;
    bool usable; /* false if there are too many classes */

    const Domains *split_by;
    struct Partition *refinements, *sibling;
} Partition;

/* By the plugins of SCOPE_NODE: it holds for all shapes with the same rules. */
Partition *partition_new(const CycleState *cycle_state, Arena *arena);

/* Also by these domains or, where each node is its own, by having the label. Made once. */
Partition *partition_split(Partition *partition, const Domains *domains, const NodeFacts *facts,
                           Arena *arena);

static inline bool is_refused(uint16_t penalty)
{
    return penalty > WORST_PENALTY;
}
#endif
