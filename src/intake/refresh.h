/* refresh.h - bringing up to date all that is derived from members, classes, policies and queues.
 */
#ifndef BERTH_INTAKE_REFRESH_H
#define BERTH_INTAKE_REFRESH_H
#include "state/catalog.h"

/* An entry has a new version. `old` is NULL if it has come, and `next` if it has gone. */
void refresh_note_change(Engine *engine, Entry *entry, const Object *old, const Object *next);

void refresh(Engine *engine);

/* For objects that were restored: it only reads the catalog, and touches no binding. */
void refresh_indexes(Engine *engine, unsigned stale);

/* Before the changed bindings are announced. Those that changed after a change of shapes or members
 * go from the oldest, so that the order of events does not depend on which were visited for it. */
void refresh_order_changed(Engine *engine);
#endif
