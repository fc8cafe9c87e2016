#include "intake/policies.h"

#include "admission/lifecycle.h"
#include "admission/request.h"
#include "admission/reservations.h"
#include "intake/spec.h"
#include "propagation/application_failover.h"
#include "propagation/dispatch.h"
#include "state/status.h"
#include "state/unsaved.h"
#include "state/workload_ops.h"
#include "templates/classes.h"
#include "templates/dependents.h"
#include "templates/member_copy.h"
#include "templates/overrides.h"
#include "templates/shapes.h"

static bool is_propagated(const Object *workload)
{
    return !g_str_has_prefix(workload->ns, "kube-") &&
           !g_str_has_prefix(workload->ns, "karmada-es-") &&
           strcmp(workload->ns, "karmada-system") != 0 &&
           strcmp(workload->ns, "karmada-cluster") != 0;
}

ObjectList policies_that_may_claim(const Engine *engine, const Object *object)
{
    return is_propagated(object) ? policies_for(engine, &engine->intake.policies, object)
                                 : (ObjectList){0};
}

static bool has_claimed(const Object *policy, const Binding *binding)
{
    if (binding->spec.policy)
        return !binding->spec.unclaimed && policy->kind == binding->spec.policy->kind &&
               policy->name == binding->spec.policy->name;
    const Object *record = binding->spec.resource_binding;
    const Object *marked = record && binding_policy_name(binding) ? record : binding->spec.workload;
    return policy->name == (policy->kind == KIND_PROPAGATION_POLICY
                                ? marked->annotations->policy
                                : marked->annotations->cluster_policy);
}

/* A workload stays with the policy that claimed it, for as long as that selects it. */
static const Object *policy_for(const Engine *engine, const Binding *binding)
{
    if (binding->spec.home || !binding->spec.workload || engine->intake.policies.all->len == 0 ||
        !is_propagated(binding->spec.workload))
        return NULL;
    const Object *workload = workload_as_selected(binding->spec.workload);
    ObjectList policies = policies_for(engine, &engine->intake.policies, workload);
    const Object *kept = NULL;
    FOR_EACH (policy, policies) {
        if (!has_claimed(*policy, binding) || !policy_choose((ObjectList){policy, 1}, workload))
            continue;
        kept =
            kept ? policy_choose((ObjectList){(ObjectRef[]){kept, *policy}, 2}, workload) : *policy;
    }
    return kept ? kept : policy_choose(policies, workload);
}

Sym policy_absent_override(const Engine *engine, const Object *policy)
{
    FOR_EACH (name, ((const PropagationPolicy *)policy->spec)->dependent_overrides)
        if (!catalog_lookup(&engine->catalog, policy_awaited_kind(policy), policy->ns, *name, NULL))
            return *name;
    return NULL;
}

Sym binding_awaited_override(const Engine *engine, const Binding *binding)
{
    const Object *policy = policy_for(engine, binding);
    return policy ? policy_absent_override(engine, policy) : NULL;
}

static void set_policy(Binding *binding, const Object *policy)
{
    /* A ResourceBinding that only labels or ranks its workload's binding does not send it anywhere.
     */
    const ResourceBinding *record = binding_resource(binding);
    bool is_recorded = record && (record->has_placement || !binding->spec.workload);
    binding->spec.policy = policy;
    binding->spec.placement = policy        ? ((const PropagationPolicy *)policy->spec)->placement
                              : is_recorded ? record->placement
                                            : NULL;
}

static int by_name_and_kind(const void *left, const void *right)
{
    const Object *a = *(const ObjectRef *)left, *b = *(const ObjectRef *)right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : policies_compare(a, b);
}

/* Equal lists have one address. */
static ObjectList overrides_for(Engine *engine, const Binding *binding)
{
    const Object *workload = workload_as_selected(binding->spec.workload);
    if (engine->intake.overrides.all->len == 0 || !workload || !binding->spec.placement ||
        binding->spec.home)
        return (ObjectList){0};
    g_autoptr(GPtrArray) selecting = g_ptr_array_new();
    ObjectList candidates = policies_for(engine, &engine->intake.overrides, workload);
    FOR_EACH (policy, candidates)
        if (override_policy_rank(*policy, workload) > 0 &&
            !g_ptr_array_find(selecting, *policy, NULL))
            g_ptr_array_add(selecting, (void *)*policy);
    g_ptr_array_sort(selecting, by_name_and_kind);
    return (ObjectList)LIST_SHARE(engine->pool, (const ObjectRef *)selecting->pdata,
                                  selecting->len);
}

static void keep_template_if_changed(Engine *engine, Work *work, ObjectList next_overrides,
                                     const Cluster *next_cluster)
{
    if (!work_is_applied(work) || work->spec.keeps_template)
        return;
    const Object *old = member_copy(engine, work->binding, work->cluster);
    Overridden next =
        member_copy_under(engine, work->binding->spec.workload, next_overrides, next_cluster);
    if (next.failure || !workloads_have_same_templates(old->spec, next.object->spec))
        work_keep_template(engine, work);
}

