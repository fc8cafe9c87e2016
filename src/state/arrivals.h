/* arrivals.h - the objects that are yet to arrive. They are in no catalog until their time. */
#ifndef BERTH_ENGINE_ARRIVALS_H
#define BERTH_ENGINE_ARRIVALS_H
#include "state/state.h"

void arrivals_add(Engine *engine, Entry *entry);
void arrivals_remove(Engine *engine, Entry *entry);

/* The entries of this kind and name, in any member; there may be several versions in each. */
GPtrArray *arrivals_named(Engine *engine, const Target *target);
#endif
