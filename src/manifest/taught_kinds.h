/* taught_kinds.h - what may be defined, and the decoder of each kind that has been taught. */
#ifndef BERTH_MANIFEST_TAUGHT_KINDS_H
#define BERTH_MANIFEST_TAUGHT_KINDS_H
#include "manifest/fields/kind.h"

/* For a WorkloadKind or a runtime whose own fields are valid. */
void definition_check(Decoder *decoder, const Value *document, Object *definition);
#endif
