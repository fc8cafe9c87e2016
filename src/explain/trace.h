/* trace.h - keeping the attempt on the one pod or binding that `explain` was asked about. */
#ifndef BERTH_ENGINE_TRACE_H
#define BERTH_ENGINE_TRACE_H
#include "state/state.h"

/* What is traced must take its own turns, and not wait behind others that are like it. */
bool trace_wants_pod(const Engine *engine, const Pod *pod);
bool trace_wants_binding(const Engine *engine, const Binding *binding);

/* Call these just before the attempt, and the last once the binding has made a reservation. */
void trace_pod_attempt(Engine *engine, const Pod *pod);
void trace_binding_attempt(Engine *engine, Binding *binding);
void trace_binding_outcome(Engine *engine, Binding *binding);

/* What the node of a pinned pod has just decided. */
void trace_pod_admission(Engine *engine, const Pod *pod, const char *refusal,
                         const GPtrArray *victims);
#endif
