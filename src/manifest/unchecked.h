/* unchecked.h - what a database of format 1 may hold though it is invalid, as the first release
 * stored it without reading it. Such a database must still open. */
#ifndef BERTH_MANIFEST_UNCHECKED_H
#define BERTH_MANIFEST_UNCHECKED_H
#include "model/object.h"
#include "util/value.h"

bool kind_was_unchecked(Kind kind);

/* A copy of the document without the fields that were unchecked, or NULL if it has none. */
Value *without_unchecked_fields(Arena *arena, const Value *document);
#endif
