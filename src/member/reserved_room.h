/* reserved_room.h - the pods that stand for reserved room, and those that a reservation awaits. */
#ifndef BERTH_MEMBER_RESERVED_ROOM_H
#define BERTH_MEMBER_RESERVED_ROOM_H
#include "state/options.h"

/* Binds a POD_RESERVED pod, of no work and no reservation yet. Unbind it, and then g_free() it. */
Pod *room_new(Cluster *cluster, Node *node, const Shape *shape, unsigned set, Time since);
/* Likewise, on the node that the member's scheduler chooses; NULL if there is none. */
Pod *room_find(Engine *engine, Cluster *cluster, const Shape *shape, unsigned set);
void room_set_work(Pod *room, Work *work);
void room_bind(Pod *room, Reservation *reservation); /* one that is unbound */

/* Whose the room of a bound pod is once it has gone; or NULL. */
void pod_set_reservation(Pod *pod, Reservation *reservation);
void pod_mark_awaited(Pod *pod, const Reservation *by);
#endif
