/* cluster_locality.c - ClusterLocality: prefers the clusters that the binding is on already. */
#include "plugins/cluster/cluster_plugins.h"

static int32_t score(const ClusterQuery *query G_GNUC_UNUSED, const Candidate *candidate)
{
    return candidate->position ? 100 : 0;
}

const ClusterPlugin cluster_locality_plugin = {
    .name = "ClusterLocality",
    .score = score,
};
