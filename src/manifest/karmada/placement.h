/* placement.h - Karmada's placements, from a document's fields and to and from their own text. */
#ifndef BERTH_MANIFEST_KARMADA_PLACEMENT_H
#define BERTH_MANIFEST_KARMADA_PLACEMENT_H
#include "manifest/fields/context.h"
#include "model/placement_rules.h"

/* Karmada's webhook defaults and validates a policy's placement, and not a binding's own. */
typedef enum { PLACEMENT_OF_POLICY, PLACEMENT_OF_BINDING } PlacementOrigin;

/* Never NULL: an absent placement duplicates to every cluster. */
const Placement *field_placement(Decoder *decoder, Value *map, const char *key,
                                 PlacementOrigin origin);

/* NULL if it is absent. */
const ClusterAffinity *field_cluster_affinity(Decoder *decoder, Value *map, const char *key,
                                              PlacementOrigin origin);

/* Without the rules that Kubernetes has for a pod's, which Karmada does not apply. */
Tolerations field_lax_tolerations(Decoder *decoder, Value *map, const char *key);

/* From a Placement's `json`, or an applied-placement annotation. NULL if the text is damaged, which
 * is not reported. */
const Placement *placement_read(Decoder *decoder, const char *json);

/* What belongs in its `json`. */
Sym placement_text(Pool *pool, const Placement *placement);
#endif
