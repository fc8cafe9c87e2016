#include "model/placement_rules.h"

#include <string.h>

static bool zones_satisfy(const Requirement *requirement, Syms zones)
{
    FOR_EACH (zone, zones)
        if (syms_contain(requirement->values, *zone))
            return requirement_holds(requirement, *zone);
    return requirement_holds(requirement, zones.count ? zones.at[0] : NULL);
}

static bool field_holds(const Requirement *requirement, const ClusterSpec *spec)
{
    if (strcmp(requirement->key, "zone") == 0)
        return zones_satisfy(requirement, spec->zones);
    if (strcmp(requirement->key, "region") == 0)
        return requirement_holds(requirement, spec->region);
    bool on_provider = strcmp(requirement->key, "provider") == 0;
    return requirement_holds(requirement, on_provider ? spec->provider : NULL);
}

bool cluster_affinity_matches(const ClusterAffinity *affinity, const Cluster *cluster)
{
    if (!affinity)
        return true;
    if (syms_contain(affinity->excluded, cluster->name) ||
        (affinity->names.count && !syms_contain(affinity->names, cluster->name)))
        return false;
    FOR_EACH (requirement, affinity->fields)
        if (!field_holds(requirement, cluster->spec))
            return false;
    return !affinity->labels || selector_matches(affinity->labels, cluster->labels);
}

const AffinityTerm *affinity_terms_find(AffinityTerms terms, Sym name)
{
    FOR_EACH (term, terms)
        if (term->name == name)
            return term;
    return NULL;
}

int32_t affinity_term_tier(const AffinityTerm *term, const Cluster *cluster)
{
    if (cluster_affinity_matches(term->affinity, cluster))
        return 0;
    for (size_t i = 0; i < term->overflow.count; i++)
        if (cluster_affinity_matches(term->overflow.at[i].affinity, cluster))
            return (int32_t)i + 1;
    return -1;
}

const char *spread_field_name(SpreadField field)
{
    static const char *const names[] = {"cluster", "region", "zone", "provider", NULL};
    return names[field];
}

const SpreadRule *spread_rules_find(SpreadRules rules, SpreadField field)
{
    /* Only a binding's own placement can name a field twice, and then the last counts. */
    for (size_t i = rules.count; i-- > 0;)
        if (rules.at[i].field == field)
            return &rules.at[i];
    return NULL;
}

int64_t static_weight_of(StaticWeights weights, const Cluster *cluster)
{
    int64_t greatest = 0;
    FOR_EACH (entry, weights)
        if (entry->weight > greatest && cluster_affinity_matches(entry->target, cluster))
            greatest = entry->weight;
    return greatest;
}

bool placement_changed(const Placement *placement, const Placement *applied, Sym affinity_name)
{
    if (placement == applied)
        return false;
    if (!applied || !affinity_name)
        return true;
    const PlacementRules *now = placement->rules, *before = applied->rules;
    if (placement->division != applied->division ||
        placement->tolerations.at != applied->tolerations.at ||
        now->spread.at != before->spread.at || now->weights.at != before->weights.at)
        return true;
    const AffinityTerm *term = affinity_terms_find(now->terms, affinity_name);
    const AffinityTerm *applied_term = affinity_terms_find(before->terms, affinity_name);
    return !term || !applied_term || term->affinity != applied_term->affinity ||
           term->overflow.at != applied_term->overflow.at;
}
