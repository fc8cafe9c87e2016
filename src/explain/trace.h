/* trace.h - keeping the attempt on the one pod or binding that `explain` was asked about. These are
 * Handlers, and are called only for what is traced. */
#ifndef BERTH_EXPLAIN_TRACE_H
#define BERTH_EXPLAIN_TRACE_H
#include "state/options.h"

void trace_pod_attempt(Engine *engine, const Pod *pod);
void trace_pod_admission(Engine *engine, const Pod *pod, const char *refusal,
                         const GPtrArray *victims);
void trace_binding_attempt(Engine *engine, const Binding *binding, SetFlavors flavors);
void trace_binding_outcome(Engine *engine, const Binding *binding);
#endif
