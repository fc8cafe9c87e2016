/* intake.h - what a workload or a ResourceBinding means for bindings, as it comes, changes or goes.
 */
#ifndef BERTH_INTAKE_INTAKE_H
#define BERTH_INTAKE_INTAKE_H
#include "state/catalog.h"

/* Gives effect to the entry's latest version; false if it is skipped. Bindings that come with pods
 * or an earlier decision join `given`, for adoption_conclude() once all have arrived. */
bool intake(Engine *engine, Entry *entry, GPtrArray *given);

void intake_delete(Engine *engine, Entry *entry);

/* The binding of a pod that has left its owner. */
Binding *intake_orphan(Engine *engine, Entry *entry, Cluster *cluster);

/* These are for a workload that has no entry of its own, as a pod group has none. */
Binding *intake_new_binding(Engine *engine, const Entry *entry, const Object *workload);
void intake_replace(Engine *engine, Binding *binding, const Object *workload); /* before a pass */
void intake_update(Engine *engine, Binding *binding, const Object *object); /* of the same sets */
void intake_delete_binding(Engine *engine, Binding *binding);
#endif
