/* cluster_affinity.c - ClusterAffinity: refuses clusters outside the placement's affinity, or its
 * current term. */
#include "plugins/cluster/cluster_plugins.h"

static bool filter(const ClusterQuery *query, const Cluster *cluster)
{
    if (!query->term)
        return cluster_affinity_matches(query->request->placement->rules->affinity, cluster);
    int32_t tier = affinity_term_tier(query->term, cluster);
    return tier == 0 || (tier > 0 && query->request->is_workload); /* only replicas overflow */
}

const ClusterPlugin cluster_affinity_plugin = {
    .name = "ClusterAffinity",
    .filter = filter,
    .reason = "cluster(s) did not match the placement cluster affinity constraint",
};
