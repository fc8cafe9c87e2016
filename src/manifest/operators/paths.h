/* paths.h - fields that are named by keys joined by dots. Whatever lies on the way must be a map.
 */
#ifndef BERTH_MANIFEST_OPERATORS_PATHS_H
#define BERTH_MANIFEST_OPERATORS_PATHS_H
#include "manifest/fields/fields.h"

/* NULL if the field is absent, or the path is NULL. Hand the result to a field_ function, with a
 * NULL key. */
Value *path_get(Decoder *decoder, Value *root, const char *path);
Value *path_require(Decoder *decoder, Value *root,
                    const char *path); /* NULL after an error; `root` is given */

int64_t path_count(Decoder *decoder, Value *root, const char *path, int64_t fallback);

/* Where a key of the path is absent, and a field that nothing has read is spelt much like it. */
void path_warn_of_near_miss(Decoder *decoder, const Value *root, const char *path);
#endif
