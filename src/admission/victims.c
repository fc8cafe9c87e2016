#include "admission/victims.h"

#include "admission/candidates.h"
#include "state/binding_groups.h"
#include "state/victim_rank.h"

static VictimRank rank_of_candidate(const VictimCandidate *candidate)
{
    return candidate->holding == HOLDING_RESERVED ? victim_rank_of_reserved(candidate->binding)
                                                  : victim_rank_of_running(candidate->binding);
}

/* Those that are spared first come first. Room that is being vacated is taken before any other. */
static int by_claim_to_stay(const void *left, const void *right)
{
    const VictimCandidate *a = *(VictimCandidate *const *)left,
                          *b = *(VictimCandidate *const *)right;
    if ((a->holding == HOLDING_VACATING) != (b->holding == HOLDING_VACATING))
        return a->holding == HOLDING_VACATING ? 1 : -1;
    VictimRank first = rank_of_candidate(a), second = rank_of_candidate(b);
    return fit_turn_compare(&second, &first);
}

/* A reservation stays only along with the victims that it counts on. */
static void try_to_spare(Victims *victims, VictimCandidate *candidate)
{
    g_autoptr(GPtrArray) together = g_ptr_array_new();
    g_ptr_array_add(together, candidate);
    bool may_stay = true;
    if (candidate->claims) {
        FOR_EACH_IN (VictimCandidate, other, victims->optional) {
            if (other->claimer != candidate || !other->lifted)
                continue;
            may_stay &= !other->kept_lifted;
            g_ptr_array_add(together, other);
        }
    }
    if (may_stay) {
        FOR_EACH_IN (VictimCandidate, each, together)
            candidate_set_lifted(each, false);
        if (victims->fits(victims->context))
            return;
        FOR_EACH_IN (VictimCandidate, each, together)
            candidate_set_lifted(each, true);
    }
    candidate->kept_lifted = true;
}

typedef struct {
    int64_t top_priority;
    size_t count;
} Cost;

/* With the candidates to choose from lifted: spares all that can stay. False if it never fits. */
static bool spare_all(Victims *victims, Cost *cost)
{
    if (!victims->fits(victims->context))
        return false;
    *cost = (Cost){INT64_MIN, 0};
    FOR_EACH_IN (VictimCandidate, candidate, victims->optional)
        candidate->kept_lifted = false;
    FOR_EACH_IN (VictimCandidate, candidate, victims->optional) {
        if (candidate->lifted)
            try_to_spare(victims, candidate);
        if (candidate->lifted && candidate->holding != HOLDING_VACATING)
            *cost = (Cost){MAX(cost->top_priority, binding_priority(candidate->binding)),
                           cost->count + 1};
    }
    return true;
}

static bool has_pods_among(const VictimCandidate *candidate, ClusterList clusters)
{
    FOR_EACH (cluster, clusters)
        if (candidate_has_pods_in(candidate, *cluster))
            return true;
    return false;
}

static void lift_in(Victims *victims, ClusterList clusters, int64_t top_priority)
{
    FOR_EACH_IN (VictimCandidate, candidate, victims->optional)
        candidate_set_lifted(candidate, candidate->holding == HOLDING_VACATING ||
                                            (binding_priority(candidate->binding) <= top_priority &&
                                             has_pods_among(candidate, clusters)));
    FOR_EACH_IN (VictimCandidate, candidate, victims->optional)
        if (candidate->lifted && candidate->claimer)
            candidate_set_lifted(candidate->claimer, true);
}

static void keep_as_best(Victims *victims)
{
    FOR_EACH_IN (VictimCandidate, candidate, victims->optional)
        candidate->best = candidate->lifted;
}

/* Whether victims in just these members cost less than the best so far, which they then become. */
static bool is_cheaper_in(Victims *victims, ClusterList clusters, Cost *best)
{
    lift_in(victims, clusters, best->top_priority);
    Cost cost;
    if (!spare_all(victims, &cost) || cost.top_priority > best->top_priority ||
        (cost.top_priority == best->top_priority && cost.count >= best->count))
        return false;
    *best = cost;
    keep_as_best(victims);
    return true;
}

/* Drops the member that has the most victims of the best choice; false if none has several. */
static bool drop_dearest(const Victims *victims, GPtrArray *clusters)
{
    size_t most = 1;
    Cluster *dearest = NULL;
    FOR_EACH_IN (Cluster, cluster, clusters) {
        size_t count = 0;
        FOR_EACH_IN (const VictimCandidate, candidate, victims->optional)
            count += candidate->best && candidate->holding != HOLDING_VACATING &&
                     candidate_has_pods_in(candidate, cluster);
        dearest = count > most ? cluster : dearest;
        most = MAX(most, count);
    }
    return dearest && g_ptr_array_remove(clusters, dearest);
}

/* Sparing over all members finds the lowest top priority. One member alone may need fewer victims,
 * and so may the others without the dearest. */
static void prefer_cheaper_members(Victims *victims, Cost best)
{
    keep_as_best(victims);
    candidates_gather_by_member(victims, best.top_priority);
    g_ptr_array_sort(victims->optional, by_claim_to_stay);
    FOR_EACH_IN (Cluster, cluster, victims->engine->fleet.clusters)
        if (best.count > 1)
            is_cheaper_in(victims, (ClusterList){&cluster, 1}, &best);
    g_autoptr(GPtrArray) others = g_ptr_array_copy(victims->engine->fleet.clusters, NULL, NULL);
    while (best.count > 2 && others->len > 2 && drop_dearest(victims, others) &&
           is_cheaper_in(victims, clusters_in(others), &best))
        continue;
    FOR_EACH_IN (VictimCandidate, candidate, victims->optional)
        candidate_set_lifted(candidate, candidate->best);
}

