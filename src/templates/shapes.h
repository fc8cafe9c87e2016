/* shapes.h - what a binding's pods are like in each member, and how important they are. */
#ifndef BERTH_ENGINE_SHAPES_H
#define BERTH_ENGINE_SHAPES_H
#include "manifest/kubernetes/admit.h"
#include "state/state.h"

const PriorityClass *shapes_system_class(Sym name); /* one of the two built in, or NULL */
PriorityClass shapes_rank(const Engine *engine, const Binding *binding);
void shapes_warn_of_policy_class(Engine *engine, const Object *policy /* or NULL */);

/* Whether the member takes a workload as the control plane has it. */
static inline bool shapes_are_plain_in(const Engine *engine, const Cluster *cluster)
{
    return engine->overrides.all->len == 0 && !cluster->has_own_admission &&
           cluster->spec->features_off == 0;
}

/* Neither of these has gates. */
const Shape *binding_shape(Engine *engine, Binding *binding);
const Shape *binding_find_shape_in(Engine *engine, Binding *binding, Cluster *cluster);
void binding_forget_shapes(Binding *binding);

/* The same, with no call in the usual case: every pass asks this of every member. */
static inline const Shape *binding_shape_in(Engine *engine, Binding *binding, Cluster *cluster)
{
    if (binding->shape && shapes_are_plain_in(engine, cluster))
        return binding->shape;
    return binding_find_shape_in(engine, binding, cluster);
}

/* With the gates that are left. NULL, with a note, if the API server would not make the pod. */
const Shape *work_next_shape(Engine *engine, Work *work);
bool work_pods_are_forbidden(Engine *engine, const Work *work); /* likewise, with no note */
const Shape *work_gated_shape(Engine *engine, const Work *work, const Shape *shape);

/* `dropped` has Feature bits. */
void shapes_warn_of_dropped(Engine *engine, const Object *workload, const Cluster *cluster,
                            uint32_t dropped);

/* Of a Pod object that a work has adopted. */
const Shape *shapes_of_pod_object(Engine *engine, const Work *work, const Object *object);

/* What a new pod of the workload would ask for in the member. It uses no cache of a binding, so it
 * is right in the middle of a change too. */
Amounts shapes_request_of(Engine *engine, const Object *workload, const Cluster *cluster);

/* Admits a workload's template as it is written, against these limit ranges. */
Admitted shapes_try(Engine *engine, const Object *workload, ObjectList limit_ranges);

/* Puts each Job's name on its pods, once some selector has come to want it. */
void shapes_label_jobs(Engine *engine);

/* The label in which a pod of such an owner has the hash of its template. */
static inline Sym shapes_hash_label(Kind owner)
{
    return owner == KIND_DEPLOYMENT ? SYM_TEMPLATE_HASH : SYM_REVISION_HASH;
}
#endif
