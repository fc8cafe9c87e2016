#include "state/rounds.h"

#include "document/limits.h"

const char *rounds_fault_of_job(const Object *job)
{
    const Annotations *annotations = job->annotations;
    const WorkloadSpec *spec = job->spec;
    if (annotations->run_for != 0 || spec->replicas == 0)
        return NULL;
    int64_t left = (int64_t)spec->completions - spec->succeeded;
    if (left > (int64_t)spec->replicas * MOST_ROUNDS)
        return "spec.completions: with a berth.sim/run-for of 0s, its pods would be "
               "replaced " ROUNDS_LIMIT_MESSAGE "; give them a time, such as 1ms";
    /* However few the rounds, all these pods live at the one instant. */
    if (left *
            (annotations->copies > 0 && annotations->arrive_every == 0 ? annotations->copies : 1) >
        MOST_PODS)
        return "spec.completions: with a berth.sim/run-for of 0s, its pods "
               "are " INSTANT_PODS_LIMIT_MESSAGE "; give them a time, such as 1ms";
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
                                   "would answer Retry " ROUNDS_LIMIT_MESSAGE
                                   "; give either a delay, or lower the limit",
                                   controller->check);
    return NULL;
}

static const char *report(Engine *engine, const Binding *binding, const char *fault)
{
    const Object *object = binding_object(binding);
    problems_invalid(engine->decoder->problems, object->place, OBJECT_FORMAT ": %s",
                     OBJECT_ARGS(object), fault);
    return fault;
}

const char *rounds_count_stop(Engine *engine, const Binding *binding)
{
    if (!engine->stops)
        engine->stops = g_hash_table_new(NULL, NULL);
    int stops = GPOINTER_TO_INT(g_hash_table_lookup(engine->stops, binding)) + 1;
    g_hash_table_insert(engine->stops, (void *)binding, GINT_TO_POINTER(stops));
    if (stops <= MOST_ROUNDS)
        return NULL;
    return report(engine, binding, "it was stopped and tried again " ROUNDS_LIMIT_MESSAGE);
}

const char *rounds_check_job(Engine *engine, const Binding *binding)
{
    if (binding->spec.workload->annotations->run_for != 0)
        return NULL;
    /* Validation refuses a Job with a fault of its own, but a database may hold one. */
    const char *fault = rounds_fault_of_job(binding->spec.workload);
    if (!fault && engine->instant_pods > MOST_PODS)
        fault = "the pods with a berth.sim/run-for of 0s, its own and others, "
                "are " INSTANT_PODS_LIMIT_MESSAGE;
    return fault ? report(engine, binding, fault) : NULL;
}
