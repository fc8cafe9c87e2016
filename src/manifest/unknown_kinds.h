/* unknown_kinds.h - an object that has no decoder may be harmless, not simulated, or a typo. */
#ifndef BERTH_MANIFEST_UNKNOWN_KINDS_H
#define BERTH_MANIFEST_UNKNOWN_KINDS_H
#include "manifest/fields/kind.h"

void unknown_kind_report(Decoder *decoder, Value *document, const Object *object);

/* The error names the apiVersion to use instead. */
void unknown_version_report(Decoder *decoder, Value *document, const KindInfo *info);
#endif
