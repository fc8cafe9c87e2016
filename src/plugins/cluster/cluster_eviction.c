/* cluster_eviction.c - keep a binding from the clusters that it is being evicted from. */
#include "plugins/cluster/cluster_plugins.h"

static bool concerns(const ClusterRequest *request)
{
    return request->evicting.count > 0;
}

static bool admits(const ClusterQuery *query, const Cluster *cluster)
{
    FOR_EACH (left, query->request->evicting)
        if (*left == cluster)
            return false;
    return true;
}

const ClusterPlugin cluster_eviction_plugin = {
    .name = "ClusterEviction",
    .admits = admits,
    .reason = "cluster(s) is in the process of eviction",
    .concerns = concerns,
};
