/* selection.c - which of the candidates the spread constraints let a binding use. */
#include "scheduler/cluster/pass.h"

static Candidate **roomiest(Candidate **first, Candidate **end)
{
    Candidate **best = first;
    for (Candidate **each = first + 1; each < end; each++)
        if (candidate_available(*each) > candidate_available(*best))
            best = each;
    return best;
}

/* Swaps the first `taken`, last to first, for roomier ones until they hold the replicas. */
static bool trade_up(Candidates all, size_t taken, int32_t replicas)
{
    int64_t available = 0;
    for (size_t i = 0; i < taken; i++)
        available += candidate_available(all.at[i]);
    for (size_t i = taken; i-- > 0 && available < replicas && taken < all.count;) {
        Candidate *given = all.at[i], **other = roomiest(all.at + taken, all.at + all.count);
        int64_t gain = candidate_available(*other) - candidate_available(given);
        if (gain > 0) {
            all.at[i] = *other;
            *other = given;
            available += gain;
        }
    }
    return available >= replicas;
}

static Fault select_by_cluster(ClusterScheduler *scheduler, SpreadRule rule)
{
    const ClusterRequest *request = scheduler->query.request;
    Candidates all = scheduler->selected;
    if (all.count < (size_t)rule.least)
        return (Fault){FAULT_FEW_CLUSTERS, 0};
    size_t taken = MIN(all.count, (size_t)rule.most);
    bool needs_room = request->placement->division != DIVISION_DUPLICATED;
    if (taken > 0 && (needs_room || taken < all.count))
        candidates_rank(scheduler, all);
    scheduler->selected.count = taken;
    if (needs_room && (taken == 0 || !trade_up(all, taken, request->replicas)))
        return (Fault){FAULT_SELECTION_TOO_SMALL, (int64_t)taken};
    return (Fault){0};
}

Fault select_clusters(ClusterScheduler *scheduler)
{
    const Placement *placement = scheduler->query.request->placement;
    SpreadRules rules = placement->rules->spread;
    if (scheduler->thorough)
        candidates_rank(scheduler, scheduler->selected);
    if (!spread_selects(placement))
        return (Fault){0};
    const SpreadRule *regions = spread_rules_find(rules, SPREAD_BY_REGION);
    const SpreadRule *clusters = spread_rules_find(rules, SPREAD_BY_CLUSTER);
    if (regions)
        return select_by_region(scheduler, *regions, clusters ? *clusters : (SpreadRule){0});
    if (clusters)
        return select_by_cluster(scheduler, *clusters);
    return (Fault){FAULT_UNSUPPORTED_SPREAD, 0};
}
