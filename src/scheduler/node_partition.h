/* node_partition.h - the nodes in classes, such that only their load tells two of a class apart.
 *
 * A node is a 32-bit cell: its class, its demerit (the lower, the better its score) and its place
 * in its block. So the least cell of a class in a block is the best node there, ties included. */
#ifndef BERTH_SCHEDULER_NODE_PARTITION_H
#define BERTH_SCHEDULER_NODE_PARTITION_H
#include "scheduler/node_panel.h"

enum {
    DEMERIT_SHIFT = 6,
    CLASS_SHIFT = 21,
    CLASS_SPAN = 1 << CLASS_SHIFT,
    WORST_DEMERIT = (CLASS_SPAN >> DEMERIT_SHIFT) - 2, /* one worse means that there is no node */
    MOST_CLASSES = 1024,
};

typedef struct Partition {
    uint32_t *cells; /* only the filters and bonuses of SCOPE_NODE are in them */
    uint32_t class_count;
    bool usable; /* false if there are too many classes */

    const Domains *split_by;
    struct Partition *refinements, *sibling;
} Partition;

/* By the plugins of SCOPE_NODE: it holds for all shapes with the same rules. */
Partition *partition_new(const Panel *panel, Arena *arena);

/* Also by these domains or, where each node is its own, by having the label. Made once. */
Partition *partition_split(Partition *partition, const Domains *domains, const NodeFacts *facts,
                           Arena *arena);

static inline uint32_t cell_class(uint32_t cell)
{
    return cell >> CLASS_SHIFT;
}

/* A refused cell stays so whatever is taken from its demerit. */
static inline bool cell_is_refused(uint32_t cell)
{
    return cell_class(cell) == cell_class(NODE_REFUSED);
}

static inline uint32_t cell_in_class(uint32_t cell, uint32_t id)
{
    return id << CLASS_SHIFT | (cell % CLASS_SPAN);
}

static inline uint32_t cell_demerit(uint32_t cell)
{
    return cell % CLASS_SPAN >> DEMERIT_SHIFT;
}

static inline uint32_t cell_rewarded(uint32_t cell, int64_t score)
{
    return cell - ((uint32_t)score << DEMERIT_SHIFT);
}
#endif
