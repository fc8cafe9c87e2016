/* other_kinds.h - the kinds that berth does not read: harmless, not simulated, or a slip. */
#ifndef BERTH_MANIFEST_LINT_OTHER_KINDS_H
#define BERTH_MANIFEST_LINT_OTHER_KINDS_H
#include "manifest/decoder.h"
#include "model/karmada.h"

#define VOLUME_CLAIMS_WARNING                                                                      \
    "volume claims are not simulated: pods are placed wherever their volumes may be"

/* Reports what a user should know of an object for which kind_find() found nothing. */
void other_kind_review(Decoder *decoder, Value *document, const Object *object);

/* Likewise for the settings of another program, which the `entry` of a ConfigMap holds as text. */
void other_kind_review_settings(Decoder *decoder, const Value *entry, const Value *document);

/* Warns if `map` selects a kind of Kubernetes by an apiVersion that does not go with it. */
void other_kind_check_reference(Decoder *decoder, const Value *map, ApiKind api);

/* An error that names the apiVersion to use for a kind that berth reads. */
void other_kind_refuse_version(Decoder *decoder, Value *document, const char *kind_name);
#endif
