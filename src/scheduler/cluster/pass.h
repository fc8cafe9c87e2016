/* pass.h - the stages of one scheduling pass, and the state that they share.
 *
 * Follows Karmada's genericScheduler.Schedule: filter, score, select clusters, assign replicas.
 * Estimates and scores are expensive, so a stage asks for them only when they can change the
 * result. */
#ifndef BERTH_SCHEDULER_CLUSTER_PASS_H
#define BERTH_SCHEDULER_CLUSTER_PASS_H
#include "scheduler/cluster/plugin.h"
#include "scheduler/cluster/webster.h"
#include "util/numbers.h"

typedef struct FilterCache FilterCache;

typedef enum {
    FAILURE_NONE,
    FAILURE_NO_CLUSTER_FITS,
    FAILURE_UNSUPPORTED_SPREAD,
    FAILURE_FEW_CLUSTERS,
    FAILURE_FEW_REGIONS,
    FAILURE_FEW_CLUSTERS_IN_REGIONS,
    FAILURE_MANY_REGIONS,        /* count: the limit */
    FAILURE_SELECTION_TOO_SMALL, /* count: how many were selected */
    FAILURE_NOTHING_SELECTED,
    FAILURE_FRESH_SCALE, /* count: the available replicas, here and below */
    FAILURE_SCALE_UP,
    FAILURE_OVERFLOW,
} FailureKind;

typedef struct {
    FailureKind kind;
    int64_t count;
} Failure;

/* What the current pass knows of a cluster. Each part is valid if its stamp equals the pass's, so
 * nothing needs clearing between passes. */
typedef struct {
    uint64_t previous_stamp, only_stamp, estimate_stamp;
    int32_t position, previous; /* as in Candidate */
    int32_t estimate;
} ClusterState;

typedef struct {
    Candidate **at;
    size_t count;
} Candidates;

struct ClusterScheduler {
    const ClusterPlugin *const *plugins;
    bool reference;
    ClusterList clusters;
    FilterCache *cache;
    ClusterState *states; /* by cluster id */
    size_t state_count;
    Arena *scratch;

    uint64_t stamp;
    ClusterQuery query;
    bool exhaustive; /* estimate in full and always sort, as an explanation needs */
    int32_t enough;  /* the `enough` of this term's estimates */

    /* Each of these has room for all the clusters. */
    Candidate *candidates; /* by name */
    size_t candidate_count;
    Candidates selected; /* at first all the candidates */
    Candidate **tier;
    Webster webster;
    Assignment *assignments;
};

static inline int64_t candidate_available(const Candidate *candidate)
{
    return (int64_t)candidate->estimate + candidate->previous;
}

/* Follows shouldIgnoreSpreadConstraint: under static weights, spread constraints only filter. */
static inline bool spread_selects(const Placement *placement)
{
    return placement->rules->spread.count && placement->division != DIVISION_STATIC;
}

/* scheduler.c */
Failure pass_try_term(ClusterScheduler *scheduler, const AffinityTerm *term);
const AffinityTerm *pass_first_term(const ClusterRequest *request);
ScheduleResult pass_run(ClusterScheduler *scheduler, const ClusterRequest *request,
                        bool exhaustive);

/* candidates.c */
FilterCache *filter_cache_new(size_t cluster_count);
void filter_cache_free(FilterCache *cache);
void candidates_find(ClusterScheduler *scheduler);
void candidates_estimate(ClusterScheduler *scheduler, Candidates candidates);
void candidates_score(ClusterScheduler *scheduler, Candidates candidates); /* also estimates */
void candidates_rank(ClusterScheduler *scheduler, Candidates candidates);  /* scores and sorts */
bool candidate_outranks(const Candidate *a, const Candidate *b); /* once they are scored */
void candidates_sort(Candidates candidates, int (*compare)(const void *, const void *));

/* selection.c and regions.c: these narrow `selected`. */
Failure select_clusters(ClusterScheduler *scheduler);
Failure select_by_region(ClusterScheduler *scheduler, SpreadRule regions, SpreadRule clusters);

/* assignment.c: sets `assigned` of the selected clusters. */
Failure assign_replicas(ClusterScheduler *scheduler);

#endif
