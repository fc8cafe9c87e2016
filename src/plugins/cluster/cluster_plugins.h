/* cluster_plugins.h - the plugins of the cluster scheduler. */
#ifndef BERTH_PLUGINS_CLUSTER_CLUSTER_PLUGINS_H
#define BERTH_PLUGINS_CLUSTER_CLUSTER_PLUGINS_H
#include "scheduler/cluster/plugin.h"

extern const ClusterPlugin api_enablement_plugin, cluster_taints_plugin, cluster_affinity_plugin,
    spread_constraint_plugin, cluster_eviction_plugin, cluster_locality_plugin;

/* Ends with NULL. A refused cluster is charged to the first filter that it fails. */
extern const ClusterPlugin *const cluster_plugins[];
#endif
