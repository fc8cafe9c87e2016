/* shapes.h - what the pods of each pod set are like in each member, after its overrides, its
 * admission plugins and the flavors. Shapes have no gates unless that is said. */
#ifndef BERTH_TEMPLATES_SHAPES_H
#define BERTH_TEMPLATES_SHAPES_H
#include "manifest/kubernetes/admit.h"
#include "state/state.h"

/* Whether the member takes the workload as the control plane has it. */
static inline bool binding_is_plain_in(const Binding *binding, const Cluster *cluster)
{
    return binding->spec.overrides.count == 0 && cluster_admits_plainly(cluster);
}

/* With a NULL cluster, it is the control plane's. */
const Shape *binding_find_shape(Engine *engine, const Binding *binding, unsigned set,
                                const Cluster *cluster, Labels flavors);

/* The same, with no call in the usual case: every pass asks this of every member. */
static inline const Shape *binding_shape_under(Engine *engine, const Binding *binding, unsigned set,
                                               const Cluster *cluster, Labels flavors)
{
    const SetShapes *shapes = &binding->sets[set].shapes;
    if (shapes->plain && shapes->flavors.at == flavors.at &&
        (!cluster || binding_is_plain_in(binding, cluster)))
        return shapes->plain;
    return binding_find_shape(engine, binding, set, cluster, flavors);
}

/* Under the flavors that it has. */
static inline const Shape *binding_shape(Engine *engine, const Binding *binding, unsigned set,
                                         const Cluster *cluster)
{
    return binding_shape_under(engine, binding, set, cluster, binding_flavors(binding, set));
}

/* No flavor changes a request, so any that is at hand will do. */
static inline Amounts binding_request(Engine *engine, const Binding *binding, unsigned set,
                                      const Cluster *cluster)
{
    return binding_shape_under(engine, binding, set, cluster, binding->sets[set].shapes.flavors)
        ->request;
}

/* Those that the set's pods name, and that this request for some of them lacks. */
Syms binding_resources_without_amount(Engine *engine, const Binding *binding, unsigned set,
                                      Amounts request);

int32_t binding_find_count(Engine *engine, const Binding *binding, unsigned set,
                           const Assignment *assignment);

/* How many pods of the set the assignment comes to, after overrides. */
static inline int32_t binding_count(Engine *engine, const Binding *binding, unsigned set,
                                    const Assignment *assignment)
{
    if (binding->spec.overrides.count == 0 && !binding->is_indivisible)
        return assignment->replicas;
    return binding_find_count(engine, binding, set, assignment);
}

Sym binding_find_override_failure(Engine *engine, const Binding *binding, const Cluster *cluster);

/* Why the member's copy cannot be made, or NULL. It is sent nothing then, and keeps what it has. */
static inline Sym binding_override_failure(Engine *engine, const Binding *binding,
                                           const Cluster *cluster)
{
    return binding->spec.overrides.count > 0
               ? binding_find_override_failure(engine, binding, cluster)
               : NULL;
}

const Work *binding_work_without_copy(Engine *engine, const Binding *binding); /* or NULL */

/* Whether some member that it could go to changes the count or the request of a set. */
bool binding_size_varies(Engine *engine, const Binding *binding);

void binding_forget_shapes(Binding *binding); /* something that they depend on has changed */
void binding_forget_shapes_in(Binding *binding, ClusterList clusters); /* those have */

/* Of the template that the member has, which may be an earlier one. */
static inline const Shape *work_shape(Engine *engine, const Work *work, unsigned set)
{
    const Shape *earlier = work->sets[set].spec.earlier;
    return earlier ? earlier : binding_shape(engine, work->binding, set, work->cluster);
}

/* Of the earlier template if that is asked for and kept, and else of the present one. */
static inline Amounts work_request(Engine *engine, const Work *work, unsigned set, bool of_earlier)
{
    const Shape *earlier = of_earlier ? work->sets[set].spec.earlier : NULL;
    return earlier ? earlier->request : binding_request(engine, work->binding, set, work->cluster);
}

/* Of the present template. NULL, with a note, if the member's API server would not make the pod. */
const Shape *work_admit_pod(Engine *engine, const Work *work, unsigned set);
bool part_suits_template(Engine *engine, const Binding *binding, const QuotaJob *part);
/* As work_admit_pod() for a group of a LeaderWorkerSet, under its own flavors and with its gates.
 * NULL also if the group was admitted for other pods than its template now makes. */
const Shape *work_group_shape(Engine *engine, const Work *work, unsigned set, int64_t group);
bool work_pods_are_forbidden(Engine *engine, const Work *work); /* likewise, with no note */

/* With the gates that the binding has left, if the member knows gates. */
const Shape *work_gated_shape(Engine *engine, const Work *work, const Shape *shape);

/* `dropped` has Feature bits. */
void shapes_warn_of_dropped(Engine *engine, const Object *workload, const Cluster *cluster,
                            uint32_t dropped);

/* Of a Pod object that a work has adopted; with its gates. */
const Shape *shapes_of_pod_object(Engine *engine, const Work *work, unsigned set,
                                  const Object *object);

/* What a new pod of the workload would ask for in the member. It uses no cache of a binding, so it
 * is right in the middle of a change too. */
Amounts shapes_request_of(Engine *engine, const Object *workload, unsigned set,
                          const Cluster *cluster);

/* Admits a Pod as it is written, against these limit ranges. */
Admitted shapes_try(Engine *engine, const Object *pod, ObjectList limit_ranges);

Labels labels_with_job_name(Pool *pool, Labels labels, Sym job);
void shapes_label_jobs(Engine *engine);  /* from now on, as some selector wants to see the names */
void shapes_forget_last(Engine *engine); /* classes or limit ranges have changed */

/* The label in which a pod of such an owner has the hash of its template. */
static inline Sym shapes_hash_label(Kind owner)
{
    return owner == KIND_DEPLOYMENT || owner == KIND_WORKLOAD ? SYM_TEMPLATE_HASH
                                                              : SYM_REVISION_HASH;
}
#endif
