/* member_copies.h - each member's copy of a propagated workload, which overrides may change. */
#ifndef BERTH_ENGINE_MEMBER_COPIES_H
#define BERTH_ENGINE_MEMBER_COPIES_H
#include "state/state.h"

/* The binding must have a workload. With a NULL cluster, it is the control plane's. */
const Object *member_copy(Engine *engine, const Binding *binding, const Cluster *cluster);

/* What the work was assigned, unless an override sets the replicas. */
int32_t member_copy_replicas(Engine *engine, const Work *work);

/* The override policies were these: rolls the pods whose template has changed with them. */
void member_copies_follow(Engine *engine, ObjectList old_policies);
#endif
