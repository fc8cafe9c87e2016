/* removals.h - which of its pods an owner lets go first. */
#ifndef BERTH_ENGINE_REMOVALS_H
#define BERTH_ENGINE_REMOVALS_H
#include "engine/state.h"

/* Keeps the first `count` of these pods of the share, in the order in which they go. */
void removals_choose(const Share *share, GPtrArray *pods, int64_t count);

/* Removes the outdated pods that do not run, and others while more than `must_run` pods do. */
void removals_retire(Engine *engine, Share *share, int32_t must_run);
#endif
