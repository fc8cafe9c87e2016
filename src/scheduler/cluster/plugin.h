/* plugin.h - what a plugin of the cluster scheduler is: a filter, a score, or both. */
#ifndef BERTH_SCHEDULER_CLUSTER_PLUGIN_H
#define BERTH_SCHEDULER_CLUSTER_PLUGIN_H
#include "model/placement_rules.h"
#include "scheduler/cluster/scheduler.h"

/* A request under one of its placement's affinity terms. */
typedef struct {
    const ClusterRequest *request;
    const AffinityTerm *term; /* NULL without clusterAffinities */
} ClusterQuery;

/* A cluster that has passed the filters. */
typedef struct {
    Cluster *cluster;
    int64_t static_weight;
    int32_t tier;     /* 0, or the overflow affinity that lets it in */
    int32_t position; /* among the previous clusters, from 1; 0 if it is not one of them */
    int32_t previous; /* replicas that it had */
    int32_t estimate; /* of how many more fit */
    int32_t score;
    int32_t assigned;
} Candidate;

typedef struct ClusterPlugin {
    const char *name; /* as in Karmada */

    bool (*admits)(const ClusterQuery *query, const Cluster *cluster);
    /* Why it does not: either a fixed text, or one made in the arena. */
    const char *reason;
    const char *(*describe)(const ClusterQuery *query, const Cluster *cluster, Arena *arena);
    bool spares_previous; /* a cluster that the binding is on already passes unasked */

    /* Without this, a filter may read only the cluster's object and taints, the term, and the
     * request's placement, api and is_workload, and its answers are cached. With it, the filter may
     * read anything, and is asked anew in each pass for which this says true. */
    bool (*concerns)(const ClusterRequest *request);

    int32_t (*score)(const ClusterQuery *query, const Candidate *candidate); /* 0 to 100 */
} ClusterPlugin;
#endif
