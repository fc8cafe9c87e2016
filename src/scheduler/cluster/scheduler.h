/* scheduler.h - Karmada's scheduler: one pass chooses clusters and divides the replicas. */
#ifndef BERTH_SCHEDULER_CLUSTER_SCHEDULER_H
#define BERTH_SCHEDULER_CLUSTER_SCHEDULER_H
#include "model/cluster.h"
#include "scheduler/registry.h"

typedef struct ClusterScheduler ClusterScheduler;

typedef struct {
    Cluster *const *at;
    size_t count;
} ClusterList;

typedef struct {
    const Placement *placement;
    ApiKind api;
    Sym uid; /* breaks ties; may be NULL */
    int32_t replicas;
    bool is_workload;
    bool fresh;
    Sym affinity_name;    /* the term that it was last placed under, or NULL */
    Assignments previous; /* these may include clusters that are gone */
    ClusterList evicting;
    ClusterList only; /* if not empty, all other clusters are left out */

    /* How many more replicas fit. It is asked at most once for each cluster, and only if the answer
     * can matter; `enough` is INT32_MAX unless any answer from `enough` up decides the same. */
    int32_t (*estimate)(Cluster *cluster, int32_t enough, void *context);
    void *context;
} ClusterRequest;

typedef enum {
    PASS_PLACED,
    PASS_NO_CLUSTER_FITS, /* the filters left none: Karmada empties spec.clusters */
    PASS_NO_ROOM,         /* other estimates might succeed */
    PASS_FAILED,          /* no estimates would succeed */
} PassOutcome;

typedef struct {
    PassOutcome outcome;     /* of the first affinity term that was tried, if all of them fail */
    bool lacks_room;         /* it failed, and under some term other estimates might succeed */
    Assignments assignments; /* by name; valid until the next pass */
    Sym affinity_name;
} ScheduleResult;

typedef struct {
    Cluster *cluster;
    const char *plugin, *reason; /* of the filter that refused it; NULL if none did */
    int32_t available;           /* the estimate; -1 if it was refused */
    int32_t assigned;
    bool selected; /* by the spread constraints */
} ClusterVerdict;

typedef struct {
    const char *message;           /* Karmada's; "" after a success */
    LIST(ClusterVerdict) clusters; /* by name, under the term that decided */
    Sym affinity_name;             /* of that term, or NULL */
} ClusterExplanation;

ClusterScheduler *cluster_scheduler_new(const Registry *registry, bool reference);
void cluster_scheduler_free(ClusterScheduler *scheduler);

/* Sets the fleet, sorted by name. The scheduler keeps the list. Call this again after any change to
 * the list, or to a cluster's object or taints. */
void cluster_scheduler_set_clusters(ClusterScheduler *scheduler, ClusterList clusters);

/* Follows genericScheduler.Schedule. It builds no text and, once warm, allocates nothing. */
ScheduleResult cluster_scheduler_pass(ClusterScheduler *scheduler, const ClusterRequest *request);

/* Whether all clusters of `only` pass the filters, under the term that the request names. */
bool cluster_scheduler_accepts(ClusterScheduler *scheduler, const ClusterRequest *request);

/* Likewise for one cluster, at a cost that does not grow with the fleet. It reads neither
 * `previous` nor `only`. */
bool cluster_scheduler_fits(const ClusterScheduler *scheduler, const ClusterRequest *request,
                            const Cluster *cluster, bool is_previous);

/* Runs the same pass, and returns its reasons, allocated in the arena. */
ClusterExplanation cluster_scheduler_explain(ClusterScheduler *scheduler,
                                             const ClusterRequest *request, Arena *arena);
#endif
