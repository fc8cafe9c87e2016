/* regions.c - selects clusters under a spread constraint by region, as selectBestClustersByRegion
 * does.
 *
 * Karmada's findFeasiblePaths lists every set of regions that satisfies the constraints, and would
 * not without its last member. That takes exponential time. prioritizePaths then takes the best
 * set, and of that the fewest best regions that still satisfy them. Here dynamic programming finds
 * the same set. */
#include "scheduler/cluster/pass.h"

#include <stdlib.h>
#include <string.h>

enum { REPLICA_POINTS = 1000, MAX_SEARCH_STATES = 1 << 28 };

typedef struct {
    Sym name;
    Candidates members; /* by rank */
    int64_t score;
    bool chosen;
} Region;

typedef struct {
    Region *at;
    size_t count;
} Regions;

typedef struct {
    size_t min_regions, max_regions, min_clusters;
} Bounds;

static bool satisfied(Bounds bounds, size_t regions, size_t clusters)
{
    return regions >= bounds.min_regions && clusters >= bounds.min_clusters;
}

static Region *region_named(Regions regions, Sym name)
{
    FOR_EACH (region, regions)
        if (region->name == name)
            return region;
    return NULL;
}

static Regions group_by_region(Arena *arena, Candidates ranked)
{
    Regions regions = {ARENA_NEW(arena, Region, ranked.count), 0};
    Region **homes = ARENA_NEW(arena, Region *, ranked.count);
    for (size_t i = 0; i < ranked.count; i++) {
        Sym name = ranked.at[i]->cluster->spec->region;
        Region *known = region_named(regions, name);
        homes[i] = known ? known : &regions.at[regions.count++];
        homes[i]->name = name;
        homes[i]->members.count++;
    }
    FOR_EACH (region, regions)
        region->members = (Candidates){ARENA_NEW(arena, Candidate *, region->members.count), 0};
    for (size_t i = 0; i < ranked.count; i++)
        homes[i]->members.at[homes[i]->members.count++] = ranked.at[i];
    return regions;
}

/* Follows calcGroupScoreForDuplicate. */
static int64_t group_score_for_duplicated(Candidates members, int32_t replicas)
{
    int64_t fitting = 0, scores = 0;
    FOR_EACH (member, members)
        if (candidate_available(*member) >= replicas) {
            fitting++;
            scores += (*member)->score;
        }
    return fitting ? REPLICA_POINTS * fitting + scores / fitting : 0;
}

/* Follows calcGroupScore. */
static int64_t group_score(Candidates members, int32_t replicas, Bounds bounds)
{
    int64_t parts = (int64_t)MAX(bounds.min_regions, 1);
    int64_t target = (replicas + parts - 1) / parts;
    size_t least = MAX(bounds.min_clusters, bounds.min_regions), taken = 0;
    int64_t available = 0, scores = 0;
    do {
        available += candidate_available(members.at[taken]);
        scores += members.at[taken++]->score;
    } while (taken < members.count && (taken < least || available < target));
    return REPLICA_POINTS * MIN(target, available) + scores / (int64_t)taken;
}

static int by_score(const void *left, const void *right)
{
    const Region *a = left, *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : strcmp(a->name, b->name);
}

static int by_size(const void *left, const void *right)
{
    size_t a = ((const Region *)left)->members.count, b = ((const Region *)right)->members.count;
    return a != b ? COMPARE(a, b) : by_score(left, right);
}

/* The best that the regions still to come can add to a set. */
typedef struct {
    int64_t score;
    size_t clusters;
    bool possible;
} Gain;

/* A partial set is identified by its size and its surplus: its clusters beyond one for each region,
 * capped where more cannot matter. */
typedef struct {
    Bounds bounds;
    size_t sizes, surpluses; /* how many values each can take */
    Gain *gains;             /* by size and surplus */
    uint8_t *takes;          /* a bit for each region, size and surplus */
} Search;

static size_t state_of(const Search *search, size_t region, size_t size, size_t surplus)
{
    return (region * search->sizes + size) * search->surpluses + surplus;
}

static size_t surplus_with(const Search *search, size_t surplus, const Region *region)
{
    return MIN(surplus + region->members.count - 1, search->surpluses - 1);
}

/* Among equal sets Karmada takes the first that it finds, which is the one with the earlier
 * region. */
static bool worth_taking(Gain with, Gain without)
{
    if (!with.possible || !without.possible)
        return with.possible;
    return with.score != without.score ? with.score > without.score
                                       : with.clusters >= without.clusters;
}

