/* common.h - fields that several of Karmada's kinds have in common. */
#ifndef BERTH_MANIFEST_KARMADA_COMMON_H
#define BERTH_MANIFEST_KARMADA_COMMON_H
#include "manifest/fields/fields.h"
#include "manifest/karmada/placement.h"

/* `ns` is the policy's: a namespaced policy selects only there. */
ResourceSelectors field_resource_selectors(Decoder *decoder, Value *spec, Sym ns);

/* Warns of each selector, in spec.resourceSelectors, that names one of these kinds. */
void warn_of_selected_settings(Decoder *decoder, const Value *spec, const char *kinds,
                               const char *why);

DispatchPause field_dispatch_pause(Decoder *decoder, Value *suspension);

const ApplicationFailover *field_application_failover(Decoder *decoder, Value *spec); /* or NULL */

/* Whether spec.failover.cluster says to remove the old copy at once. */
bool field_purges_directly(Decoder *decoder, Value *spec);

/* Warns of what, in spec.placement, does not do what it seems to or is not simulated. */
void warn_of_placement(Decoder *decoder, Value *spec, const Placement *placement);
void warn_of_preservation(Decoder *decoder, const Value *spec);

/* Whether spec.schedulerName is absent or names Karmada's own scheduler. */
bool field_is_default_scheduler(Decoder *decoder, Value *spec);
#endif
