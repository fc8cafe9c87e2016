#include "intake/affected.h"

#include "propagation/schedule.h"
#include "state/workload_ops.h"
#include "templates/dependents.h"
#include "templates/shapes.h"

typedef struct {
    Engine *engine;
    GArray *affected;   /* Affected */
    GHashTable *places; /* a binding to its place in that, from 1 */
    GPtrArray *found;
} Search;

static void affect(Search *search, Binding *binding, unsigned affects)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(search->places, binding));
    if (!place) {
        place = g_array_append_vals(search->affected, &(Affected){.binding = binding}, 1)->len;
        g_hash_table_insert(search->places, binding, GUINT_TO_POINTER(place));
    }
    g_array_index(search->affected, Affected, place - 1).affects |= affects;
}

static const GPtrArray *dependents_of(Search *search, const Object *object)
{
    g_ptr_array_set_size(search->found, 0);
    dependents_gather(search->engine, object, search->found);
    return search->found;
}

/* Appends the policy, and for an override policy also those that wait for it. */
static void gather_policies(const Engine *engine, const Object *policy, GPtrArray *policies)
{
    g_ptr_array_add(policies, (void *)policy);
    if (kind_is_override(policy->kind))
        policy_index_gather_awaiting(&engine->intake.policies, policy, policies);
}

static bool policy_awaits(const Object *policy, const Object *override)
{
    return policy && policy_awaited_kind(policy) == override->kind && policy->ns == override->ns &&
           syms_contain(((const PropagationPolicy *)policy->spec)->dependent_overrides,
                        override->name);
}

static void follow_policy(Search *search, const Object *changed)
{
    g_autoptr(GPtrArray) policies = g_ptr_array_new();
    gather_policies(search->engine, changed, policies);
    FOR_EACH_IN (const Object, policy, policies) {
        unsigned affects = policy != changed                ? AFFECTS_AWAITING
                           : kind_is_override(policy->kind) ? AFFECTS_OVERRIDES | AFFECTS_SHAPES
                                                            : AFFECTS_POLICY;
        const GPtrArray *bindings = dependents_of(search, policy);
        FOR_EACH_IN (Binding, binding, bindings) {
            if (binding->spec.workload &&
                policy_selects(policy, workload_as_selected(binding->spec.workload)))
                affect(search, binding, affects);
            if (policy_awaits(binding->spec.policy, policy))
                affect(search, binding, AFFECTS_AWAITING);
        }
    }
}

static void follow_shaper(Search *search, const Object *object)
{
    const GPtrArray *bindings = dependents_of(search, object);
    FOR_EACH_IN (Binding, binding, bindings) {
        if (binding_has_ended(binding))
            continue;
        binding_forget_shapes(binding);
        if (binding_is_shaped_by(binding, object))
            affect(search, binding, AFFECTS_SHAPES);
    }
}

static void follow_holders(Search *search, const Object *object)
{
    g_autoptr(GPtrArray) holders = g_ptr_array_new();
    quota_gather_holders(search->engine->admission.quota, object, holders);
    FOR_EACH_IN (const QuotaJob, holder, holders)
        affect(search, binding_of_job(holder), AFFECTS_ADMISSION);
}

static bool asks_for(const Binding *binding, const Object *object)
{
    if (object->kind == KIND_ADMISSION_CHECK)
        return syms_contain(binding_annotations(binding)->checks, object->name);
    return admission_queue_of(binding) == object->name && binding_namespace(binding) == object->ns;
}

static void follow_askers(Search *search, const Object *object)
{
    const GPtrArray *bindings = dependents_of(search, object);
    FOR_EACH_IN (Binding, binding, bindings)
        if ((binding->admission.reservation || admission_holder(binding)) &&
            asks_for(binding, object))
            affect(search, binding, AFFECTS_ADMISSION);
}

/* Only a stop policy bears on those that have got past their LocalQueue. */
static bool stops_jobs(const Engine *engine, const Object *local_queue)
{
    Target target = object_target(local_queue, NULL);
    for (const Entry *entry = catalog_namesakes(&engine->catalog, &target); entry;
         entry = entry->namesake)
        if (((const LocalQueue *)entry->stored.object->spec)->stop_policy != STOP_NONE)
            return true;
    return false;
}

