/* manager.h - hands news and due timers to the controllers. */
#ifndef BERTH_CONTROLLERS_MANAGER_H
#define BERTH_CONTROLLERS_MANAGER_H
#include "controllers/controller.h"

void controllers_init(ControllersPart *part);
void controllers_clear(ControllersPart *part);

/* Each of these is as in a Controller. */
void controllers_object_changed(Engine *engine, Entry *entry, const Object *old,
                                const Object *next);
void controllers_binding_ended(Engine *engine, const Binding *binding);
void controllers_binding_settled(Engine *engine, const Binding *binding);
void controllers_fleet_changed(Engine *engine);
void controllers_review_all(Engine *engine); /* in an engine that was restored */

void controllers_fire(Engine *engine, HeapKey *timer, Commands *commands);
#endif
