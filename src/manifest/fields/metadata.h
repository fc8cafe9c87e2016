/* metadata.h - what all kinds have: names, labels, owners and the berth.sim/ annotations. */
#ifndef BERTH_MANIFEST_FIELDS_METADATA_H
#define BERTH_MANIFEST_FIELDS_METADATA_H
#include "document/limits.h"
#include "manifest/fields/kind.h"
#include "manifest/lint/warnings.h"

#define CLUSTER_LABEL "berth.sim/cluster"
#define DELETION_COST "controller.kubernetes.io/pod-deletion-cost"
#define KUBELET_ANNOTATION                                                                         \
    "berth.sim/kubelet" /* on a NodePool's node: the pool's `kubelet`, as JSON */

/* `info` is NULL for an object of KIND_OTHER. */
void metadata_read(Decoder *decoder, Value *document, const KindInfo *info, Object *object);

/* The labels of a pod's or a node's template; the rest of its metadata is checked. */
Labels metadata_read_template(Decoder *decoder, Value *template, const Annotations **annotations);

/* The warning for a label, an annotation or a condition of the current object, or NULL. */
const char *key_warning(Decoder *decoder, WarningSite site, Sym key, const char *value);

/* Warns of a label of a NodePool or a Trace that what it makes will lack. */
void metadata_check_template_labels(Decoder *decoder, const Value *document);

/* The labels and annotations of a template for whole objects, of the kind that `object` has. */
void metadata_read_embedded(Decoder *decoder, Value *template, Object *object);

/* `kind` is KIND_COUNT for a template, where they have no effect. */
const Annotations *annotations_read(Decoder *decoder, Value *metadata, Kind kind);
const Annotations *annotations_share(Pool *pool, const Annotations *annotations);

/* Makes the annotations say what `notes` does; it has no copies. */
void annotations_write(Arena *arena, Value *metadata, const Annotations *annotations);
#endif
