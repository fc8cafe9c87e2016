/* candidates.c - the clusters that pass the filters, their estimates and their order.
 *
 * Most filters judge a placement, not a binding, so their answers are kept in a direct-mapped
 * cache: a collision costs time and changes nothing else. */
#include "scheduler/cluster/pass.h"
#include "util/random.h"

#include <stdlib.h>

enum { MOST_LINES = 1024, MOST_CACHED_CLUSTERS = 1 << 19 };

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
    size_t line_count = MOST_LINES;
    while (line_count > 1 && line_count * cluster_count > MOST_CACHED_CLUSTERS)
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

static bool judge(const ClusterScheduler *scheduler, Cluster *cluster, Eligible *eligible)
{
    const ClusterQuery *query = &scheduler->query;
    if (cluster->gone || (cluster->object && cluster->object->deleting))
        return false;
    *eligible = (Eligible){.cluster = cluster};
    for (const ClusterPlugin *const *each = scheduler->plugins; *each; each++) {
        const ClusterPlugin *plugin = *each;
        if (!plugin->admits || plugin->concerns || plugin->admits(query, cluster))
            continue;
        if (!plugin->spares_previous)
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
        line->count += judge(scheduler, *cluster, &line->at[line->count]);
    return line;
}

static size_t keep_admitted(ClusterScheduler *scheduler, const ClusterPlugin *plugin, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const Candidate *candidate = &scheduler->candidates[i];
        if ((plugin->spares_previous && candidate->position) ||
            plugin->admits(&scheduler->query, candidate->cluster))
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
        const ClusterNotes *notes = &scheduler->notes[eligible->cluster->id];
        bool is_previous = notes->previous_stamp == scheduler->stamp;
        if ((eligible->only_if_previous && !is_previous) ||
            (request->only.count && notes->only_stamp != scheduler->stamp))
            continue;
        scheduler->candidates[count++] = (Candidate){.cluster = eligible->cluster,
                                                     .static_weight = eligible->static_weight,
                                                     .tier = eligible->tier,
                                                     .position = is_previous ? notes->position : 0,
                                                     .previous = is_previous ? notes->previous : 0};
    }
    for (const ClusterPlugin *const *plugin = scheduler->plugins; *plugin; plugin++)
        if ((*plugin)->concerns && (*plugin)->concerns(request))
            count = keep_admitted(scheduler, *plugin, count);

    for (size_t i = 0; i < count; i++)
        scheduler->selected.at[i] = &scheduler->candidates[i];
    scheduler->candidate_count = scheduler->selected.count = count;
}

void candidates_estimate(ClusterScheduler *scheduler, Candidates candidates)
{
    const ClusterRequest *request = scheduler->query.request;
    FOR_EACH (each, candidates) {
        Candidate *candidate = *each;
        ClusterNotes *notes = &scheduler->notes[candidate->cluster->id];
        if (request->replicas == 0) {
            notes->estimate = INT32_MAX;
        } else if (notes->estimate_stamp != scheduler->stamp) {
            int32_t enough = scheduler->enough;
            notes->estimate =
                enough ? request->estimate(candidate->cluster, enough, request->context) : 0;
            notes->estimate_stamp = scheduler->stamp;
        }
        candidate->estimate = notes->estimate;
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
    return COMPARE(a, b); /* they lie in the order of their names */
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
