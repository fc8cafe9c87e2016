/* tracing.h - which pod or binding `explain` was asked about. What is traced takes its own turns,
 * and does not wait behind others that are like it. */
#ifndef BERTH_STATE_TRACING_H
#define BERTH_STATE_TRACING_H
#include "state/state.h"

#include <string.h>

static inline bool trace_looks_at(const Tracing *trace, const Cluster *cluster)
{
    return !trace->cluster || !cluster || trace->cluster == cluster->name;
}

static inline bool trace_wants_pod(const Engine *engine, const Pod *pod)
{
    const Tracing *trace = &engine->trace;
    return G_UNLIKELY(trace->of_pod) && trace_looks_at(trace, pod->work->cluster) &&
           strcmp(pod_name(pod).text, trace->name) == 0;
}

static inline bool trace_wants_binding(const Engine *engine, const Binding *binding)
{
    const Tracing *trace = &engine->trace;
    return trace->name == binding->name && !trace->of_pod &&
           trace_looks_at(trace, binding->spec.home);
}
#endif
