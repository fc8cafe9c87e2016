/* victim_index.h - the few bindings among which a plan's victims must be.
 *
 * The rule is to take all candidates away, and spare each that can stay, by falling rank. Say
 * that those up to some rank, the cut, make enough room. Then all above the cut are spared, and
 * so is whoever has no pod on a node where room can open below it. The members' room indexes give
 * those nodes by rank, so a plan looks at them and not at the fleet.
 *
 * This needs a binding that can only gain when pods leave, and only on their own nodes. One of
 * several pod sets can if scheduler/node/packing.h applies, and has a search for each set that is
 * scarce. */
#ifndef BERTH_ADMISSION_VICTIM_INDEX_H
#define BERTH_ADMISSION_VICTIM_INDEX_H
#include "propagation/room.h"
#include "state/victim_rank.h"

typedef struct VictimIndex VictimIndex;

/* Takes the members as they stand, and never lists a priority over `top`. NULL if the binding is
 * not of that kind. Nothing else may use the room indexes until it is freed, and by then the
 * members must stand so again. */
VictimIndex *victim_index_new(const Asker *asker, int64_t top);
void victim_index_free(VictimIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VictimIndex, victim_index_free)

bool victim_index_has_reached(const VictimIndex *index, VictimRank rank); /* with its cut */
void victim_index_lower_top(VictimIndex *index, int64_t top);

/* Raises the cut until there may be room in this member alone or, with NULL, in all together; and
 * further on each call. Appends the pods up to the cut on the nodes that open, in any member, even
 * those that it has listed before. No pod may be lifted. False if there are no more. */
bool victim_index_extend(VictimIndex *index, const Cluster *cluster, GPtrArray *pods);
#endif