static void add_job(QuotaJob *job, const VictimCandidate *candidate, GPtrArray *jobs)
{
    if (job && job->evicted == (candidate->holding == HOLDING_VACATING))
        g_ptr_array_add(jobs, job);
}

static bool is_forced(const Victims *victims, const QuotaJob *group)
{
    FOR_EACH_IN (const VictimCandidate, candidate, victims->forced)
        if (candidate->group == group)
            return true;
    return false;
}

/* Those whose quota comes back if the candidate goes. */
static void add_jobs(const Victims *victims, const VictimCandidate *candidate, GPtrArray *jobs)
{
    const Admission *admission = &candidate->binding->admission;
    if (candidate->holding == HOLDING_RESERVED)
        add_job(admission->quota_asked, candidate, jobs);
    else if (candidate->group || !admission->parts)
        add_job(candidate->group ? candidate->group : admission->quota_held, candidate, jobs);
    else
        FOR_EACH_PART (part, candidate->binding)
            if (!is_forced(victims, part))
                add_job(part, candidate, jobs);
}

static void add_lifted_jobs(const Victims *victims, const GPtrArray *candidates, GPtrArray *jobs)
{
    FOR_EACH_IN (VictimCandidate, candidate, candidates)
        if (candidate->lifted)
            add_jobs(victims, candidate, jobs);
}

/* Victims that go for their room give their quota back too, which may be all that is needed. */
static void spare_for_quota(Victims *victims)
{
    FOR_EACH_IN (VictimCandidate, candidate, victims->forced) {
        if (candidate->holding != HOLDING_RUNNING || candidate->binding->admission.claimed_by)
            continue;
        candidate_set_lifted(candidate, false);
        g_autoptr(GPtrArray) jobs = g_ptr_array_new();
        add_lifted_jobs(victims, victims->forced, jobs);
        add_lifted_jobs(victims, victims->optional, jobs);
        if (!quota_fits_without(victims->engine->admission.quota, victims->job, victims->flavors,
                                (QuotaJob *const *)jobs->pdata, jobs->len) ||
            !victims->fits(victims->context))
            candidate_set_lifted(candidate, true);
    }
}

static int by_order_of_taking(const void *left, const void *right)
{
    const QuotaJob *a = *(QuotaJob *const *)left, *b = *(QuotaJob *const *)right;
    bool is_reserved = a == binding_of_job(a)->admission.quota_asked;
    if (is_reserved != (b == binding_of_job(b)->admission.quota_asked))
        return is_reserved ? -1 : 1;
    return quota_victim_precedes(a, b) ? -1 : quota_victim_precedes(b, a);
}

/* Each was judged alone, but a queue yields only for as long as it borrows. */
static bool quota_allows_them_all(const Victims *victims)
{
    g_autoptr(GPtrArray) granted = g_ptr_array_new(), wanted = g_ptr_array_new();
    add_lifted_jobs(victims, victims->forced, granted);
    add_lifted_jobs(victims, victims->optional, wanted);
    g_ptr_array_sort(wanted, by_order_of_taking);
    return quota_yields_room(victims->engine->admission.quota, victims->job, granted, wanted);
}

bool victims_make_room(Victims *victims, bool was_promised)
{
    Engine *engine = victims->engine;
    if (!candidates_gather(victims, was_promised))
        return false;
    g_ptr_array_sort(victims->optional, by_claim_to_stay);

    FOR_EACH_IN (VictimCandidate, candidate, victims->optional)
        candidate_set_lifted(candidate, true);
    Cost cost;
    if (!spare_all(victims, &cost))
        return false;
    if (cost.count > 1 && engine->fleet.clusters->len > 1)
        prefer_cheaper_members(victims, cost);
    spare_for_quota(victims);
    return !victims->job || quota_allows_them_all(victims);
}

static void list_lifted(const Victims *victims, const GPtrArray *candidates, Plan *plan)
{
    FOR_EACH_IN (VictimCandidate, candidate, candidates) {
        if (!candidate->lifted)
            continue;
        if (candidate->holding == HOLDING_VACATING)
            g_ptr_array_extend(plan->vacating, candidate->pods, NULL, NULL);
        else if (!candidate->group)
            g_ptr_array_add(candidate->holding == HOLDING_RUNNING ? plan->victims : plan->displaced,
                            candidate->binding);
        else if (!g_ptr_array_find(plan->shrunk, candidate->binding, NULL))
            g_ptr_array_add(plan->shrunk, candidate->binding);
        if (candidate->holding == HOLDING_RESERVED || !victims->job)
            continue;
        g_autoptr(GPtrArray) jobs = g_ptr_array_new();
        add_jobs(victims, candidate, jobs);
        FOR_EACH_IN (QuotaJob, job, jobs)
            if (quota_is_shared(victims->job, job))
                g_ptr_array_add(plan->quota_claims, job);
    }
}

void victims_list(const Victims *victims, Plan *plan)
{
    list_lifted(victims, victims->forced, plan);
    list_lifted(victims, victims->optional, plan);
    for (guint i = plan->shrunk->len; i-- > 0;)
        if (g_ptr_array_find(plan->victims, plan->shrunk->pdata[i], NULL))
            g_ptr_array_remove_index(plan->shrunk, i);
}
