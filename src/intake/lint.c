#include "intake/lint.h"

#include "intake/objects.h"
#include "manifest/fields/definitions.h"
#include "member/members.h"
#include "model/autoscaler.h"
#include "model/placement_rules.h"
#include "state/lookup.h"
#include "util/text.h"

#include <string.h>

static bool names_check(ObjectList objects, Sym check)
{
    FOR_EACH (object, objects)
        if (((*object)->kind == KIND_ADMISSION_CHECK && (*object)->name == check) ||
            syms_contain((*object)->annotations->checks, check))
            return true;
    return false;
}

static bool has_controller(const Scenario *scenario, Sym check)
{
    FOR_EACH (controller, scenario->controllers)
        if (controller->check == check)
            return true;
    return false;
}

/* Steps and clients may bring a check later, so it is a mistake only beside an unanswered one. */
static void review_controllers(Engine *engine, ObjectList objects)
{
    FOR_EACH (controller, engine->scenario->controllers) {
        if (names_check(objects, controller->check))
            continue;
        FOR_EACH (object, objects)
            if ((*object)->kind == KIND_ADMISSION_CHECK &&
                !has_controller(engine->scenario, (*object)->name))
                warn(engine, "controller of no check", *object,
                     "no controller answers it; the Scenario has one for \"%s\", which no object "
                     "names",
                     controller->check);
    }
}

/* Without Cluster objects, a misspelt name makes a member. A workload there says so by waiting. */
static void review_implied_members(Engine *engine, ObjectList objects)
{
    g_autoptr(GHashTable) with_nodes = g_hash_table_new(NULL, NULL);
    FOR_EACH (object, objects)
        if (kind_is_of_nodes((*object)->kind))
            g_hash_table_add(with_nodes, (void *)(*object)->cluster);
    FOR_EACH (object, objects)
        if ((*object)->cluster && !kind_is_workload((*object)->kind) &&
            !g_hash_table_contains(with_nodes, (*object)->cluster))
            warn(engine, "member without nodes", *object,
                 "it makes a member \"%s\", which has no node", (*object)->cluster);
}

