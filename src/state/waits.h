/* waits.h - how long bindings waited for their first start, those that are gone included. */
#ifndef BERTH_STATE_WAITS_H
#define BERTH_STATE_WAITS_H
#include "state/options.h"

typedef struct {
    Time length;
    int64_t bindings;
} WaitCount;

GHashTable *past_waits_new(void);                      /* a set of WaitCount, by length */
WaitCount *past_waits_of(Engine *engine, Time length); /* made if there is none */
void past_waits_add(Engine *engine, const Binding *deleted);

typedef struct {
    Time p50, p95, max; /* by nearest rank; 0 if nothing has started */
    double mean;
} Waits;

Waits engine_waits(const Engine *engine); /* of all that have one, deleted or not */
#endif
