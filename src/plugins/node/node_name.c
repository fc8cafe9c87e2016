/* node_name.c - NodeName: keeps a pod with spec.nodeName to that node. */
#include "plugins/node/plugins.h"

static unsigned stages(const PodInfo *pod_info)
{
    return pod_info->shape->rules->node_name ? STAGE_FILTER : 0;
}

static const FilterStatus *filter(const void *state, const Node *node)
{
    static const FilterStatus other = {"node(s) didn't match the requested node name", false};
    const PodInfo *pod_info = state;
    return pod_info->shape->rules->node_name == node->object->name ? NULL : &other;
}

static void group_nodes(const PodInfo *pod_info, NodeGroups *groups)
{
    node_groups_split_by_name(groups, pod_info->shape->rules->node_name);
}

const NodePlugin plugin_node_name = {
    .name = "NodeName",
    .scope = SCOPE_NODE,
    .stages = stages,
    .filter = filter,
    .group_nodes = group_nodes,
};