void overrides_expect_cluster(Engine *engine, const Cluster *cluster, const Object *next_object)
{
    if (engine->intake.overrides.all->len == 0)
        return;
    Cluster next = {.name = cluster->name,
                    .object = next_object,
                    .spec = next_object->spec,
                    .labels = next_object->labels};
    FOR_EACH_BINDING (binding, engine) {
        Work *work = binding->spec.overrides.count > 0 ? binding_work(binding, cluster) : NULL;
        if (work)
            keep_template_if_changed(engine, work, binding->spec.overrides, &next);
    }
}

void overrides_expect_workload(Engine *engine, Binding *binding, const Object *next)
{
    if (binding->spec.overrides.count > 0)
        FOR_EACH_WORK (work, binding)
            if (member_copy_under(engine, next, binding->spec.overrides, work->cluster).failure)
                work_keep_template(engine, work);
}

void binding_match_overrides(Engine *engine, Binding *binding)
{
    ObjectList overrides = overrides_for(engine, binding);
    if (overrides.at == binding->spec.overrides.at)
        return;
    /* One that has not been announced came with these policies, and so did its pods. */
    if (binding->status.announced)
        FOR_EACH_WORK (work, binding)
            keep_template_if_changed(engine, work, overrides, work->cluster);
    binding->spec.overrides = overrides;
    dependents_file(engine, binding);
    binding_forget_shapes(binding);
    if (!binding_has_ended(binding))
        binding_requeue(engine, binding);
}

void binding_derive_spec(Engine *engine, Binding *binding)
{
    binding_take_kind(engine, binding);
    set_policy(binding, binding->spec.policy);
    binding->spec.overrides = overrides_for(engine, binding);
}

/* Karmada leaves the ResourceBinding as the last policy made it. A sole member needs no policy. */
static bool is_left_unclaimed(const Engine *engine, const Binding *binding)
{
    return binding->spec.policy && (binding->spec.unclaimed || (binding_is_placed(binding) &&
                                                                engine->fleet.clusters->len > 1));
}

/* What has changed while it was frozen now reaches its binding. */
static void catch_up(Engine *engine, Binding *binding)
{
    binding_follow_replicas(engine, binding);
    if (binding_is_duplicated(binding) || binding->spec.ops->per_node || admission_applies(binding))
        binding_make_due(engine, binding);
}

/* Only the detector waits for an override, so a binding that it has made already goes on. */
static const Object *policy_while_waiting(const Binding *binding, const Object *policy)
{
    if (binding->spec.policy)
        return binding_policy(binding);
    return binding->spec.resource_binding || has_claimed(policy, binding) ? policy : NULL;
}

static void take_policy(Engine *engine, Binding *binding, const Object *policy)
{
    const Placement *before = binding->spec.placement;
    bool was_frozen = binding_is_frozen(binding);
    bool awaits = policy && policy_absent_override(engine, policy);
    policy = awaits ? policy_while_waiting(binding, policy) : policy;
    if (policy != binding_policy(binding) || awaits != binding->spec.awaits_override) {
        binding_owe_event(binding);
        binding_requeue(engine, binding);
    }
    binding->spec.awaits_override = awaits;
    binding->spec.change_is_held &= awaits;
    binding->spec.unclaimed = !policy && (awaits || is_left_unclaimed(engine, binding));
    if (!binding->spec.unclaimed)
        set_policy(binding, policy);
    else if (binding->admission.reservation)
        reservation_cancel(engine, binding->admission.reservation);
    if (engine->intake.overrides.all->len > 0 || binding->spec.overrides.count > 0)
        binding_match_overrides(engine, binding);
    dependents_file(engine, binding);
    if (was_frozen && !binding_is_frozen(binding))
        catch_up(engine, binding);
    if (!application_failover_of(binding))
        application_failover_forget(binding);
    classes_warn_of_policy(engine, policy);
    binding_rank(engine, binding);
    if (binding->spec.placement == before)
        return;
    if (!binding_is_placed(binding) || binding_is_due(binding) ||
        (binding->spec.placement &&
         placement_changed(binding->spec.placement, binding->schedule.applied,
                           binding->schedule.affinity_name)))
        binding_make_due(engine, binding);
}

void binding_match_policy(Engine *engine, Binding *binding)
{
    binding->spec.change_is_held = true;
    take_policy(engine, binding, policy_for(engine, binding));
}

/* A lazy policy, or a new version of one, waits for the workload to change. */
void binding_review_policy(Engine *engine, Binding *binding)
{
    const Object *policy = policy_for(engine, binding), *present = binding_policy(binding);
    if (policy != present && policy && ((const PropagationPolicy *)policy->spec)->is_lazy &&
        !binding->spec.change_is_held) {
        policy = present && has_claimed(policy, binding) ? present : NULL;
        unsaved_binding(engine, binding); /* the version that it keeps has left the catalog */
    }
    bool awaits = policy && policy_absent_override(engine, policy);
    if (policy != present || awaits != binding->spec.awaits_override)
        take_policy(engine, binding, policy);
}
