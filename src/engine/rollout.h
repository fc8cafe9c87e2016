/* rollout.h - a Deployment's rolling update in one member. While it lasts, each template has a
 * ReplicaSet, which replaces its own pods; the update only moves replicas between the sets. */
#ifndef BERTH_ENGINE_ROLLOUT_H
#define BERTH_ENGINE_ROLLOUT_H
#include "engine/maker.h"

/* The member's template is now the one with this hash. Call before its pods are marked. */
void rollout_begin(Share *share, Sym hash);
bool rollout_is_under_way(const Share *share);
void rollout_reconcile(Maker *maker, int32_t desired);
void rollout_forget(const Share *share);

GArray *rollout_sets(const Share *share); /* ReplicaSetState, oldest first; or NULL */
void rollout_put_sets(const Share *share, GArray *sets); /* takes them */
bool rollout_sets_are_possible(const Share *share, GArray *sets);
#endif
