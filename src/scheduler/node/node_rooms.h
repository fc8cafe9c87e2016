/* node_rooms.h - how many more pods of a shape each node has room for, by the plugins' `room`. */
#ifndef BERTH_SCHEDULER_NODE_NODE_ROOMS_H
#define BERTH_SCHEDULER_NODE_NODE_ROOMS_H
#include "scheduler/node/cache.h"

int32_t room_on_node(PluginSlots filters, const Node *node);

/* Brings the shape's rooms up to date. Nominated pods are left out. */
const NodeRooms *node_rooms_refresh(NodeCache *cache, ShapeCache *shape_cache, Coupling coupling);
#endif
