/* division.c - how many replicas each selected cluster gets. */
#include "scheduler/cluster/pass.h"

#include <string.h>

/* What a cluster's share goes by. */
typedef enum { BY_EQUALITY, BY_STATIC_WEIGHT, BY_PREVIOUS, BY_ESTIMATE, BY_AVAILABLE } Measure;

static int64_t weight_of(const Candidate *candidate, Measure measure)
{
    switch (measure) {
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

static int64_t total_weight(Candidates candidates, Measure measure)
{
    int64_t total = 0;
    FOR_EACH (candidate, candidates)
        total = amount_add(total, weight_of(*candidate, measure));
    return total;
}

/* Whether the 32-bit FNV-1a hash of the uid is odd. Its offset and its prime are both odd, so only
 * the lowest bit of each byte tells. */
static bool favours_last_names(Sym uid)
{
    if (!uid || !*uid)
        return false;
    bool odd = true;
    for (const char *byte = uid; *byte; byte++)
        odd ^= *byte & 1;
    return odd;
}

static void add_shares(ClusterScheduler *scheduler, Candidates among, Measure measure,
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
        webster->weights[i] = (double)weight_of(among.at[i], measure);
        webster->orders[i] = (uint32_t)(among.at[i] - scheduler->candidates) ^ flip;
    }
    webster_share(webster, among.count, replicas, scheduler->reference);
    for (size_t i = 0; i < among.count; i++)
        among.at[i]->assigned += webster->seats[i];
}

/* For Aggregated. Growing, the clusters in use come first; shrinking, ties go by their old order.
 * Other ties stay in the order of selection, which without spread constraints is that of rank. */
static bool packs_before(const Candidate *a, const Candidate *b, Measure measure, bool by_rank)
{
    if (measure == BY_ESTIMATE && !a->previous != !b->previous)
        return a->previous;
    int64_t lead = weight_of(a, measure) - weight_of(b, measure);
    if (lead != 0)
        return lead > 0;
    return measure == BY_PREVIOUS ? a->position < b->position : by_rank && candidate_outranks(a, b);
}

/* Moves to the front the heaviest clusters, as few as hold the replicas. */
static Candidates fewest_that_hold(ClusterScheduler *scheduler, Candidates all, Measure measure,
                                   int32_t replicas)
{
    bool by_rank = !spread_selects(scheduler->query.request->placement);
    if (by_rank && measure != BY_PREVIOUS)
        candidates_score(scheduler, all);
    size_t taken = 0;
    for (int64_t held = 0; held < replicas; taken++) {
        size_t best = taken;
        for (size_t i = taken + 1; i < all.count; i++)
            if (packs_before(all.at[i], all.at[best], measure, by_rank))
                best = i;
        Candidate *next = all.at[best];
        memmove(all.at + taken + 1, all.at + taken, (best - taken) * sizeof *all.at);
        all.at[taken] = next;
        held += weight_of(next, measure);
    }
    return (Candidates){all.at, taken};
}

static Fault divide_by_room(ClusterScheduler *scheduler, Candidates among, int32_t replicas)
{
    const ClusterRequest *request = scheduler->query.request;
    int64_t kept = request->previous.count ? total_weight(among, BY_PREVIOUS) : 0;
    Measure measure = request->fresh ? BY_AVAILABLE : kept > replicas ? BY_PREVIOUS : BY_ESTIMATE;
    if (measure == BY_ESTIMATE && kept > 0) {
        FOR_EACH (candidate, among)
            (*candidate)->assigned = (*candidate)->previous;
        replicas -= (int32_t)kept;
    }
    if (replicas == 0)
        return (Fault){0};

    if (measure != BY_PREVIOUS) {
        candidates_estimate(scheduler, among);
        int64_t room = total_weight(among, measure);
        if (room < replicas)
            return (Fault){request->fresh ? FAULT_SHORT_WHEN_FRESH : FAULT_SHORT_WHEN_GROWING,
                           room};
    }
    if (request->placement->division == DIVISION_AGGREGATED)
        among = fewest_that_hold(scheduler, among, measure, replicas);
    add_shares(scheduler, among, measure, replicas);
    return (Fault){0};
}

static Fault divide_among(ClusterScheduler *scheduler, Candidates among, int32_t replicas)
{
    switch ((Division)scheduler->query.request->placement->division) {
    case DIVISION_DUPLICATED:
        FOR_EACH (candidate, among)
            (*candidate)->assigned = replicas;
        return (Fault){0};
    case DIVISION_STATIC:
        add_shares(scheduler, among,
                   total_weight(among, BY_STATIC_WEIGHT) ? BY_STATIC_WEIGHT : BY_EQUALITY,
                   replicas);
        return (Fault){0};
    default:
        return divide_by_room(scheduler, among, replicas);
    }
}

/* Each tier of the overflow affinities takes what it can hold of what the earlier ones left. */
static Fault divide_by_tier(ClusterScheduler *scheduler)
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
        divide_among(scheduler, members, taken); /* cannot fall short */
        left -= taken;
    }
    return (Fault){left > 0 ? FAULT_SHORT_IN_ALL_TIERS : FAULT_NONE, 0};
}

Fault divide_replicas(ClusterScheduler *scheduler)
{
    const ClusterQuery *query = &scheduler->query;
    if (!scheduler->selected.count)
        return (Fault){FAULT_NOTHING_SELECTED, 0};
    if (!query->request->is_workload)
        return (Fault){0};
    if (query->term && query->term->overflow.count)
        return divide_by_tier(scheduler);
    return divide_among(scheduler, scheduler->selected, query->request->replicas);
}
