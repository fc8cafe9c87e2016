/* spread_constraint.c - SpreadConstraint: refuses clusters that lack a field to spread by. */
#include "plugins/cluster/cluster_plugins.h"

static const char *describe(const ClusterQuery *query, const Cluster *cluster,
                            Arena *arena G_GNUC_UNUSED)
{
    FOR_EACH (rule, query->request->placement->rules->spread) {
        if (rule->field == SPREAD_BY_PROVIDER && !cluster->spec->provider)
            return "cluster(s) did not have provider property";
        if (rule->field == SPREAD_BY_REGION && !cluster->spec->region)
            return "cluster(s) did not have region property";
        if (rule->field == SPREAD_BY_ZONE && !cluster->spec->zones.count)
            return "cluster(s) did not have zones property";
    }
    return NULL;
}

static bool filter(const ClusterQuery *query, const Cluster *cluster)
{
    return !describe(query, cluster, NULL);
}

const ClusterPlugin spread_constraint_plugin = {
    .name = "SpreadConstraint",
    .filter = filter,
    .describe = describe,
};
