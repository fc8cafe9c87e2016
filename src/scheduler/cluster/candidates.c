/* candidates.c - filters, estimates, scores and sorts the clusters.
 *
 * Follows findClustersThatFit, calAvailableReplicas, prioritizeClusters and sortClusters. Most
 * filters depend on the placement and not on the binding, so their answers are kept in a
 * direct-mapped cache. A collision costs only time. */
#include "scheduler/cluster/pass.h"
#include "util/random.h"

#include <stdlib.h>

enum { MAX_LINES = 1024, MAX_CACHED_CLUSTERS = 1 << 19 };

typedef struct {
    Cluster *cluster;
    int64_t static_weight;
    int32_t tier;
    bool only_if_previous;
} Eligible;

typedef struct {
    const Placement *placement; /* NULL while the line is empty */
    const AffinityTerm *term;
    ApiKind api;
    bool is_workload;
    Eligible *at;
    size_t count;
} CacheLine;

struct FilterCache {
    size_t line_count; /* a power of two */
    CacheLine lines[];
};

FilterCache *filter_cache_new(size_t cluster_count)
{
    size_t line_count = MAX_LINES;
    while (line_count > 1 && line_count * cluster_count > MAX_CACHED_CLUSTERS)
        line_count /= 2;
    FilterCache *cache = g_malloc0(sizeof *cache + line_count * sizeof(CacheLine));
    cache->line_count = line_count;
    return cache;
}

void filter_cache_free(FilterCache *cache)
{
    for (size_t i = 0; cache && i < cache->line_count; i++)
        g_free(cache->lines[i].at);
    g_free(cache);
}

static bool is_leaving(const Cluster *cluster)
{
    return cluster->gone || (cluster->object && cluster->object->deleting);
}

bool cluster_scheduler_fits(const ClusterScheduler *scheduler, const ClusterRequest *request,
                            const Cluster *cluster, bool is_previous)
{
    ClusterQuery query = {request, pass_first_term(request)};
    for (const ClusterPlugin *const *each = scheduler->plugins; *each; each++) {
        const ClusterPlugin *plugin = *each;
        if (plugin->filter && !(plugin->skips_previous && is_previous) &&
            (!plugin->applies_to || plugin->applies_to(request)) &&
            !plugin->filter(&query, cluster))
            return false;
    }
    return !is_leaving(cluster);
}

static bool run_cached_filters(const ClusterScheduler *scheduler, Cluster *cluster,
                               Eligible *eligible)
{
    const ClusterQuery *query = &scheduler->query;
    if (is_leaving(cluster))
        return false;
    *eligible = (Eligible){.cluster = cluster};
    for (const ClusterPlugin *const *each = scheduler->plugins; *each; each++) {
        const ClusterPlugin *plugin = *each;
        if (!plugin->filter || plugin->applies_to || plugin->filter(query, cluster))
            continue;
        if (!plugin->skips_previous)
            return false;
        eligible->only_if_previous = true;
    }
    if (query->term && query->term->overflow.count)
        eligible->tier = affinity_term_tier(query->term, cluster);
    eligible->static_weight = static_weight_of(query->request->placement->rules->weights, cluster);
    return true;
}

static const CacheLine *eligible_clusters(ClusterScheduler *scheduler)
{
    const ClusterRequest *request = scheduler->query.request;
    const AffinityTerm *term = scheduler->query.term;
    uint64_t hash = hash_mix((uintptr_t)request->placement + request->is_workload,
                             (uintptr_t)term * 3 + (uintptr_t)request->api.kind_name * 5);
    CacheLine *line = &scheduler->cache->lines[hash & (scheduler->cache->line_count - 1)];
    if (!scheduler->reference && line->placement == request->placement && line->term == term &&
        line->api.kind_name == request->api.kind_name &&
        line->api.api_version == request->api.api_version &&
        line->is_workload == request->is_workload)
        return line;

    Eligible *room = line->at ? line->at : g_new(Eligible, scheduler->clusters.count);
    *line = (CacheLine){request->placement, term, request->api, request->is_workload, room, 0};
    FOR_EACH (cluster, scheduler->clusters)
        line->count += run_cached_filters(scheduler, *cluster, &line->at[line->count]);
    return line;
}

