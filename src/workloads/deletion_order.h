/* removals.h - which of its pods an owner lets go first. */
#ifndef BERTH_ENGINE_REMOVALS_H
#define BERTH_ENGINE_REMOVALS_H
#include "state/state.h"

/* Keeps the first `count` of these pods of the work, in the order in which they go. */
void pods_to_delete(const Work *work, GPtrArray *pods, int64_t count);

/* Removes the outdated pods that do not run, and others while more than `must_run` pods do. */
void delete_outdated_pods(Engine *engine, Work *work, int32_t must_run);
#endif
