/* refresh.h - bringing up to date all that is derived from members, classes, policies and queues.
 */
#ifndef BERTH_INTAKE_REFRESH_H
#define BERTH_INTAKE_REFRESH_H
#include "state/options.h"

unsigned stale_after_change_of(const Object *object); /* Stale bits */

void refresh(Engine *engine);

/* Its first half, which only reads the catalog and touches no binding. */
void refresh_indexes(Engine *engine, unsigned stale);
#endif
