/* three_way.h - what `kubectl apply` makes of an object that exists. */
#ifndef BERTH_DOCUMENT_THREE_WAY_H
#define BERTH_DOCUMENT_THREE_WAY_H
#include "util/value.h"

#define LAST_APPLIED_ANNOTATION "kubectl.kubernetes.io/last-applied-configuration"

/* Changes `live` in place: it gets all that the manifest says, and loses what only the last applied
 * manifest did. That is in its annotation, which then holds this one. A custom kind is not
 * `strategic`, so its lists are replaced whole. False, with ERROR_MALFORMED, for an item that lacks
 * the key by which its list is merged. */
bool three_way_apply(Arena *arena, Value *live, const Value *manifest, bool strategic,
                     GError **error);
#endif
