/* scheduler.c - runs a pass: tries each affinity term in turn, until one takes all the replicas.
 *
 * Follows Karmada's scheduleResourceBindingWithClusterAffinities. */
#include "scheduler/cluster/pass.h"

ClusterScheduler *cluster_scheduler_new(const Registry *registry, bool reference)
{
    ClusterScheduler *scheduler = g_new0(ClusterScheduler, 1);
    scheduler->plugins = registry->cluster_plugins;
    scheduler->reference = reference;
    scheduler->scratch = arena_new();
    cluster_scheduler_set_clusters(scheduler, (ClusterList){0});
    return scheduler;
}

static void free_tables(ClusterScheduler *scheduler)
{
    filter_cache_free(scheduler->cache);
    g_free(scheduler->states);
    g_free(scheduler->candidates);
    g_free(scheduler->selected.at);
    g_free(scheduler->tier);
    webster_clear(&scheduler->webster);
    g_free(scheduler->assignments);
}

void cluster_scheduler_free(ClusterScheduler *scheduler)
{
    if (!scheduler)
        return;
    free_tables(scheduler);
    arena_free(scheduler->scratch);
    g_free(scheduler);
}

void cluster_scheduler_set_clusters(ClusterScheduler *scheduler, ClusterList clusters)
{
    free_tables(scheduler);
    scheduler->clusters = clusters;
    scheduler->state_count = 0;
    FOR_EACH (cluster, clusters)
        scheduler->state_count = MAX(scheduler->state_count, (size_t)(*cluster)->id + 1);
    scheduler->cache = filter_cache_new(clusters.count);
    scheduler->states = g_new0(ClusterState, scheduler->state_count);
    scheduler->candidates = g_new(Candidate, clusters.count);
    scheduler->selected = (Candidates){g_new(Candidate *, clusters.count), 0};
    scheduler->tier = g_new(Candidate *, clusters.count);
    scheduler->webster = webster_new(clusters.count);
    scheduler->assignments = g_new(Assignment, clusters.count);
}

static void index_request(ClusterScheduler *scheduler, const ClusterRequest *request)
{
    uint64_t stamp = ++scheduler->stamp;
    for (size_t i = 0; i < request->previous.count; i++) {
        const Assignment *previous = &request->previous.at[i];
        if (previous->cluster->id >= scheduler->state_count)
            continue;
        ClusterState *state = &scheduler->states[previous->cluster->id];
        state->previous_stamp = stamp;
        state->position = (int32_t)i + 1;
        state->previous = previous->replicas;
    }
    FOR_EACH (cluster, request->only)
        if ((*cluster)->id < scheduler->state_count)
            scheduler->states[(*cluster)->id].only_stamp = stamp;
}

const AffinityTerm *pass_first_term(const ClusterRequest *request)
{
    AffinityTerms terms = request->placement->rules->terms;
    if (!terms.count)
        return NULL;
    const AffinityTerm *observed =
        request->fresh ? NULL : affinity_terms_find(terms, request->affinity_name);
    return observed ? observed : terms.at;
}

static const AffinityTerm *next_term(const ClusterRequest *request, const AffinityTerm *term)
{
    AffinityTerms terms = request->placement->rules->terms;
    return term && term + 1 < terms.at + terms.count ? term + 1 : NULL;
}

/* A sole candidate's estimate only has to reach the replicas. But if spread constraints may still
 * refuse it, a later term would need the full estimate. */
static int32_t sufficient_estimate(const ClusterScheduler *scheduler)
{
    const ClusterRequest *request = scheduler->query.request;
    if (scheduler->exhaustive || scheduler->candidate_count > 1 ||
        (request->placement->rules->spread.count && next_term(request, scheduler->query.term)))
        return INT32_MAX;
    return MAX(request->replicas - scheduler->candidates[0].previous, 0);
}

Failure pass_try_term(ClusterScheduler *scheduler, const AffinityTerm *term)
{
    scheduler->query.term = term;
    candidates_find(scheduler);
    if (!scheduler->candidate_count)
        return (Failure){FAILURE_NO_CLUSTER_FITS, 0};
    scheduler->enough = sufficient_estimate(scheduler);
    Failure failure = select_clusters(scheduler);
    if (failure.kind == FAILURE_NONE)
        return assign_replicas(scheduler);
    scheduler->selected.count = 0;
    return failure;
}

static PassOutcome outcome_of(Failure failure)
{
    switch (failure.kind) {
    case FAILURE_NONE:
        return PASS_PLACED;
    case FAILURE_NO_CLUSTER_FITS:
        return PASS_NO_CLUSTER_FITS;
    case FAILURE_SELECTION_TOO_SMALL:
        return failure.count > 0 ? PASS_NO_ROOM : PASS_FAILED;
    case FAILURE_FRESH_SCALE:
    case FAILURE_SCALE_UP:
    case FAILURE_OVERFLOW:
        return PASS_NO_ROOM;
    default:
        return PASS_FAILED;
    }
}

static int by_name(const void *a, const void *b)
{
    return COMPARE(*(Candidate *const *)a, *(Candidate *const *)b);
}

static Assignments gather_assignments(ClusterScheduler *scheduler)
{
    size_t count = 0;
    if (scheduler->query.request->is_workload) {
        for (size_t i = 0; i < scheduler->candidate_count; i++) {
            const Candidate *candidate = &scheduler->candidates[i];
            scheduler->assignments[count] = (Assignment){candidate->cluster, candidate->assigned};
            count += candidate->assigned > 0;
        }
    } else {
        candidates_sort(scheduler->selected, by_name);
        FOR_EACH (candidate, scheduler->selected)
            scheduler->assignments[count++] = (Assignment){(*candidate)->cluster, 0};
    }
    return (Assignments){scheduler->assignments, count};
}

ScheduleResult pass_run(ClusterScheduler *scheduler, const ClusterRequest *request, bool exhaustive)
{
    scheduler->query.request = request;
    scheduler->exhaustive = exhaustive;
    index_request(scheduler, request);

    ScheduleResult decision = {.affinity_name = request->affinity_name};
    const AffinityTerm *first = pass_first_term(request), *term = first;
    do {
        PassOutcome outcome = outcome_of(pass_try_term(scheduler, term));
        if (outcome == PASS_PLACED)
            return (ScheduleResult){.outcome = PASS_PLACED,
                                    .assignments = gather_assignments(scheduler),
                                    .affinity_name = term ? term->name : NULL};
        if (term == first)
            decision.outcome = outcome;
        decision.lacks_room |= outcome == PASS_NO_ROOM;
    } while ((term = next_term(request, term)));
    if (decision.outcome == PASS_FAILED && decision.lacks_room)
        decision.outcome = PASS_NO_ROOM;
    return decision;
}

ScheduleResult cluster_scheduler_pass(ClusterScheduler *scheduler, const ClusterRequest *request)
{
    return pass_run(scheduler, request, false);
}

bool cluster_scheduler_accepts(ClusterScheduler *scheduler, const ClusterRequest *request)
{
    scheduler->query.request = request;
    scheduler->query.term = pass_first_term(request);
    index_request(scheduler, request);
    candidates_find(scheduler);
    return scheduler->candidate_count >= request->only.count;
}
