#include "explain/trace.h"

#include "explain/explain_binding.h"
#include "explain/explain_pod.h"

#include <string.h>

void engine_trace(Engine *engine, bool of_pod, const char *name, const char *cluster, bool first)
{
    arena_free(engine->trace.arena);
    engine->trace = (Trace){.name = pool_sym(engine->pool, name),
                            .cluster = pool_sym(engine->pool, cluster),
                            .of_pod = of_pod,
                            .first = first,
                            .arena = arena_new()};
}

static bool looks_at(const Trace *trace, const Cluster *cluster)
{
    return !trace->cluster || !cluster || trace->cluster == cluster->name;
}

bool trace_wants_pod(const Engine *engine, const Pod *pod)
{
    const Trace *trace = &engine->trace;
    return trace->of_pod && looks_at(trace, pod->work->cluster) &&
           strcmp(pod_name(pod).text, trace->name) == 0;
}

bool trace_wants_binding(const Engine *engine, const Binding *binding)
{
    const Trace *trace = &engine->trace;
    return trace->name == binding->name && !trace->of_pod && looks_at(trace, binding->home);
}

/* False if the attempt that is kept must stay. */
static bool start_over(Trace *trace)
{
    trace->is_open = !(trace->first && trace->explanation);
    if (trace->is_open)
        arena_reset(trace->arena);
    return trace->is_open;
}

void trace_pod_attempt(Engine *engine, const Pod *pod)
{
    Trace *trace = &engine->trace;
    if (trace_wants_pod(engine, pod) && start_over(trace))
        trace->explanation = explain_pod_attempt(engine, pod, trace->arena);
}

void trace_pod_admission(Engine *engine, const Pod *pod, const char *refusal,
                         const GPtrArray *victims)
{
    Trace *trace = &engine->trace;
    if (trace_wants_pod(engine, pod) && start_over(trace))
        trace->explanation = explain_pod_admission(engine, pod, refusal, victims, trace->arena);
}

void trace_binding_attempt(Engine *engine, Binding *binding)
{
    Trace *trace = &engine->trace;
    if (trace_wants_binding(engine, binding) && start_over(trace))
        trace->explanation = explain_binding_attempt(engine, binding, trace->arena);
}

void trace_binding_outcome(Engine *engine, Binding *binding)
{
    Trace *trace = &engine->trace;
    if (trace_wants_binding(engine, binding) && trace->is_open)
        trace->explanation = explain_binding_plan(binding, trace->explanation, trace->arena);
}
