/* pod_changes.h - what a new version of its object means for a pod. It was admitted once, so only
 * what may change in a pod is taken. */
#ifndef BERTH_INTAKE_POD_CHANGES_H
#define BERTH_INTAKE_POD_CHANGES_H
#include "state/catalog.h"

/* `entry` is NULL for a bare pod, whose object is its binding's workload. */
void pod_take_change(Engine *engine, Entry *entry, Pod *pod, const Object *object);

/* A pod that its owner made gets an object of its own. */
void intake_pod_object(Engine *engine, Pod *pod, const Object *object);
#endif
