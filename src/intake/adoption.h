/* adoption.h - state that comes from outside, and is taken as given: the pods and ReplicaSets of a
 * dump, and a ResourceBinding's earlier decision. */
#ifndef BERTH_INTAKE_ADOPTION_H
#define BERTH_INTAKE_ADOPTION_H
#include "intake/owners.h"

bool adoption_accepts_pod(Engine *engine, const Entry *entry); /* warns if its node is absent */

/* False if the object is skipped. Its entry then still leads what it owns to the binding. */
bool adoption_take(Engine *engine, Binding *binding, Entry *entry, GPtrArray *given);
/* Once the others have been taken. A gang does not run again what has succeeded. */
void adoption_count_skipped(Engine *engine, const Entry *entry);

void adoption_note(Binding *binding, GPtrArray *given); /* lists it, if it is new */
void adoption_conclude(Engine *engine, Binding *binding);

/* The pods that were starting count as unready until this, as they do in the dump's budgets. */
void adoption_start_pods(Engine *engine, Binding *binding);
#endif
