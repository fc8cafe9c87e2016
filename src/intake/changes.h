/* changes.h - takes note of each object that comes, changes or goes. Most indexes follow at once.
 * Those of policies and queues follow with the bindings, at the next refresh. */
#ifndef BERTH_INTAKE_CHANGES_H
#define BERTH_INTAKE_CHANGES_H
#include "state/state.h"

/* `old` is NULL if the entry has come, and `next` if it has gone. */
void changes_note(Engine *engine, Entry *entry, const Object *old, const Object *next);

/* Brings the other indexes up to date, and returns the changes that may bear on bindings. */
ObjectChanges changes_apply(Engine *engine);
void changes_forget(Engine *engine);
#endif
