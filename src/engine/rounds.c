#include "engine/rounds.h"

#define OVER_THE_LIMIT "more than the limit of 100,000 times at one instant"

const char *rounds_fault_of_job(const Object *job)
{
    const Notes *notes = job->notes;
    const Workload *spec = job->spec;
    if (notes->run_for != 0 || spec->replicas == 0)
        return NULL;
    int64_t left = (int64_t)spec->completions - spec->succeeded;
    if (left > (int64_t)spec->replicas * MOST_ROUNDS)
        return "spec.completions: with a berth.sim/run-for of 0s, its pods would be "
               "replaced " OVER_THE_LIMIT "; give them a time, such as 1ms";
    /* However few the rounds, all these pods live at the one instant. */
    if (left * (notes->copies > 0 && notes->arrive_every == 0 ? notes->copies : 1) > MOST_PODS)
        return "spec.completions: with a berth.sim/run-for of 0s, its pods are over the limit of "
               "20 million at one instant; give them a time, such as 1ms";
    return NULL;
}

const char *rounds_fault_of_scenario(Pool *pool, const Scenario *scenario)
{
    if (scenario->retry_delay > 0 || scenario->retry_limit <= MOST_ROUNDS)
        return NULL;
    FOR_EACH (controller, scenario->controllers)
        if (controller->most_delay == 0 && (1 - controller->chances[CHECK_RETRY]) * MOST_ROUNDS < 1)
            return pool_sym_printf(pool,
                                   "spec.checkRetry: with a delay of 0s, the controller of %s "
                                   "would answer Retry " OVER_THE_LIMIT
                                   "; give either a delay, or lower the limit",
                                   controller->check);
    return NULL;
}

const char *rounds_count_stop(Engine *engine, const Binding *binding)
{
    static const char fault[] = "it was stopped and tried again " OVER_THE_LIMIT;
    if (!engine->stops)
        engine->stops = g_hash_table_new(NULL, NULL);
    int stops = GPOINTER_TO_INT(g_hash_table_lookup(engine->stops, binding)) + 1;
    g_hash_table_insert(engine->stops, (void *)binding, GINT_TO_POINTER(stops));
    if (stops <= MOST_ROUNDS)
        return NULL;
    const Object *object = binding->workload ? binding->workload : binding->record;
    problems_invalid(engine->decoder->problems, object->place, OBJECT_FORMAT ": %s",
                     OBJECT_ARGS(object), fault);
    return fault;
}
