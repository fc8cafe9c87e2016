/* schedule_one.h - getting a Pending pod onto a node: by its member's scheduler, as in
 * kube-scheduler's scheduleOne, or by its node's admission. */
#ifndef BERTH_MEMBER_SCHEDULE_ONE_H
#define BERTH_MEMBER_SCHEDULE_ONE_H
#include "state/state.h"

/* Sends a new or idle pod on its way, and announces it. The pod may have ended on return. */
void pod_launch(Engine *engine, Pod *pod);
void binding_launch_idle_pods(Engine *engine, Binding *binding);
void pod_enqueue(Engine *engine, Pod *pod);

/* Tries the head of the first group in the queue. */
void schedule_one(Engine *engine, PodGroup *group);
WaitsFor pod_waits_for(const Pod *pod);

/* The node that its binding, which is starting, had reserved for it; or NULL. */
Node *pod_planned_node(const Member *member, const Pod *pod);
#endif
