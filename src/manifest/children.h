/* children.h - the bounds on what one object may stand for. */
#ifndef BERTH_MANIFEST_CHILDREN_H
#define BERTH_MANIFEST_CHILDREN_H
#include "manifest/fields/kind.h"

/* Refuses more pods or nodes than the limits allow, and names that a number would make invalid. */
void children_check(Decoder *decoder, Value *document, const KindInfo *info, const Object *object);
#endif
