/* partition.h - divides the nodes into classes, within which only their load tells nodes apart.
 *
 * Within its class each node has a penalty: the lower the penalty, the higher its score. A
 * partition is valid until a node joins, changes or leaves. */
#ifndef BERTH_SCHEDULER_NODE_PARTITION_H
#define BERTH_SCHEDULER_NODE_PARTITION_H
#include "scheduler/node/cycle_state.h"

enum {
    WORST_PENALTY = NODE_INFEASIBLE / 2 - 1, /* an infeasible node stays above this after scoring */
    MAX_CLASSES = 1024,
};

typedef struct Partition {
    uint16_t *penalties; /* by node, from the plugins of SCOPE_NODE alone */
    uint16_t *class_of;  /* by node */
    uint32_t class_count;
    bool usable;       /* false if there are too many classes */
    NodeGroups groups; /* the nodes of each have one class and one penalty */

    const TopologyDomains *split_by;
    struct Partition *refinements, *sibling;
} Partition;

/* Partitions by the plugins of SCOPE_NODE, so it serves all shapes with the same rules. */
Partition *partition_new(const CycleState *cycle_state, Arena *arena);

/* Splits the classes by topology domain or, if each node is its own domain, by whether a node has
 * the label. The result is cached, in the partition's arena. */
Partition *partition_split(Partition *partition, const TopologyDomains *domains);

static inline bool is_infeasible(uint16_t penalty)
{
    return penalty > WORST_PENALTY;
}
#endif
