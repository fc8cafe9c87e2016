/* scheduler.c - a pass: the affinity terms in turn, until one takes all the replicas. */
#include "scheduler/cluster/pass.h"
#include "scheduler/registry.h"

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
    g_free(scheduler->notes);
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
    scheduler->note_count = 0;
    FOR_EACH (cluster, clusters)
        scheduler->note_count = MAX(scheduler->note_count, (size_t)(*cluster)->id + 1);
    scheduler->cache = filter_cache_new(clusters.count);
    scheduler->notes = g_new0(ClusterNotes, scheduler->note_count);
    scheduler->candidates = g_new(Candidate, clusters.count);
    scheduler->selected = (Candidates){g_new(Candidate *, clusters.count), 0};
    scheduler->tier = g_new(Candidate *, clusters.count);
    scheduler->webster = webster_new(clusters.count);
    scheduler->assignments = g_new(Assignment, clusters.count);
}

static void take_notes(ClusterScheduler *scheduler, const ClusterRequest *request)
{
    uint64_t stamp = ++scheduler->stamp;
    for (size_t i = 0; i < request->previous.count; i++) {
        const Assignment *previous = &request->previous.at[i];
        if (previous->cluster->id >= scheduler->note_count)
            continue;
        ClusterNotes *notes = &scheduler->notes[previous->cluster->id];
        notes->previous_stamp = stamp;
        notes->position = (int32_t)i + 1;
        notes->previous = previous->replicas;
    }
    FOR_EACH (cluster, request->only)
        if ((*cluster)->id < scheduler->note_count)
            scheduler->notes[(*cluster)->id].only_stamp = stamp;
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

/* A sole candidate only has to hold the replicas. Spread constraints may refuse it all the same,
 * and a later term would then need its estimate in full. */
static int32_t sufficient_estimate(const ClusterScheduler *scheduler)
{
    const ClusterRequest *request = scheduler->query.request;
    if (scheduler->thorough || scheduler->candidate_count > 1 ||
        (request->placement->rules->spread.count && next_term(request, scheduler->query.term)))
        return INT32_MAX;
    return MAX(request->replicas - scheduler->candidates[0].previous, 0);
}

Fault pass_try_term(ClusterScheduler *scheduler, const AffinityTerm *term)
{
    scheduler->query.term = term;
    candidates_find(scheduler);
    if (!scheduler->candidate_count)
        return (Fault){FAULT_NO_CANDIDATE, 0};
    scheduler->enough = sufficient_estimate(scheduler);
    Fault fault = select_clusters(scheduler);
    if (fault.kind == FAULT_NONE)
        return divide_replicas(scheduler);
    scheduler->selected.count = 0;
    return fault;
}

static PassOutcome outcome_of(Fault fault)
{
    switch (fault.kind) {
    case FAULT_NONE:
        return PASS_PLACED;
    case FAULT_NO_CANDIDATE:
        return PASS_NO_CLUSTER_FITS;
    case FAULT_SELECTION_TOO_SMALL:
        return fault.figure > 0 ? PASS_NO_ROOM : PASS_FAILED;
    case FAULT_SHORT_WHEN_FRESH:
    case FAULT_SHORT_WHEN_GROWING:
    case FAULT_SHORT_IN_ALL_TIERS:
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

ClusterDecision pass_run(ClusterScheduler *scheduler, const ClusterRequest *request, bool thorough)
{
    scheduler->query.request = request;
    scheduler->thorough = thorough;
    take_notes(scheduler, request);

    ClusterDecision failure = {.affinity_name = request->affinity_name};
    const AffinityTerm *first = pass_first_term(request), *term = first;
    do {
        PassOutcome outcome = outcome_of(pass_try_term(scheduler, term));
        if (outcome == PASS_PLACED)
            return (ClusterDecision){.outcome = PASS_PLACED,
                                     .assignments = gather_assignments(scheduler),
                                     .affinity_name = term ? term->name : NULL};
        if (term == first)
            failure.outcome = outcome;
        failure.lacks_room |= outcome == PASS_NO_ROOM;
    } while ((term = next_term(request, term)));
    if (failure.outcome == PASS_FAILED && failure.lacks_room)
        failure.outcome = PASS_NO_ROOM;
    return failure;
}

ClusterDecision cluster_scheduler_pass(ClusterScheduler *scheduler, const ClusterRequest *request)
{
    return pass_run(scheduler, request, false);
}

bool cluster_scheduler_accepts(ClusterScheduler *scheduler, const ClusterRequest *request)
{
    scheduler->query.request = request;
    scheduler->query.term = pass_first_term(request);
    take_notes(scheduler, request);
    candidates_find(scheduler);
    return scheduler->candidate_count >= request->only.count;
}
