/* queueing_hints.h - noting what could help those who wait. */
#ifndef BERTH_STATE_QUEUEING_HINTS_H
#define BERTH_STATE_QUEUEING_HINTS_H
#include "state/options.h"

/* A pod has left the node, or has begun to. With a NULL node: room may have opened anywhere. */
void hints_room(Engine *engine, Cluster *cluster, Node *node);
void hints_room_everywhere(Engine *engine);
void hints_arrival(Engine *engine, Cluster *cluster); /* a pod has taken a node */
/* Lists a binding that has taken room by its priority, where others may find it to preempt. */
void hints_list_victim(Engine *engine, Binding *binding);
void hints_fleet(Engine *engine); /* anything may have changed */

void hints_forget(Engine *engine); /* the fleet has settled */
#endif
