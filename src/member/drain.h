/* drain.h - evicting a node's pods as their budgets allow, as `kubectl drain` does. */
#ifndef BERTH_MEMBER_DRAIN_H
#define BERTH_MEMBER_DRAIN_H
#include "state/state.h"

void node_drain(Engine *engine, Entry *entry);
void node_stop_draining(Engine *engine, Node *node);
bool node_drain_awaits(const Engine *engine, const Pod *pod); /* it has yet to evict the pod */
bool nodes_continue_drains(Engine *engine);                   /* true if a pod was evicted */

/* Before a pod changes and after, while the fleet has a `drain_queue`. */
void drains_count_pod(Engine *engine, Pod *pod, int change);
void drains_forget(Engine *engine); /* which pods were refused, as a budget has changed */
#endif
