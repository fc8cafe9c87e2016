/* removals.h - which of its pods an owner lets go first. */
#ifndef BERTH_ENGINE_REMOVALS_H
#define BERTH_ENGINE_REMOVALS_H
#include "engine/state.h"

/* Keeps the first `count` of these active pods of the share, in the order in which they go. */
void removals_choose(const Share *share, GPtrArray *pods, int64_t count);
#endif
