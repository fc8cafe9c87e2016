/* source.h - keeping an object's manifest, for object_source() to give back. */
#ifndef BERTH_MANIFEST_SOURCE_H
#define BERTH_MANIFEST_SOURCE_H
#include "manifest/decoder.h"

/* The document as JSON, in the pool. Call it once the object is decoded. */
const char *source_keep(Decoder *decoder, const Value *document, const Object *object);
#endif
