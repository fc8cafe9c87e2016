/* refresh.h - bringing up to date all that is derived from members, classes, policies and queues.
 */
#ifndef BERTH_INTAKE_REFRESH_H
#define BERTH_INTAKE_REFRESH_H
#include "state/options.h"

void refresh(Engine *engine);

/* For objects that were restored: it only reads the catalog, and touches no binding. */
void refresh_indexes(Engine *engine);

/* Before the changed bindings are announced. Those that changed after a change of shapes or members
 * go from the oldest, so that the order of events does not depend on which were visited for it. */
void refresh_order_changed(Engine *engine);
#endif
