/* api_enablement.c - keep a resource from clusters that do not serve its API. */
#include "plugins/cluster/cluster_plugins.h"

static bool admits(const ClusterQuery *query, const Cluster *cluster)
{
    ApiKind wanted = query->request->api;
    FOR_EACH (api, cluster->spec->apis)
        if (api->kind_name == wanted.kind_name && api->api_version == wanted.api_version)
            return true;
    return cluster->spec->apis.count == 0;
}

const ClusterPlugin api_enablement_plugin = {
    .name = "APIEnablement",
    .admits = admits,
    .reason = "cluster(s) did not have the API resource",
    .spares_previous = true,
};