static bool differ_in_numbers_alone(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

/* A policy may well name members that are not loaded, but hardly by nearly the name of another. */
static void review_names(Engine *engine, const Object *policy, Syms names)
{
    FOR_EACH (name, names) {
        if (members_find(engine, *name))
            continue;
        Guess guess = {.word = *name};
        FOR_EACH_MEMBER (member, engine)
            if (!syms_contain(names, member->cluster->name))
                guess_offer(&guess, member->cluster->name);
        if (guess.best && !differ_in_numbers_alone(*name, guess.best))
            warn(engine, "policy for an absent member", policy,
                 "no member is named \"%s\"; did you mean \"%s\"?", *name, guess.best);
    }
}

static void review_affinity(Engine *engine, const Object *policy, const ClusterAffinity *affinity)
{
    if (affinity) {
        review_names(engine, policy, affinity->names);
        review_names(engine, policy, affinity->excluded);
    }
}

static void review_policy(Engine *engine, const Object *policy)
{
    const PlacementRules *rules = ((const PropagationPolicy *)policy->spec)->placement->rules;
    review_affinity(engine, policy, rules->affinity);
    FOR_EACH (term, rules->terms)
        review_affinity(engine, policy, term->affinity);
    FOR_EACH (weight, rules->weights)
        review_affinity(engine, policy, weight->target);
}

static bool may_meet(const Object *a, const Object *b)
{
    return !a->cluster || !b->cluster || a->cluster == b->cluster;
}

/* A Job's empty selector stands for one that is generated. */
static bool adopts_by_selector(const Object *object)
{
    const Selector *selector = kind_is_workload(object->kind) ? selector_of(object) : NULL;
    return selector && selector->requirements.count > 0;
}

static bool is_named_after(const Object *pod, const Object *owner)
{
    size_t length;
    uint32_t ordinal;
    return split_pod_name(pod->name, &length, &ordinal) && length == strlen(owner->name) &&
           g_str_has_prefix(pod->name, owner->name);
}

/* A Deployment's own ReplicaSets select by a hash, which no stray pod has. */
static bool would_adopt(const Object *owner, const Object *orphan)
{
    if (owner->kind == KIND_STATEFUL_SET && !is_named_after(orphan, owner))
        return false;
    return (owner->kind == KIND_DEPLOYMENT) == (orphan->kind == KIND_REPLICA_SET) &&
           may_meet(owner, orphan) && !(owner->uid && orphan->uid);
}

static SelectorIndex *index_owners(ObjectList objects)
{
    SelectorIndex *index = selector_index_new();
    FOR_EACH (object, objects)
        if (adopts_by_selector(*object))
            selector_index_add(index, *object, (uint64_t)(object - objects.at));
    return index;
}

static void review_orphans(Engine *engine, ObjectList objects)
{
    g_autoptr(SelectorIndex) index = NULL;
    g_autoptr(GPtrArray) selecting = g_ptr_array_new();
    FOR_EACH (each, objects) {
        const Object *orphan = *each;
        if ((orphan->kind != KIND_POD && orphan->kind != KIND_REPLICA_SET) || orphan->owner ||
            orphan->labels.count == 0 ||
            ((const WorkloadSpec *)orphan->spec)->phase >= PHASE_SUCCEEDED)
            continue;
        index = index ? index : index_owners(objects);
        selector_index_find(index, orphan->ns, orphan->labels, selecting);
        FOR_EACH_IN (const Object, owner, selecting)
            if (would_adopt(owner, orphan)) {
                warn(
                    engine, "orphan under a selector", orphan,
                    "in Kubernetes %s %s would adopt it, but here it stands alone: an owner adopts "
                    "only what names it in ownerReferences",
                    owner->kind_name, owner->name);
                return;
            }
    }
}

static void review_ending_namespaces(Engine *engine, ObjectList objects)
{
    g_autoptr(GHashTable) ending = g_hash_table_new(NULL, NULL);
    FOR_EACH (object, objects)
        if ((*object)->kind == KIND_NAMESPACE && (*object)->deleting)
            g_hash_table_insert(ending, (void *)(*object)->name, (void *)*object);
    if (g_hash_table_size(ending) == 0)
        return;
    FOR_EACH (object, objects) {
        const Object *ns = g_hash_table_lookup(ending, (*object)->ns);
        if (ns && kind_is_workload((*object)->kind) && !(*object)->deleting &&
            may_meet(ns, *object))
            warn(engine, "namespace being deleted", *object,
                 "its namespace is being deleted, which is not simulated: it stays until a step "
                 "deletes the Namespace");
    }
}

static bool may_bring_objects(const Scenario *scenario)
{
    FOR_EACH (step, scenario->steps)
        if (step->command.type == COMMAND_APPLY || step->command.type == COMMAND_BATCH)
            return true;
    return false;
}

/* A dump need not be whole, so its autoscalers are not asked for their targets. */
void lint_autoscalers(Engine *engine)
{
    if (may_bring_objects(engine->scenario))
        return;
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_AUTOSCALER) {
        const Object *object = entry->stored.object;
        Target target = autoscaler_target(object);
        bool is_known =
            target.kind != KIND_WORKLOAD ||
            definitions_find_kind(engine->decoder, target.api_version, target.kind_name);
        if (target.kind_name && is_known && !object->uid &&
            !catalog_namesakes(&engine->catalog, &target) &&
            !engine_arriving_object(engine, &target))
            warn(engine, "autoscaler without its target", object,
                 "spec.scaleTargetRef: its namespace has no %s %s", target.kind_name, target.name);
    }
}

void lint_components(Engine *engine)
{
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_RESOURCE_BINDING) {
        const ResourceBinding *record = entry->stored.object->spec;
        if (record->has_components && !record->has_requirements && !entry->binding->spec.workload)
            warn(engine, "components without their workload", entry->stored.object,
                 "spec.components: they take no room, as their %s is not in the input; dump it too",
                 record->api.kind_name);
    }
}

void lint_input(Engine *engine, ObjectList objects)
{
    review_controllers(engine, objects);
    if (!engine->fleet.is_declared && engine->fleet.members->len > 1)
        review_implied_members(engine, objects);
    review_orphans(engine, objects);
    review_ending_namespaces(engine, objects);
    FOR_EACH (object, objects)
        if (!(*object)->uid && ((*object)->kind == KIND_PROPAGATION_POLICY ||
                                (*object)->kind == KIND_CLUSTER_PROPAGATION_POLICY))
            review_policy(engine, *object);
}
