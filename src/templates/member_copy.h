/* member_copy.h - each member's copy of a propagated workload, which overrides may change. */
#ifndef BERTH_TEMPLATES_MEMBER_COPY_H
#define BERTH_TEMPLATES_MEMBER_COPY_H
#include "state/options.h"
#include "templates/overrides.h"

/* With a NULL cluster, it is the control plane's. NULL for a binding that has no workload. */
const Object *member_copy(Engine *engine, const Binding *binding, const Cluster *cluster);
Overridden member_copy_under(Engine *engine, const Object *workload, ObjectList overrides,
                             const Cluster *cluster);

/* The count that an override gives the pod set there, or -1. */
int32_t member_copy_count(const Binding *binding, const Object *copy, unsigned set,
                          const Cluster *cluster);
#endif
