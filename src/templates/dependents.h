/* dependents.h - the bindings that an object bears on, found without asking all. Most runs change
 * no such object once they have bindings, so the bindings are filed when one first does. */
#ifndef BERTH_TEMPLATES_DEPENDENTS_H
#define BERTH_TEMPLATES_DEPENDENTS_H
#include "state/state.h"

void dependents_file(Engine *engine, const Binding *binding); /* it has a new spec, or is deleted */
void dependents_note_flavors(Engine *engine, const Binding *binding, Labels flavors);

/* Appends bindings that are not deleted, some more than once. Among them are all:
 * - that a policy selects, and whose own policy has it among its dependentOverrides;
 * - whose pods or priority a class or a LimitRange may change;
 * - that have a ResourceFlavor, or a shape that was worked out under it;
 * - that name a LocalQueue or an AdmissionCheck. */
void dependents_gather(Engine *engine, const Object *object, GPtrArray *found);

static inline bool kind_shapes_pods(Kind kind)
{
    return kind == KIND_PRIORITY_CLASS || kind == KIND_WORKLOAD_PRIORITY_CLASS ||
           kind == KIND_RUNTIME_CLASS || kind == KIND_LIMIT_RANGE || kind == KIND_RESOURCE_FLAVOR;
}

bool binding_is_shaped_by(const Binding *binding, const Object *object); /* of such a kind */
#endif
