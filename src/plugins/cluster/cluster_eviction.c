/* cluster_eviction.c - ClusterEviction: refuses clusters that the binding is being evicted from. */
#include "plugins/cluster/cluster_plugins.h"

static bool applies_to(const ClusterRequest *request)
{
    return request->evicting.count > 0;
}

static bool filter(const ClusterQuery *query, const Cluster *cluster)
{
    FOR_EACH (left, query->request->evicting)
        if (*left == cluster)
            return false;
    return true;
}

const ClusterPlugin cluster_eviction_plugin = {
    .name = "ClusterEviction",
    .filter = filter,
    .reason = "cluster(s) is in the process of eviction",
    .applies_to = applies_to,
};
