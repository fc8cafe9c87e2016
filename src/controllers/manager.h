/* manager.h - the controllers in their order, and a timer for each object that one of them awaits.
 */
#ifndef BERTH_CONTROLLERS_MANAGER_H
#define BERTH_CONTROLLERS_MANAGER_H
#include "state/catalog.h"

void controllers_object_changed(Engine *engine, const Object *old, const Entry *next); /* or NULL */
void controllers_binding_ended(Engine *engine, const Binding *binding);
void controllers_review_all(Engine *engine); /* in an engine that was restored */

/* The commands of the controllers whose time has come. */
GArray *controllers_fire(Engine *engine, HeapKey *timer);
#endif
