/* launch.h - getting a Pending pod onto a node: its member's scheduler, or its node's admission. */
#ifndef BERTH_ENGINE_LAUNCH_H
#define BERTH_ENGINE_LAUNCH_H
#include "state/state.h"

/* Sends a new or idle pod on its way, and announces it. The pod may have ended on return. */
void pod_launch(Engine *engine, Pod *pod);
void pod_enqueue(Engine *engine, Pod *pod);

/* Tries the head of the first group in the line. */
void schedule_one(Engine *engine, PodGroup *group);

WaitsFor pod_waits_for(const Pod *pod);
#endif
