/* registry.h - the plugins that the schedulers are handed. */
#ifndef BERTH_SCHEDULER_REGISTRY_H
#define BERTH_SCHEDULER_REGISTRY_H
#include "model/scheduler_config.h"

typedef struct Registry Registry;

struct Registry {
    const struct NodePlugin *const *node_plugins;       /* one for each of `plugin_infos` */
    PluginInfos plugin_infos;                           /* in the default order of filtering */
    const struct ClusterPlugin *const *cluster_plugins; /* ends with NULL */
};
#endif
