/* other_kinds.h - the kinds that berth does not read: harmless, not simulated, or a slip. */
#ifndef BERTH_MANIFEST_OTHER_KINDS_H
#define BERTH_MANIFEST_OTHER_KINDS_H
#include "manifest/decoder.h"

#define VOLUME_CLAIMS_WARNING                                                                      \
    "volume claims are not simulated: pods are placed wherever their volumes may be"
#define RESOURCE_CLAIMS_WARNING                                                                    \
    "resource claims are not simulated: pods are placed without their devices"

/* Reports what a user should know of an object for which kind_find() found nothing. */
void other_kind_review(Decoder *decoder, Value *document, const Object *object);

/* An error that names the apiVersion to use for a kind that berth reads. */
void other_kind_refuse_version(Decoder *decoder, Value *document, const char *kind_name);
#endif
