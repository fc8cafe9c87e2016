/* patch.h - changing documents. The target may be changed in place; the patch is copied from. */
#ifndef BERTH_DOCUMENT_PATCH_H
#define BERTH_DOCUMENT_PATCH_H
#include "util/value.h"

Value *patch_merge(Arena *arena, Value *target, const Value *patch); /* RFC 7386 */
/* RFC 6902. NULL, with ERROR_INVALID or ERROR_MALFORMED, if an operation fails. */
Value *patch_json(Arena *arena, Value *target, const Value *operations, GError **error);
#endif
