/* rollout.h - a Deployment's rolling update in one member. While it lasts, each template has a
 * ReplicaSet, which replaces its own pods; the update only moves replicas between the sets. */
#ifndef BERTH_ENGINE_ROLLOUT_H
#define BERTH_ENGINE_ROLLOUT_H
#include "workloads/pod_control.h"

/* The member's template is now the one with this hash. Call before its pods are marked. */
void rollout_begin(Work *work, Sym hash);
bool rollout_is_under_way(const Work *work);
void rollout_reconcile(PodControl *control, int32_t desired);
void rollout_forget(const Work *work);

GArray *rollout_sets(const Work *work);                /* ReplicaSetState, oldest first; or NULL */
void rollout_put_sets(const Work *work, GArray *sets); /* takes them */
bool rollout_sets_are_possible(const Work *work, GArray *sets);
#endif
