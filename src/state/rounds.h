/* rounds.h - the limit on how often a workload may go round at one instant, where no clock and no
 * `until` could end it. */
#ifndef BERTH_STATE_ROUNDS_H
#define BERTH_STATE_ROUNDS_H
#include "state/state.h"

/* These give NULL, or "field.path: what is wrong". They are no part of decoding, because a database
 * must open whatever it holds. */
const char *rounds_fault_of_job(const Object *job);
const char *rounds_fault_of_scenario(Pool *pool, const Scenario *scenario);

/* These are for what no one object shows beforehand. Past a limit they report the input as invalid,
 * and return why the binding must end. */
const char *rounds_count_stop(Engine *engine, const Binding *binding);
const char *rounds_check_job(Engine *engine, const Binding *binding);

static inline void rounds_forget(Engine *engine)
{
    g_clear_pointer(&engine->stops, g_hash_table_unref);
    engine->instant_pods = 0;
}
#endif
