/* pod_source.h - a pod as a manifest; see also engine_pod_source(). */
#ifndef BERTH_ENGINE_POD_SOURCE_H
#define BERTH_ENGINE_POD_SOURCE_H
#include "state/state.h"

/* With its uid and its owner's, by which extenders keep their books. The context is the engine. */
Value *pod_source_with_uids(const Pod *pod, Arena *arena, void *context);
#endif
