#include "explain/trace.h"

#include "explain/explain_binding.h"
#include "explain/explain_pod.h"

#include <string.h>

void engine_trace(Engine *engine, bool of_pod, const char *name, const char *cluster, bool first)
{
    arena_free(engine->trace.arena);
    engine->trace = (Tracing){.name = pool_sym(engine->pool, name),
                              .cluster = pool_sym(engine->pool, cluster),
                              .of_pod = of_pod,
                              .first = first,
                              .arena = arena_new()};
}

/* False if the attempt that is kept must stay. */
static bool start_over(Tracing *trace)
{
    trace->is_open = !(trace->first && trace->explanation);
    if (trace->is_open)
        arena_reset(trace->arena);
    return trace->is_open;
}

void trace_pod_attempt(Engine *engine, const Pod *pod)
{
    Tracing *trace = &engine->trace;
    if (start_over(trace))
        trace->explanation = explain_pod_attempt(engine, pod, trace->arena);
}

void trace_pod_admission(Engine *engine, const Pod *pod, const char *refusal,
                         const GPtrArray *victims)
{
    Tracing *trace = &engine->trace;
    if (start_over(trace))
        trace->explanation = explain_pod_admission(engine, pod, refusal, victims, trace->arena);
}

void trace_binding_attempt(Engine *engine, const Binding *binding, SetFlavors flavors)
{
    Tracing *trace = &engine->trace;
    if (start_over(trace))
        trace->explanation =
            explain_binding_attempt(&(Asker){engine, binding, flavors}, trace->arena);
}

void trace_binding_outcome(Engine *engine, const Binding *binding)
{
    Tracing *trace = &engine->trace;
    if (trace->is_open)
        trace->explanation = explain_binding_plan(binding, trace->explanation, trace->arena);
}