static void weigh_region(Search *search, const Region *region, size_t index)
{
    for (size_t size = 0; size + 1 < search->sizes; size++)
        for (size_t surplus = 0; surplus < search->surpluses; surplus++) {
            if (satisfied(search->bounds, size, size + surplus))
                break;
            size_t next = state_of(search, 0, size + 1, surplus_with(search, surplus, region));
            Gain with = search->gains[next];
            with.score += region->score;
            with.clusters += region->members.count;
            Gain *best = &search->gains[state_of(search, 0, size, surplus)];
            if (worth_taking(with, *best)) {
                *best = with;
                size_t bit = state_of(search, index, size, surplus);
                search->takes[bit / 8] |= 1U << bit % 8;
            }
        }
}

static Failure choose_best_set(Arena *arena, Regions regions, size_t clusters, Bounds bounds)
{
    size_t largest = MIN(regions.count, MAX(bounds.min_regions, bounds.min_clusters));
    Search search = {.bounds = bounds,
                     .sizes = MIN(largest, bounds.max_regions) + 1,
                     .surpluses = MIN(bounds.min_clusters, clusters - regions.count) + 1};
    if ((double)regions.count * (double)search.sizes * (double)search.surpluses > MAX_SEARCH_STATES)
        return (Failure){FAILURE_MANY_REGIONS, MAX_SEARCH_STATES};
    search.gains = ARENA_NEW(arena, Gain, search.sizes * search.surpluses);
    search.takes = arena_alloc(arena, state_of(&search, regions.count, 0, 0) / 8 + 1);
    for (size_t size = 0; size < search.sizes; size++)
        for (size_t surplus = 0; surplus < search.surpluses; surplus++)
            search.gains[state_of(&search, 0, size, surplus)].possible =
                satisfied(bounds, size, size + surplus);

    qsort(regions.at, regions.count, sizeof *regions.at, by_size);
    for (size_t i = regions.count; i-- > 0;)
        weigh_region(&search, &regions.at[i], i);
    size_t size = 0, surplus = 0;
    for (size_t i = 0; i < regions.count; i++) {
        size_t bit = state_of(&search, i, size, surplus);
        regions.at[i].chosen = search.takes[bit / 8] >> bit % 8 & 1;
        if (regions.at[i].chosen) {
            size++;
            surplus = surplus_with(&search, surplus, &regions.at[i]);
        }
    }
    return (Failure){size ? FAILURE_NONE : FAILURE_FEW_CLUSTERS_IN_REGIONS, 0};
}

static Regions shortest_sufficient_prefix(Regions regions, Bounds bounds)
{
    qsort(regions.at, regions.count, sizeof *regions.at, by_score);
    size_t count = 0, clusters = 0;
    FOR_EACH (region, regions)
        if (region->chosen && !satisfied(bounds, count, clusters)) {
            clusters += region->members.count;
            regions.at[count++] = *region;
        }
    return (Regions){regions.at, count};
}

Failure select_by_region(ClusterScheduler *scheduler, SpreadRule regions, SpreadRule clusters)
{
    const ClusterRequest *request = scheduler->query.request;
    Bounds bounds = {(size_t)regions.least, (size_t)regions.most, (size_t)clusters.least};
    Arena *arena = scheduler->scratch;
    arena_reset(arena);
    Candidates *selected = &scheduler->selected;
    candidates_rank(scheduler, *selected);
    Candidates ranked = {arena_copy(arena, selected->at, selected->count * sizeof *selected->at),
                         selected->count};

    Regions all = group_by_region(arena, ranked);
    if (all.count < bounds.min_regions)
        return (Failure){FAILURE_FEW_REGIONS, 0};
    FOR_EACH (region, all)
        region->score = request->placement->division == DIVISION_DUPLICATED
                            ? group_score_for_duplicated(region->members, request->replicas)
                            : group_score(region->members, request->replicas, bounds);
    Failure failure = choose_best_set(arena, all, ranked.count, bounds);
    if (failure.kind != FAILURE_NONE)
        return failure;

    Regions chosen = shortest_sufficient_prefix(all, bounds);
    selected->count = 0;
    FOR_EACH (region, chosen)
        selected->at[selected->count++] = region->members.at[0];
    for (size_t i = 0; i < ranked.count && selected->count < (size_t)clusters.most; i++) {
        const Region *region = region_named(chosen, ranked.at[i]->cluster->spec->region);
        if (region && region->members.at[0] != ranked.at[i])
            selected->at[selected->count++] = ranked.at[i];
    }
    return failure;
}
