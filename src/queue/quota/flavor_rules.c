/* flavor_rules.c - which flavors a pod set may have, whatever the quota, and what comes with them.
 */
#include "queue/quota/assignment.h"

static const ResourceFlavor *flavor_named(const Quota *quota, Sym name)
{
    const Object *object = g_hash_table_lookup(quota->flavors, name);
    return object ? object->spec : NULL;
}

/* A requirement on a label that the flavor does not set is left to the nodes. */
static bool term_accepts(const NodeTerm *term, Labels labels)
{
    FOR_EACH (requirement, term->labels) {
        Sym value = labels_get(labels, requirement->key);
        if (value && !requirement_holds(requirement, value))
            return false;
    }
    return true;
}

static bool labels_agree(Labels a, Labels b)
{
    FOR_EACH (label, a) {
        Sym value = labels_get(b, label->key);
        if (value && value != label->value)
            return false;
    }
    return true;
}

static bool rules_accept(const NodeRules *rules, Labels labels)
{
    bool accepted = rules->affinity.required.count == 0;
    FOR_EACH (term, rules->affinity.required)
        accepted |= term_accepts(term, labels);
    return accepted && labels_agree(rules->node_selector, labels);
}

bool flavors_conflict(const Quota *quota, Sym a, Sym b)
{
    return !labels_agree(flavor_named(quota, a)->node_labels, flavor_named(quota, b)->node_labels);
}

/* Follows checkFlavorForPodSets. */
static bool flavor_suits(const Quota *quota, Sym name, const NodeRules *rules, GString *why)
{
    const ResourceFlavor *flavor = flavor_named(quota, name);
    FOR_EACH (taint, flavor->node_taints) {
        if ((taint->effect & EFFECTS_HARD) && !tolerations_find(rules->tolerations, taint) &&
            !tolerations_find(flavor->tolerations, taint)) {
            note_reason(why, "untolerated taint %s%s%s:%s in flavor %s", taint->key,
                        *taint->value ? "=" : "", taint->value, effect_name(taint->effect), name);
            return false;
        }
    }
    if (rules_accept(rules, flavor->node_labels))
        return true;
    note_reason(why, "flavor %s doesn't match node affinity", name);
    return false;
}

bool flavor_is_open(const Quota *quota, const GroupRequest *request, size_t index, GString *why)
{
    Sym flavor = request->group->flavors.at[index].flavor;
    FOR_EACH (required, flavors_of_set(request->job->required, request->set))
        if (required->value != flavor && syms_contain(request->group->resources, required->key))
            return false;
    return flavor_suits(quota, flavor, request->job->sets.at[request->set].rules, why);
}

FlavorMask open_flavors(const Quota *quota, const GroupRequest *request)
{
    FlavorMask open = 0;
    for (size_t i = 0; i < request->group->flavors.count; i++)
        if (flavor_is_open(quota, request, i, NULL))
            open |= flavor_bit(i);
    return open;
}

bool group_is_requested(const ResourceGroup *group, const QuotaSet *set)
{
    FOR_EACH (asked, set->request)
        if (syms_contain(group->resources, asked->resource))
            return true;
    FOR_EACH (resource, set->zero_requests)
        if (syms_contain(group->resources, *resource))
            return true;
    return false;
}

bool queue_covers(const QuotaNode *queue, const QuotaSet *set, GString *why)
{
    FOR_EACH (asked, set->request) {
        bool covered = asked->resource == SYM_PODS;
        FOR_EACH (group, queue->spec->groups)
            covered |= syms_contain(group->resources, asked->resource);
        if (!covered) {
            note_reason(why, "resource %s unavailable", asked->resource);
            return false;
        }
    }
    return true;
}

static bool names_flavor(Labels flavors, size_t count, Sym name)
{
    for (size_t i = 0; i < count; i++)
        if (flavors.at[i].value == name)
            return true;
    return false;
}

ResourceFlavor quota_flavors_combined(Quota *quota, Labels flavors)
{
    ResourceFlavor all = {0};
    g_autoptr(GArray) tolerations = g_array_new(FALSE, FALSE, sizeof(Toleration));
    for (size_t i = 0; i < flavors.count; i++) {
        const ResourceFlavor *flavor = flavor_named(quota, flavors.at[i].value);
        if (!flavor || names_flavor(flavors, i, flavors.at[i].value))
            continue;
        FOR_EACH (label, flavor->node_labels)
            all.node_labels = labels_with(quota->pool, all.node_labels, label->key, label->value);
        FOR_EACH (taint, flavor->node_taints)
            all.node_taints = taints_with(quota->pool, all.node_taints, *taint);
        g_array_append_vals(tolerations, flavor->tolerations.at, flavor->tolerations.count);
    }
    all.tolerations =
        (Tolerations)LIST_SHARE(quota->pool, (Toleration *)tolerations->data, tolerations->len);
    return all;
}

Syms quota_checks(Quota *quota, Sym cluster_queue, SetFlavors flavors)
{
    const QuotaNode *queue = queue_named(quota, cluster_queue);
    if (!queue)
        return (Syms){0};
    arena_reset(quota->scratch);
    Sym *checks = ARENA_NEW(quota->scratch, Sym, queue->spec->checks.count);
    size_t count = 0;
    FOR_EACH (rule, queue->spec->checks) {
        bool applies = rule->flavors.count == 0;
        FOR_EACH (name, rule->flavors)
            applies |= flavors_include(flavors, *name);
        if (applies && !syms_contain((Syms){checks, count}, rule->check))
            checks[count++] = rule->check;
    }
    return (Syms)LIST_SHARE(quota->pool, checks, count);
}
