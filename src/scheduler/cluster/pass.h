/* pass.h - the stages of one pass of the cluster scheduler, and the state that they share.
 *
 * Under each affinity term: filter, select, divide. Estimates and scores are costly, so a stage
 * asks for them only once it knows that they can matter. */
#ifndef BERTH_SCHEDULER_CLUSTER_PASS_H
#define BERTH_SCHEDULER_CLUSTER_PASS_H
#include "scheduler/cluster/plugin.h"
#include "scheduler/cluster/webster.h"

typedef struct FilterCache FilterCache;

typedef enum {
    FAULT_NONE,
    FAULT_NO_CANDIDATE,
    FAULT_UNSUPPORTED_SPREAD,
    FAULT_FEW_CLUSTERS,
    FAULT_FEW_REGIONS,
    FAULT_FEW_CLUSTERS_IN_REGIONS,
    FAULT_MANY_REGIONS,        /* figure: the limit */
    FAULT_SELECTION_TOO_SMALL, /* figure: how many were selected */
    FAULT_NOTHING_SELECTED,
    FAULT_SHORT_WHEN_FRESH, /* figure: the replicas available, as for the next */
    FAULT_SHORT_WHEN_GROWING,
    FAULT_SHORT_IN_ALL_TIERS,
} FaultKind;

typedef struct {
    FaultKind kind;
    int64_t figure;
} Fault;

/* What the present pass knows of a cluster. Each part holds if its stamp is the pass's. */
typedef struct {
    uint64_t previous_stamp, only_stamp, estimate_stamp;
    int32_t position, previous; /* as in Candidate */
    int32_t estimate;
} ClusterNotes;

typedef struct {
    Candidate **at;
    size_t count;
} Candidates;

struct ClusterScheduler {
    const ClusterPlugin *const *plugins;
    bool reference;
    ClusterList clusters;
    FilterCache *cache;
    ClusterNotes *notes; /* by cluster id */
    size_t note_count;
    Arena *scratch;

    uint64_t stamp;
    ClusterQuery query;
    bool thorough;  /* every estimate is asked in full, and the candidates are always ranked */
    int32_t enough; /* for the estimates of this term */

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

/* Under static weights, spread constraints only filter. */
static inline bool spread_selects(const Placement *placement)
{
    return placement->rules->spread.count && placement->division != DIVISION_STATIC;
}

/* scheduler.c */
Fault pass_try_term(ClusterScheduler *scheduler, const AffinityTerm *term);
const AffinityTerm *pass_first_term(const ClusterRequest *request);
ClusterDecision pass_run(ClusterScheduler *scheduler, const ClusterRequest *request, bool thorough);

/* candidates.c */
FilterCache *filter_cache_new(size_t cluster_count);
void filter_cache_free(FilterCache *cache);
void candidates_find(ClusterScheduler *scheduler);
void candidates_estimate(ClusterScheduler *scheduler, Candidates candidates);
void candidates_score(ClusterScheduler *scheduler, Candidates candidates); /* estimates them too */
void candidates_rank(ClusterScheduler *scheduler, Candidates candidates);  /* scores and sorts */
bool candidate_outranks(const Candidate *a, const Candidate *b); /* once they are scored */
void candidates_sort(Candidates candidates, int (*compare)(const void *, const void *));

/* selection.c and regions.c: these narrow `selected`. */
Fault select_clusters(ClusterScheduler *scheduler);
Fault select_by_region(ClusterScheduler *scheduler, SpreadRule regions, SpreadRule clusters);

/* division.c: sets `assigned` of the selected. */
Fault divide_replicas(ClusterScheduler *scheduler);

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#endif
