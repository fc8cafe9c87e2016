/* revisions.h - which of the pods in a dump have their owner's present template, so that a rollout
 * that was under way goes on. */
#ifndef BERTH_INTAKE_REVISIONS_H
#define BERTH_INTAKE_REVISIONS_H
#include "state/state.h"

/* New pods join the ReplicaSet of the present template or, failing that, the first that has any. */
void revisions_take_replica_set(Binding *binding, const Object *replica_set);

void revisions_resume_rollouts(Engine *engine, Binding *binding); /* once it has all its pods */
#endif
