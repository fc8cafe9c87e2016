/* victim_index.h - the few running bindings among which a plan's victims must be.
 *
 * The rule is to take all candidates away, and spare each that can stay, by falling rank. Say
 * that those up to some rank, the cut, make enough room. Then all above the cut are spared, and
 * so is whoever has no pod on a node where room can open below it. So each node keeps the rank
 * at which room first opens on it, and a plan looks at the lowest nodes and not at the fleet.
 *
 * This needs a binding that can only gain when pods leave, and only on their own nodes. */
#ifndef BERTH_ADMISSION_VICTIM_INDEX_H
#define BERTH_ADMISSION_VICTIM_INDEX_H
#include "propagation/room.h"

/* A running binding's claim to stay. */
typedef struct {
    int64_t priority;
    Time start, arrival;
    uint64_t order;
} VictimRank;

VictimRank victim_rank_of(const Binding *binding);
int victim_rank_compare(const VictimRank *a, const VictimRank *b); /* negative if `a` goes first */

void victim_index_note_rank(Engine *engine, const Binding *binding); /* it has changed */

typedef struct VictimIndex VictimIndex;

/* Empty, and never to hold a priority over `top`. NULL if the binding is not of that kind. */
VictimIndex *victim_index_new(const Asker *asker, int64_t top);
void victim_index_free(VictimIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VictimIndex, victim_index_free)

/* Raises the cut so that it takes in more of this member's nodes, and appends the bindings that are
 * new to the list, from any member. False if it could rise no further. */
bool victim_index_extend(VictimIndex *index, const Cluster *cluster, GPtrArray *added);
#endif
