/* pod_source.h - a pod as a manifest. */
#ifndef BERTH_MEMBER_POD_SOURCE_H
#define BERTH_MEMBER_POD_SOURCE_H
#include "state/options.h"

/* With its present gates and node, and no status. */
Value *engine_pod_source(Engine *engine, const Pod *pod, Arena *arena);

/* With its uid and its owner's, by which extenders keep track of pods. The context is the engine.
 */
Value *pod_source_with_uids(const Pod *pod, Arena *arena, void *context);
#endif
