/* owners.h - following ownerReferences up to the binding that decides for a workload. */
#ifndef BERTH_INTAKE_OWNERS_H
#define BERTH_INTAKE_OWNERS_H
#include "state/catalog.h"

/* A Deployment's ReplicaSet, or the pod of one of Kubernetes' own workloads. */
bool is_part_of_workload(const Object *object);
bool is_owned_by_pod(const Object *object);

/* The binding that decides for a new workload: its owner's, or the one whose copy it is; or NULL.
 */
Binding *owners_binding_for(Engine *engine, const Entry *entry);

Entry *owners_find(const Engine *engine, const Entry *entry); /* if that is a workload; else NULL */

/* Moves each of these listed entries, which may be NULL, ahead of those that it owns. */
void owners_put_first(const Engine *engine, GPtrArray *entries);

/* For a workload that stands alone, once those that came with it have their bindings. */
void owners_warn_of_gap(Engine *engine, const Entry *entry);

/* Whether `owner` is the controller of the object. */
bool is_owned_by(const Object *object, const Object *owner);
#endif
