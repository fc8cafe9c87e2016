/* propagation_policy.c - PropagationPolicy and ClusterPropagationPolicy. */
#include "manifest/fields/kind.h"
#include "manifest/karmada/common.h"

static ResourceSelectors read_selectors(Decoder *decoder, Value *spec, Sym ns)
{
    Value *list = field_require(decoder, spec, "resourceSelectors")
                      ? field_any(spec, "resourceSelectors")
                      : NULL;
    if (value_is(list, VALUE_LIST) && list->length == 0)
        field_error(decoder, spec, "resourceSelectors", "should have at least 1 items");
    return field_resource_selectors(decoder, spec, ns);
}

static DispatchPause read_suspension(Decoder *decoder, Value *spec)
{
    Value *suspension = field_map(decoder, spec, "suspension");
    DispatchPause pause = field_dispatch_pause(decoder, suspension);
    if (pause.all && pause.clusters.count)
        field_error(
            decoder, spec, "suspension",
            "suspension dispatching cannot co-exist with dispatchingOnClusters.clusterNames");
    if (field_any(suspension, "scheduling"))
        field_warn(decoder, NULL, suspension, "scheduling",
                   "a policy cannot suspend scheduling, so this is ignored; the annotation "
                   "berth.sim/suspend on a workload does");
    fields_known(decoder, suspension, "dispatching dispatchingOnClusters");
    return pause;
}

static Sym read_priority_class(Decoder *decoder, Value *spec)
{
    Value *priority = field_map(decoder, spec, "schedulePriority");
    if (!priority)
        return NULL;
    field_choice(decoder, priority, "priorityClassSource", "KubePriorityClass", 0);
    Sym name = field_required_sym(decoder, priority, "priorityClassName");
    fields_known(decoder, priority, "priorityClassSource priorityClassName");
    return name;
}

static void check_preemption(Decoder *decoder, Value *spec, ResourceSelectors selectors)
{
    if (field_choice(decoder, spec, "preemption", "Never Always", 0) == 0)
        return;
    FOR_EACH (selector, selectors)
        if (!selector->name) {
            field_error(decoder, spec, "resourceSelectors",
                        "name cannot be empty if preemption is Always");
            return;
        }
    field_warn(
        decoder, NULL, spec, "preemption",
        "policy preemption is not simulated: a workload stays with the policy that claimed it");
}

/* Classes, Services and budgets are sent along with the workloads that need them, so it does no
 * harm that they hold in the other members too. A LimitRange changes whatever comes there. */
static void warn_of_narrowed_ranges(Decoder *decoder, const Value *spec)
{
    bool narrows = false;
    VALUE_FOR_EACH (rule, value_get(spec, "placement"))
        narrows |=
            rule->key && rule->first &&
            word_position(rule->key, "clusterAffinity clusterAffinities spreadConstraints") >= 0;
    if (narrows)
        warn_of_selected_settings(decoder, spec, "LimitRange",
                                  "it holds in every member, wherever a policy sends it");
}

static void check_the_rest(Decoder *decoder, Value *spec)
{
    bool propagates_dependencies = field_bool(decoder, spec, "propagateDeps", false);
    if (!propagates_dependencies && field_any(value_get(spec, "failover"), "application"))
        field_error(decoder, spec, "propagateDeps",
                    "application failover is set, propagateDeps must be true");
    if (!field_is_default_scheduler(decoder, spec))
        field_warn(decoder, NULL, spec, "schedulerName",
                   "only Karmada's default scheduler is simulated, and it stands in for this one");
    warn_of_preservation(decoder, spec);
    fields_known(decoder, spec,
                 "resourceSelectors association propagateDeps placement priority preemption "
                 "dependentOverrides schedulerName failover conflictResolution "
                 "activationPreference suspension preserveResourcesOnDeletion schedulePriority");
}

const void *decode_propagation_policy(Decoder *decoder, Value *document, Object *object)
{
    PropagationPolicy policy = {0};
    Value *spec =
        field_require(decoder, document, "spec") ? field_map(decoder, document, "spec") : NULL;
    if (!spec)
        return NULL;
    policy.selectors = read_selectors(decoder, spec, object->ns);
    policy.placement = field_placement(decoder, spec, "placement", PLACEMENT_OF_POLICY);
    warn_of_placement(decoder, spec, policy.placement);
    warn_of_narrowed_ranges(decoder, spec);
    policy.pause = read_suspension(decoder, spec);
    policy.priority_class = read_priority_class(decoder, spec);
    policy.priority = (int32_t)field_integer(decoder, spec, "priority", INT32_MIN, INT32_MAX, 0);
    policy.purge_directly = field_purges_directly(decoder, spec);
    policy.application_failover = field_application_failover(decoder, spec);
    policy.dependent_overrides = field_syms(decoder, spec, "dependentOverrides");
    policy.is_lazy = field_choice(decoder, spec, "activationPreference", "Lazy", -1) == 0;
    check_preemption(decoder, spec, policy.selectors);
    check_the_rest(decoder, spec);
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &policy);
}
