#include "propagation/demand.h"

#include "model/placement_rules.h"
#include "propagation/pass.h"
#include "scheduler/node/packing.h"

enum { MANY_ATTEMPTS = 8 };

/* Overrides patch a manifest, so they give the same only for the copies of one. */
static const void *source_of(const Binding *binding)
{
    const Object *workload = binding->spec.workload;
    if (binding->spec.overrides.count > 0)
        return workload->parent ? workload->parent : workload;
    if (binding->is_indivisible)
        return workload->spec;
    return workload ? binding_workload(binding)->template : NULL;
}

Demand binding_demand(Engine *engine, const Binding *binding, SetFlavors flavors)
{
    /* Queues' rules can make preemption go round. Quota ends that for each job by itself. */
    bool may_go_round = binding->admission.attempt >= MANY_ATTEMPTS;
    bool has_past = may_go_round || binding_has_schedule(binding) ||
                    binding->schedule.eviction_tasks || binding_is_fresh(binding) ||
                    binding->schedule.affinity_name || binding->counts.terminating > 0 ||
                    binding->spec.resource_binding ||
                    (binding->is_indivisible && binding->progress.succeeded > 0);
    /* A fixed division breaks ties by the workload's uid. */
    bool is_special = (binding_uid(binding) && !binding_counts_room(binding)) ||
                      binding_pause(binding).clusters.count > 0;
    return (Demand){.alone = has_past || is_special ? binding : NULL,
                    .placement = binding->spec.placement,
                    .home = binding->spec.home,
                    .shape =
                        binding_shape_under(engine, binding, 0, NULL, flavors_of_set(flavors, 0)),
                    .source = source_of(binding),
                    .overrides = binding->spec.overrides.at,
                    .api = binding_workload_api(binding),
                    .replicas = binding->schedule.replicas,
                    .priority = binding_priority(binding),
                    .may_preempt = binding_may_preempt(engine, binding),
                    .has_checks = binding_annotations(binding)->checks.count > 0,
                    .is_held = binding_is_held(binding),
                    .has_several_sets = binding->set_count > 1};
}

/* Whether a pod's arrival can help it, by changing a count of room and so the choice of members:
 * - regions are ranked by their room, and the best may be one that cannot take it;
 * - it needs nodes in the members that are chosen, and an estimate or an override may have led it
 * to one that lacks them;
 * - Karmada's summaries count waiting pods, whose room can be had by preemption only once they run.
 */
static bool is_steered_by_estimates(Engine *engine, const Binding *binding)
{
    if (binding_counts_room(binding) && binding_chooses_regions(binding))
        return true;
    if (binding_counts_room(binding) &&
        (!binding_is_promised_room(engine, binding) ||
         (binding->spec.overrides.count > 0 && binding_size_varies(engine, binding))))
        return admission_applies(binding) || binding_may_preempt(engine, binding);
    return binding->spec.placement && binding->spec.placement->rules->spread.count > 0 &&
           admission_applies(binding);
}

/* A first fit, and a trial that is not a search, can come out better once a pod has taken a node.
 */
static bool is_fitted_greedily(Engine *engine, const Binding *binding)
{
    if (binding_counts_room(binding) && !binding_is_promised_room(engine, binding))
        return true;
    const Asker asker = {engine, binding, binding->admission.flavors};
    FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters) {
        Component storage[MOST_POD_SETS];
        if (cluster->node_count > 0 &&
            !packing_applies(cluster, components_of_copy(&asker, cluster, storage)))
            return true;
    }
    return false;
}

WaitsFor binding_waits_for(Engine *engine, const Binding *binding)
{
    /* One that has outgrown its member needs less as its own pods get their nodes. */
    if (is_steered_by_estimates(engine, binding) ||
        (binding->is_indivisible && binding_is_placed(binding)))
        return WAITS_FOR_PODS;
    if (binding->set_count > 1)
        return is_fitted_greedily(engine, binding) ? WAITS_FOR_PODS : WAITS_FOR_ROOM;
    const Shape *shape = binding_shape(engine, binding, 0, NULL);
    FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters)
        if (cluster->node_count > 0 &&
            !shape_only_gains_from_exits(
                binding->spec.overrides.count ? binding_shape(engine, binding, 0, cluster) : shape,
                cluster))
            return WAITS_FOR_PODS;
    return WAITS_FOR_ROOM;
}
