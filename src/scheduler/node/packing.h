/* packing.h - whether several pod sets fit on a member's nodes together, in any arrangement.
 *
 * A set that has room for its pods wherever the others go is plentiful, and is set aside. The rest
 * are scarce, and all the ways in which they can share the nodes are searched. The answer can only
 * change to yes as pods leave, and only through the nodes on which a scarce set has room. */
#ifndef BERTH_SCHEDULER_NODE_PACKING_H
#define BERTH_SCHEDULER_NODE_PACKING_H
#include "scheduler/component.h"
#include "scheduler/node/scheduler.h"

/* Whether the sets bear on one another through resources alone, and are few or small enough to be
 * searched. All but the next of the functions below need that. */
bool packing_applies(const Cluster *cluster, Components components);

/* Whether they ask for more of some resource than all the nodes have free. */
bool packing_exceeds_free(NodeScheduler *scheduler, Components components);

typedef uint64_t SetMask;
G_STATIC_ASSERT(MOST_POD_SETS <= 64);

static inline bool set_mask_has(SetMask mask, size_t set)
{
    return mask >> set & 1;
}

typedef struct {
    bool fits;
    /* Once the scarce sets have their shares, the scheduler can place these in this order. */
    uint8_t plentiful[MOST_POD_SETS];
    size_t plentiful_count;
} Packing;

/* If they fit and `shares` is not NULL, appends a NodeShare for all the pods of the scarce sets. */
Packing packing_find(NodeScheduler *scheduler, Components components, GArray *shares);

/* The sets that are scarce, or that do not fit even by themselves. */
SetMask packing_scarce_sets(NodeScheduler *scheduler, Components components);

/* Whether each later set will have room, whichever nodes the sets before it are given. */
bool packing_is_sure_in_order(NodeScheduler *scheduler, Components components);
#endif
