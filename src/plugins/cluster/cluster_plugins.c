/* cluster_plugins.c - lists the cluster plugins, in the order of filtering. */
#include "plugins/cluster/cluster_plugins.h"

const ClusterPlugin *const cluster_plugins[] = {
    &api_enablement_plugin,
    &cluster_taints_plugin,
    &cluster_affinity_plugin,
    &spread_constraint_plugin,
    &cluster_eviction_plugin,
    &cluster_locality_plugin,
    NULL,
};
