/* api_enablement.c - APIEnablement: refuses clusters that do not serve the resource's API. */
#include "plugins/cluster/cluster_plugins.h"

static bool filter(const ClusterQuery *query, const Cluster *cluster)
{
    ApiKind wanted = query->request->api;
    FOR_EACH (api, cluster->spec->apis)
        if (api->kind_name == wanted.kind_name && api->api_version == wanted.api_version)
            return true;
    return cluster->spec->apis.count == 0;
}

const ClusterPlugin api_enablement_plugin = {
    .name = "APIEnablement",
    .filter = filter,
    .reason = "cluster(s) did not have the API resource",
    .skips_previous = true,
};
