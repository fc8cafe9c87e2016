/* source.h - keeping an object's manifest, for object_source() to give back. */
#ifndef BERTH_MANIFEST_KUBERNETES_SOURCE_H
#define BERTH_MANIFEST_KUBERNETES_SOURCE_H
#include "manifest/fields/context.h"

/* The document as JSON, in the pool. Call it once the object is decoded. */
const char *source_keep(Decoder *decoder, const Value *document, const Object *object);

/* The manifest of an object, with its name and namespace filled in. Decoding it, with the decoder's
 * `cluster` set to the object's, gives an equal object; that of a copy has no `copies` and its own
 * `arrive-at`. Without keeps_everything, an object from a dump keeps only the fields berth reads.
 */
Value *object_source(Arena *arena, const Object *object);
#endif
