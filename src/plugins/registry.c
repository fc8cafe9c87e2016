/* registry.c - lists the node plugins, and describes them to the decoder of scheduler profiles. */
#include "plugins/registry.h"

#include "plugins/cluster/cluster_plugins.h"
#include "plugins/node/plugins.h"

/* In the default order of filtering. */
static const NodePlugin *const node_plugins[] = {
    &plugin_node_unschedulable,  &plugin_node_name,          &plugin_taint_toleration,
    &plugin_node_affinity,       &plugin_node_ports,         &plugin_node_resources_fit,
    &plugin_pod_topology_spread, &plugin_inter_pod_affinity, &plugin_balanced_allocation,
    &plugin_image_locality,      &plugin_selector_spread,
};

Registry *registry_new(void)
{
    return registry_of(node_plugins, G_N_ELEMENTS(node_plugins));
}

Registry *registry_of(const NodePlugin *const *plugins, size_t count)
{
    PluginInfo *infos = g_new(PluginInfo, count);
    for (size_t i = 0; i < count; i++)
        infos[i] = (PluginInfo){
            .name = plugins[i]->name,
            .filters = plugins[i]->filter != NULL,
            .scores = plugins[i]->score != NULL,
            .by_default = !plugins[i]->off_by_default,
            .default_weight = plugins[i]->default_weight,
        };
    Registry *registry = g_new(Registry, 1);
    *registry = (Registry){plugins, {infos, count}, cluster_plugins};
    return registry;
}

void registry_free(Registry *registry)
{
    if (!registry)
        return;
    g_free((void *)registry->plugin_infos.at);
    g_free(registry);
}
