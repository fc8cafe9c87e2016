/* zones.h - the health of a member's zones, which sets the pace at which the node controller lets
 * the pods of unreachable nodes be evicted. Nothing is counted until a node has stopped. */
#ifndef BERTH_MEMBER_ZONES_H
#define BERTH_MEMBER_ZONES_H
#include "state/state.h"

typedef struct {
    Sym region, name; /* NULL for a label that its nodes lack */
    int32_t nodes, unready, evicting;
    Time interval;   /* between two NoExecute taints, or NEVER */
    Time next_taint; /* at the earliest */
    Heap waiting;    /* NodeTimers, by `outage` */
} Zone;

Zone *zones_ensure(Member *member, Sym region, Sym name);
void zones_count_all(Engine *engine, Member *member); /* once: from then on it is kept up to date */

/* Call with -1 before a change to the node, and with 1 after it. */
void zones_count_node(Engine *engine, Node *node, int change);

bool zones_are_all_down(const Member *member);
void zone_set_pace(Zone *zone, bool all_are_down, Time now);
void zones_arm(Engine *engine, Member *member); /* for the next taint that is due */
#endif
