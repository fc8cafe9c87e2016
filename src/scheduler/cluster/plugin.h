/* plugin.h - the interface of a cluster plugin: Karmada's FilterPlugin, ScorePlugin, or both. */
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
    int32_t tier;     /* 0, or which overflow affinity matches it, from 1 */
    int32_t position; /* among the previous clusters, from 1; 0 if it is not one of them */
    int32_t previous; /* replicas that it had */
    int32_t estimate; /* of how many more fit */
    int32_t score;
    int32_t assigned;
} Candidate;

typedef struct ClusterPlugin {
    const char *name; /* as in Karmada */

    bool (*filter)(const ClusterQuery *query, const Cluster *cluster); /* true: it passes */
    /* Why `filter` refuses a cluster: a fixed text, or one that is made in the arena. */
    const char *reason;
    const char *(*describe)(const ClusterQuery *query, const Cluster *cluster, Arena *arena);
    bool skips_previous; /* a cluster in spec.clusters passes without a call */

    /* Without this hook a filter's answers are cached, so it may read only the cluster's object and
     * taints, the term, and the request's placement, api and is_workload. With it, the filter may
     * read anything, and runs in each pass for which the hook returns true. */
    bool (*applies_to)(const ClusterRequest *request);

    int32_t (*score)(const ClusterQuery *query, const Candidate *candidate); /* 0 to 100 */
} ClusterPlugin;
#endif
