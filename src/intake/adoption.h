/* adoption.h - state that comes from outside, and is taken as given: the pods and ReplicaSets of a
 * dump, and a ResourceBinding's earlier decision. */
#ifndef BERTH_INTAKE_ADOPTION_H
#define BERTH_INTAKE_ADOPTION_H
#include "state/catalog.h"

/* A Deployment's ReplicaSet, or a workload's pod. What an operator or a CronJob owns is not. */
bool is_part_of_workload(const Object *object);

/* The binding that decides for a new workload: its owner's, or the one whose copy it is; or NULL.
 */
Binding *adoption_owner_of(Engine *engine, const Entry *entry);

bool adoption_accepts_pod(Engine *engine, const Entry *entry); /* warns if its node is absent */

/* False if the object is skipped. */
bool adoption_take(Engine *engine, Binding *binding, Entry *entry, GPtrArray *given);

void adoption_note(Binding *binding, GPtrArray *given); /* lists it, if it is new */
void adoption_conclude(Engine *engine, Binding *binding);

/* The pods that were starting count as unready until this, as they do in the dump's budgets. */
void adoption_start_pods(Engine *engine, Binding *binding);
#endif
