/* update.h - what the API server keeps, recomputes or refuses when an object changes. */
#ifndef BERTH_MANIFEST_KUBERNETES_UPDATE_H
#define BERTH_MANIFEST_KUBERNETES_UPDATE_H
#include "model/object.h"
#include "util/value.h"

/* Carries into `source`, the next version of `old`, what a real cluster would recompute or keep: a
 * Node's allocatable follows a change of its capacity, and a Job keeps the completions that it got
 * by default. */
void object_follow_change(Arena *arena, const Object *old, Value *source);

/* Makes the source of a Node or Cluster say that it is ready. False if it did already. */
bool source_end_outage(Arena *arena, Value *source);

/* Why `next` may not replace `old`, as "field.path: what is wrong"; NULL if it may. */
const char *object_update_refusal(Pool *pool, const Object *old, const Object *next);
#endif
