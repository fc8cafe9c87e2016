/* strategic.h - Kubernetes' strategic merge patch, in which some lists are merged by a key. */
#ifndef BERTH_DOCUMENT_STRATEGIC_H
#define BERTH_DOCUMENT_STRATEGIC_H
#include "util/value.h"

/* The field that tells the items of this list apart; "" for a set of scalars; NULL for a list that
 * is replaced whole. The list must still be in its document, as its place decides. */
const char *strategic_merge_key(const Value *list);

/* What tells an item apart under that key, and the first item of each; the caller frees the tree.
 */
const char *strategic_identity(const Value *item, const char *key);
GTree *strategic_index(const Value *list, const char *key);

/* The target may be changed in place. NULL, with ERROR_MALFORMED, for a wrong directive. */
Value *patch_strategic(Arena *arena, Value *target, const Value *patch, GError **error);

/* The merge patch (RFC 7386) that turns one map into another; it is empty if they are equal. */
Value *patch_between(Arena *arena, const Value *before, const Value *after);
#endif
