/* selection.c - selects the candidates that the spread constraints let a binding use.
 *
 * Follows SelectBestClusters in Karmada's pkg/scheduler/core/spreadconstraint. */
#include "scheduler/cluster/pass.h"

static Candidate **cluster_with_most_available(Candidate **first, Candidate **end)
{
    Candidate **best = first;
    for (Candidate **each = first + 1; each < end; each++)
        if (candidate_available(*each) > candidate_available(*best))
            best = each;
    return best;
}

/* Follows selectClustersByAvailableResource: swaps the first `taken` clusters, last to first, for
 * ones with more room, until they hold the replicas. */
static bool select_by_available_replicas(Candidates all, size_t taken, int32_t replicas)
{
    int64_t available = 0;
    for (size_t i = 0; i < taken; i++)
        available += candidate_available(all.at[i]);
    for (size_t i = taken; i-- > 0 && available < replicas && taken < all.count;) {
        Candidate *given = all.at[i],
                  **other = cluster_with_most_available(all.at + taken, all.at + all.count);
        int64_t gain = candidate_available(*other) - candidate_available(given);
        if (gain > 0) {
            all.at[i] = *other;
            *other = given;
            available += gain;
        }
    }
    return available >= replicas;
}

static Failure select_by_cluster(ClusterScheduler *scheduler, SpreadRule rule)
{
    const ClusterRequest *request = scheduler->query.request;
    Candidates all = scheduler->selected;
    if (all.count < (size_t)rule.least)
        return (Failure){FAILURE_FEW_CLUSTERS, 0};
    size_t taken = MIN(all.count, (size_t)rule.most);
    bool needs_room = request->placement->division != DIVISION_DUPLICATED;
    if (taken > 0 && (needs_room || taken < all.count))
        candidates_rank(scheduler, all);
    scheduler->selected.count = taken;
    if (needs_room && (taken == 0 || !select_by_available_replicas(all, taken, request->replicas)))
        return (Failure){FAILURE_SELECTION_TOO_SMALL, (int64_t)taken};
    return (Failure){0};
}

Failure select_clusters(ClusterScheduler *scheduler)
{
    const Placement *placement = scheduler->query.request->placement;
    SpreadRules rules = placement->rules->spread;
    if (scheduler->exhaustive)
        candidates_rank(scheduler, scheduler->selected);
    if (!spread_selects(placement))
        return (Failure){0};
    const SpreadRule *regions = spread_rules_find(rules, SPREAD_BY_REGION);
    const SpreadRule *clusters = spread_rules_find(rules, SPREAD_BY_CLUSTER);
    if (regions)
        return select_by_region(scheduler, *regions, clusters ? *clusters : (SpreadRule){0});
    if (clusters)
        return select_by_cluster(scheduler, *clusters);
    return (Failure){FAILURE_UNSUPPORTED_SPREAD, 0};
}
