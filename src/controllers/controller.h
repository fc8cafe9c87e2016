/* controller.h - a controller of the control plane: it watches objects of one kind, and acts by
 * commands alone. Whatever it must remember goes into objects, so that it is saved with them. */
#ifndef BERTH_CONTROLLERS_CONTROLLER_H
#define BERTH_CONTROLLERS_CONTROLLER_H
#include "state/catalog.h"

typedef struct {

    Kind watches;
    /* When it next has something to do for the object, or NEVER. It is asked whenever the object
     * changes, or the workload's binding ends. `binding` is NULL for what is not a workload. */
    Time (*next_time)(const Engine *engine, const Object *object, const Binding *binding);
    /* At that time: appends each Command that is to be carried out. They must change the object, as
     * it is not asked again before that. */
    void (*reconcile)(Engine *engine, const Entry *entry, GArray *commands);
} Controller;
#endif
