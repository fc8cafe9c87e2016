/* node_unschedulable.c - NodeUnschedulable: keeps pods off cordoned nodes. */
#include "plugins/node/plugins.h"

static const FilterStatus *filter(const void *state, const Node *node)
{
    static const FilterStatus cordoned = {"node(s) were unschedulable", false};
    static const Taint cordon = {SYM_NODE_UNSCHEDULABLE, SYM_EMPTY, EFFECT_NO_SCHEDULE};
    const PodInfo *pod_info = state;
    if (node->spec->unschedulable &&
        !tolerations_find(pod_info->shape->rules->tolerations, &cordon))
        return &cordoned;
    return NULL;
}

static void group_nodes(G_GNUC_UNUSED const PodInfo *pod_info, NodeGroups *groups)
{
    node_groups_split_by_trait(groups, (TraitName){.kind = TRAIT_CORDONED});
}

const NodePlugin plugin_node_unschedulable = {
    .name = "NodeUnschedulable",
    .scope = SCOPE_NODE,
    .filter = filter,
    .group_nodes = group_nodes,
};
