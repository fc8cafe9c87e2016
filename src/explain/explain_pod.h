/* explain_pod.h - a pod's attempt, node by node. */
#ifndef BERTH_EXPLAIN_EXPLAIN_POD_H
#define BERTH_EXPLAIN_EXPLAIN_POD_H
#include "explain/explain.h"

/* What its member's scheduler would do with a pod that has no node. */
const PodExplanation *explain_pod_attempt(Engine *engine, const Pod *pod, Arena *arena);

/* What the node of a pinned pod does with it: refuses it, evicts for it, or else takes it. */
const PodExplanation *explain_pod_admission(const Engine *engine, const Pod *pod,
                                            const char *refusal, const GPtrArray *victims,
                                            Arena *arena);
#endif
