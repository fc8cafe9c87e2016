/* refresh_bindings.h - bindings follow the members, classes, policies and queues that have changed.
 */
#ifndef BERTH_INTAKE_REFRESH_BINDINGS_H
#define BERTH_INTAKE_REFRESH_BINDINGS_H
#include "state/state.h"

void refresh_bindings(Engine *engine, ObjectChanges changes, unsigned stale /* Stale bits */);
#endif
