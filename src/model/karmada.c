#include "model/karmada.h"

#include <string.h>

enum { RANK_NONE, RANK_BY_KIND, RANK_BY_LABELS, RANK_BY_NAME };

static int selector_rank(const ResourceSelector *selector, const Object *workload)
{
    if (selector->api.kind_name != workload->kind_name ||
        selector->api.api_version != workload->api_version ||
        (selector->ns && selector->ns != workload->ns))
        return RANK_NONE;
    if (selector->name)
        return selector->name == workload->name ? RANK_BY_NAME : RANK_NONE;
    if (selector->labels)
        return selector_matches(selector->labels, workload->labels) ? RANK_BY_LABELS : RANK_NONE;
    return RANK_BY_KIND;
}

int resource_selectors_rank(ResourceSelectors selectors, const Object *workload)
{
    int best = RANK_NONE;
    FOR_EACH (selector, selectors) {
        int rank = selector_rank(selector, workload);
        best = MAX(best, rank);
    }
    return best;
}

int policies_compare(const Object *a, const Object *b)
{
    return a->name != b->name ? strcmp(a->name, b->name) : g_strcmp0(a->cluster, b->cluster);
}

typedef struct {
    const Object *policy;
    int32_t priority;
    int rank;
} Claim;

static bool claim_beats(Claim a, Claim b)
{
    if (a.policy->kind != b.policy->kind)
        return a.policy->kind == KIND_PROPAGATION_POLICY;
    if (a.priority != b.priority)
        return a.priority > b.priority;
    return a.rank != b.rank ? a.rank > b.rank : policies_compare(a.policy, b.policy) < 0;
}

const Object *policy_choose(ObjectList policies, const Object *workload)
{
    Claim best = {0};
    FOR_EACH (each, policies) {
        const Object *policy = *each;
        if (policy->deleting || (policy->ns && policy->ns != workload->ns))
            continue;
        const PropagationPolicy *spec = policy->spec;
        Claim claim = {policy, spec->priority, resource_selectors_rank(spec->selectors, workload)};
        if (claim.rank != RANK_NONE && (!best.policy || claim_beats(claim, best)))
            best = claim;
    }
    return best.policy;
}