static size_t run_uncached_filter(ClusterScheduler *scheduler, const ClusterPlugin *plugin,
                                  size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const Candidate *candidate = &scheduler->candidates[i];
        if ((plugin->skips_previous && candidate->position) ||
            plugin->filter(&scheduler->query, candidate->cluster))
            scheduler->candidates[kept++] = *candidate;
    }
    return kept;
}

void candidates_find(ClusterScheduler *scheduler)
{
    const ClusterRequest *request = scheduler->query.request;
    const CacheLine line = *eligible_clusters(scheduler);
    size_t count = 0;
    FOR_EACH (eligible, line) {
        const ClusterState *state = &scheduler->states[eligible->cluster->id];
        bool is_previous = state->previous_stamp == scheduler->stamp;
        if ((eligible->only_if_previous && !is_previous) ||
            (request->only.count && state->only_stamp != scheduler->stamp))
            continue;
        scheduler->candidates[count++] = (Candidate){.cluster = eligible->cluster,
                                                     .static_weight = eligible->static_weight,
                                                     .tier = eligible->tier,
                                                     .position = is_previous ? state->position : 0,
                                                     .previous = is_previous ? state->previous : 0};
    }
    for (const ClusterPlugin *const *plugin = scheduler->plugins; *plugin; plugin++)
        if ((*plugin)->applies_to && (*plugin)->applies_to(request))
            count = run_uncached_filter(scheduler, *plugin, count);

    for (size_t i = 0; i < count; i++)
        scheduler->selected.at[i] = &scheduler->candidates[i];
    scheduler->candidate_count = scheduler->selected.count = count;
}

void candidates_estimate(ClusterScheduler *scheduler, Candidates candidates)
{
    const ClusterRequest *request = scheduler->query.request;
    FOR_EACH (each, candidates) {
        Candidate *candidate = *each;
        ClusterState *state = &scheduler->states[candidate->cluster->id];
        if (request->replicas == 0) {
            state->estimate = INT32_MAX;
        } else if (state->estimate_stamp != scheduler->stamp) {
            int32_t enough = scheduler->enough;
            state->estimate =
                enough ? request->estimate(candidate->cluster, enough, request->context) : 0;
            state->estimate_stamp = scheduler->stamp;
        }
        candidate->estimate = state->estimate;
    }
}

void candidates_sort(Candidates candidates, int (*compare)(const void *, const void *))
{
    if (candidates.count > 1)
        qsort(candidates.at, candidates.count, sizeof *candidates.at, compare);
}

static int by_rank(const void *left, const void *right)
{
    const Candidate *a = *(const Candidate *const *)left, *b = *(const Candidate *const *)right;
    if (a->tier != b->tier)
        return COMPARE(a->tier, b->tier);
    if (a->score != b->score)
        return COMPARE(b->score, a->score);
    if (candidate_available(a) != candidate_available(b))
        return COMPARE(candidate_available(b), candidate_available(a));
    return COMPARE(a, b); /* the array is sorted by name */
}

bool candidate_outranks(const Candidate *a, const Candidate *b)
{
    return by_rank(&a, &b) < 0;
}

void candidates_score(ClusterScheduler *scheduler, Candidates candidates)
{
    candidates_estimate(scheduler, candidates);
    FOR_EACH (candidate, candidates)
        (*candidate)->score = 0;
    for (const ClusterPlugin *const *plugin = scheduler->plugins; *plugin; plugin++)
        for (size_t i = 0; (*plugin)->score && i < candidates.count; i++)
            candidates.at[i]->score += (*plugin)->score(&scheduler->query, candidates.at[i]);
}

void candidates_rank(ClusterScheduler *scheduler, Candidates candidates)
{
    candidates_score(scheduler, candidates);
    candidates_sort(candidates, by_rank);
}
