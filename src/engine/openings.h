/* openings.h - noting what could help those who wait, and waking only who can gain. */
#ifndef BERTH_ENGINE_OPENINGS_H
#define BERTH_ENGINE_OPENINGS_H
#include "engine/state.h"

/* A pod has left the node, or has begun to. With a NULL node: room may have opened anywhere. */
void openings_room(Engine *engine, Cluster *cluster, Node *node);
void openings_room_everywhere(Engine *engine);
void openings_arrival(Engine *engine, Cluster *cluster); /* a pod has taken a node */
void openings_fleet(Engine *engine);                     /* anything may have changed */

void openings_wake(Engine *engine);
void openings_forget(Engine *engine); /* the fleet has settled */

/* For a group that room woke: whether any of that room is still there for it. */
bool openings_help_binding(const Demand *demand, void *engine);
bool openings_help_pod(const PodGroup *group, void *engine);
#endif
