/* capacity.h - which members a binding may use, and how many more of its replicas fit there. */
#ifndef BERTH_EXPLAIN_CAPACITY_H
#define BERTH_EXPLAIN_CAPACITY_H
#include "propagation/room.h"

/* Of a pass now. A binding that no policy places is refused by all members but its own. */
ClusterExplanation capacity_verdicts(const Asker *asker, Arena *arena);

/* Why the member's nodes refuse a pod of the set, once `placed` more have been placed. */
ReasonCounts capacity_ends(const Asker *asker, Cluster *cluster, unsigned set, int32_t placed,
                           Arena *arena);
#endif
