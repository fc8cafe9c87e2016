/* assignment.c - assigns replicas to the selected clusters.
 *
 * Follows AssignReplicas in Karmada's pkg/scheduler/core. */
#include "scheduler/cluster/pass.h"

#include <string.h>

/* What a cluster's share of the replicas is in proportion to. */
typedef enum { BY_EQUALITY, BY_STATIC_WEIGHT, BY_PREVIOUS, BY_ESTIMATE, BY_AVAILABLE } WeightBasis;

static int64_t weight_of(const Candidate *candidate, WeightBasis basis)
{
    switch (basis) {
    case BY_STATIC_WEIGHT:
        return candidate->static_weight;
    case BY_PREVIOUS:
        return candidate->previous;
    case BY_ESTIMATE:
        return candidate->estimate;
    case BY_AVAILABLE:
        return candidate_available(candidate);
    default:
        return 1;
    }
}

static int64_t total_weight(Candidates candidates, WeightBasis basis)
{
    int64_t total = 0;
    FOR_EACH (candidate, candidates)
        total = amount_add(total, weight_of(*candidate, basis));
    return total;
}

/* Follows tieBreakerByUID: whether the 32-bit FNV-1a hash of the uid is odd. Its offset and its
 * prime are both odd, so only the lowest bit of each byte matters. */
static bool favours_last_names(Sym uid)
{
    if (!uid || !*uid)
        return false;
    bool odd = true;
    for (const char *byte = uid; *byte; byte++)
        odd ^= *byte & 1;
    return odd;
}

/* Follows Dispenser.AllocateByWeight. */
static void allocate_by_weight(ClusterScheduler *scheduler, Candidates among, WeightBasis basis,
                               int32_t replicas)
{
    if (replicas == 0)
        return;
    if (among.count == 1) {
        among.at[0]->assigned += replicas;
        return;
    }
    uint32_t flip = favours_last_names(scheduler->query.request->uid) ? UINT32_MAX : 0;
    const Webster *webster = &scheduler->webster;
    for (size_t i = 0; i < among.count; i++) {
        webster->weights[i] = (double)weight_of(among.at[i], basis);
        webster->orders[i] = (uint32_t)(among.at[i] - scheduler->candidates) ^ flip;
    }
    webster_allocate(webster, among.count, replicas, scheduler->reference);
    for (size_t i = 0; i < among.count; i++)
        among.at[i]->assigned += webster->seats[i];
}

/* The order for Aggregated. When scaling up, the clusters in use come first. When scaling down,
 * ties keep their previous order. Other ties keep the order of selection, which without spread
 * constraints is that of rank. */
static bool aggregates_before(const Candidate *a, const Candidate *b, WeightBasis basis,
                              bool by_rank)
{
    if (basis == BY_ESTIMATE && !a->previous != !b->previous)
        return a->previous;
    int64_t lead = weight_of(a, basis) - weight_of(b, basis);
    if (lead != 0)
        return lead > 0;
    return basis == BY_PREVIOUS ? a->position < b->position : by_rank && candidate_outranks(a, b);
}

/* Moves the fewest clusters that hold the replicas to the front, heaviest first, and returns
 * them. */
static Candidates aggregate(ClusterScheduler *scheduler, Candidates all, WeightBasis basis,
                            int32_t replicas)
{
    bool by_rank = !spread_selects(scheduler->query.request->placement);
    if (by_rank && basis != BY_PREVIOUS)
        candidates_score(scheduler, all);
    size_t taken = 0;
    for (int64_t held = 0; held < replicas; taken++) {
        size_t best = taken;
        for (size_t i = taken + 1; i < all.count; i++)
            if (aggregates_before(all.at[i], all.at[best], basis, by_rank))
                best = i;
        Candidate *next = all.at[best];
        memmove(all.at + taken + 1, all.at + taken, (best - taken) * sizeof *all.at);
        all.at[taken] = next;
        held += weight_of(next, basis);
    }
    return (Candidates){all.at, taken};
}

/* Follows dynamicFreshScale, dynamicScaleUp and dynamicScaleDown. */
static Failure assign_dynamically(ClusterScheduler *scheduler, Candidates among, int32_t replicas)
{
    const ClusterRequest *request = scheduler->query.request;
    int64_t kept = request->previous.count ? total_weight(among, BY_PREVIOUS) : 0;
    WeightBasis basis = request->fresh ? BY_AVAILABLE : kept > replicas ? BY_PREVIOUS : BY_ESTIMATE;
    if (basis == BY_ESTIMATE && kept > 0) {
        FOR_EACH (candidate, among)
            (*candidate)->assigned = (*candidate)->previous;
        replicas -= (int32_t)kept;
    }
    if (replicas == 0)
        return (Failure){0};

    if (basis != BY_PREVIOUS) {
        candidates_estimate(scheduler, among);
        int64_t room = total_weight(among, basis);
        if (room < replicas)
            return (Failure){request->fresh ? FAILURE_FRESH_SCALE : FAILURE_SCALE_UP, room};
    }
    if (request->placement->division == DIVISION_AGGREGATED)
        among = aggregate(scheduler, among, basis, replicas);
    allocate_by_weight(scheduler, among, basis, replicas);
    return (Failure){0};
}

/* Follows assignReplicasToClusters. */
static Failure assign_to_clusters(ClusterScheduler *scheduler, Candidates among, int32_t replicas)
{
    switch ((Division)scheduler->query.request->placement->division) {
    case DIVISION_DUPLICATED:
        FOR_EACH (candidate, among)
            (*candidate)->assigned = replicas;
        return (Failure){0};
    case DIVISION_STATIC:
        allocate_by_weight(scheduler, among,
                           total_weight(among, BY_STATIC_WEIGHT) ? BY_STATIC_WEIGHT : BY_EQUALITY,
                           replicas);
        return (Failure){0};
    default:
        return assign_dynamically(scheduler, among, replicas);
    }
}

/* Fills the overflow affinities in order: each takes as many of the remaining replicas as it
 * can. */
static Failure assign_with_overflow(ClusterScheduler *scheduler)
{

    int32_t left = scheduler->query.request->replicas;
    int32_t last_tier = (int32_t)scheduler->query.term->overflow.count;
    for (int32_t tier = 0; tier <= last_tier && left > 0; tier++) {
        Candidates members = {scheduler->tier, 0};
        FOR_EACH (candidate, scheduler->selected)
            if ((*candidate)->tier == tier)
                members.at[members.count++] = *candidate;
        candidates_estimate(scheduler, members);
        int64_t available = total_weight(members, BY_AVAILABLE);
        int32_t taken = (int32_t)MIN(left, available);
        assign_to_clusters(scheduler, members, taken); /* cannot fall short */
        left -= taken;
    }
    return (Failure){left > 0 ? FAILURE_OVERFLOW : FAILURE_NONE, 0};
}

Failure assign_replicas(ClusterScheduler *scheduler)
{
    const ClusterQuery *query = &scheduler->query;
    if (!scheduler->selected.count)
        return (Failure){FAILURE_NOTHING_SELECTED, 0};
    if (!query->request->is_workload)
        return (Failure){0};
    if (query->term && query->term->overflow.count)
        return assign_with_overflow(scheduler);
    return assign_to_clusters(scheduler, scheduler->selected, query->request->replicas);
}
