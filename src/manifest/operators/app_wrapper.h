/* app_wrapper.h - AppWrapper: the pods of all that it wraps, charged as its `podSets` declare. */
#ifndef BERTH_MANIFEST_OPERATORS_APP_WRAPPER_H
#define BERTH_MANIFEST_OPERATORS_APP_WRAPPER_H
#include "model/object.h"

/* The spec for one of an object's copies. Only an AppWrapper's differs from the original's, as
 * Kueue names its pod sets after it. */
const void *copy_with_own_set_names(Pool *pool, const Object *copy);
#endif