static void follow_object(Search *search, const Object *object)
{
    Kind kind = object->kind;
    if (kind_is_policy(kind))
        follow_policy(search, object);
    if (kind_shapes_pods(kind))
        follow_shaper(search, object);
    if (kind == KIND_CLUSTER_QUEUE || kind == KIND_ADMISSION_CHECK)
        follow_holders(search, object);
    if (kind == KIND_ADMISSION_CHECK ||
        (kind == KIND_LOCAL_QUEUE && stops_jobs(search->engine, object)))
        follow_askers(search, object);
}

bool binding_follows_the_fleet(const Binding *binding)
{
    return binding->spec.placement && !binding->spec.unclaimed &&
           !(binding->spec.resource_binding && binding_resource(binding)->ignored) &&
           (binding_is_duplicated(binding) || binding->spec.ops->per_node);
}

/* One that has its members, and wants no others, minds only those. */
static bool minds_members(const Binding *binding, const GPtrArray *changed)
{
    if (!binding_is_placed(binding) || binding_is_due(binding) || binding->admission.reservation ||
        binding_follows_the_fleet(binding))
        return true;
    FOR_EACH_IN (const Cluster, cluster, changed)
        if (binding_work(binding, cluster))
            return true;
    return false;
}

static void follow_members(Search *search)
{
    Engine *engine = search->engine;
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    FOR_EACH_MEMBER (member, engine)
        if (member->has_changed)
            g_ptr_array_add(changed, member->cluster);
    FOR_EACH_BINDING (binding, engine) {
        if (binding_has_ended(binding))
            continue;
        if (engine->options.reference)
            binding_forget_shapes(binding);
        binding_forget_shapes_in(binding, clusters_in(changed));
        if (minds_members(binding, changed))
            affect(search, binding, AFFECTS_SHAPES | AFFECTS_SCHEDULE);
    }
}

static void reshape_all(Search *search)
{
    FOR_EACH_BINDING (binding, search->engine) {
        if (binding_has_ended(binding))
            continue;
        binding_forget_shapes(binding);
        affect(search, binding, AFFECTS_SHAPES);
    }
}

int bindings_by_birth(const void *left, const void *right)
{
    uint64_t a = (*(Binding *const *)left)->timer.order,
             b = (*(Binding *const *)right)->timer.order;
    return (a > b) - (a < b);
}

static int by_birth(const void *left, const void *right)
{
    return bindings_by_birth(&((const Affected *)left)->binding,
                             &((const Affected *)right)->binding);
}

GArray *affected_bindings(Engine *engine, ObjectChanges changes, unsigned stale)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    Search search = {engine, g_array_new(FALSE, FALSE, sizeof(Affected)), places, found};
    FOR_EACH (change, changes) {
        if (change->old)
            follow_object(&search, change->old);
        if (change->next)
            follow_object(&search, change->next);
    }
    if (stale & STALE_MEMBERS)
        follow_members(&search);
    if (stale & STALE_ALL_SHAPES)
        reshape_all(&search);
    g_array_sort(search.affected, by_birth);
    return search.affected;
}

GPtrArray *affected_cron_jobs(const Engine *engine, ObjectChanges changes)
{
    g_autoptr(GPtrArray) policies = g_ptr_array_new();
    FOR_EACH (change, changes) {
        if (change->old && kind_is_policy(change->old->kind))
            gather_policies(engine, change->old, policies);
        if (change->next && kind_is_policy(change->next->kind))
            gather_policies(engine, change->next, policies);
    }
    GPtrArray *cron_jobs = g_ptr_array_new();
    GHashTableIter restless;
    g_hash_table_iter_init(&restless, engine->intake.restless_cron_jobs);
    for (void *entry; g_hash_table_iter_next(&restless, &entry, NULL);)
        g_ptr_array_add(cron_jobs, entry);
    FOR_EACH_IN (const Object, policy, policies)
        policy_gather_workloads(engine->intake.cron_jobs, policy, cron_jobs);
    return cron_jobs;
}
