/* arrivals.h - the objects that are yet to arrive. They are in no catalog until their time. */
#ifndef BERTH_STATE_ARRIVALS_H
#define BERTH_STATE_ARRIVALS_H
#include "state/catalog.h"

void arrivals_add(Engine *engine, Entry *entry);
void arrivals_remove(Engine *engine, Entry *entry);

/* The entries of this kind and name, in any member; there may be several versions in each. */
GPtrArray *arrivals_named(Engine *engine, const Target *target);
#endif
