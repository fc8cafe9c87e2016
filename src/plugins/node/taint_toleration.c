/* taint_toleration.c - TaintToleration: refuses nodes with an untolerated NoSchedule or NoExecute
 * taint, and prefers those with the fewest untolerated PreferNoSchedule taints. */
#include "plugins/node/plugins.h"

static Tolerations tolerations_of(const PodInfo *pod_info)
{
    return pod_info->shape->rules->tolerations;
}

static const FilterStatus *filter(const void *state, const Node *node)
{
    static const FilterStatus tainted = {"node(s) had untolerated taint(s)", false};
    return taints_untolerated(node->taints, tolerations_of(state), EFFECTS_HARD) ? &tainted : NULL;
}

static void detail(const void *state, const Node *node, FilterDetails *details)
{
    const Taint *taint = taints_untolerated(node->taints, tolerations_of(state), EFFECTS_HARD);
    g_string_printf(details->shortfall, "does not tolerate %s%s%s:%s", taint->key,
                    *taint->value ? "=" : "", taint->value, effect_name((Effect)taint->effect));
}

/* Follows countIntolerableTaintsPreferNoSchedule. */
static int64_t score(const void *state, const Node *node)
{
    int64_t untolerated = 0;
    FOR_EACH (taint, node->taints)
        untolerated += taint->effect == EFFECT_PREFER_NO_SCHEDULE &&
                       !tolerations_find(tolerations_of(state), taint);
    return untolerated;
}

static void normalize_score(int64_t *scores, size_t count)
{
    default_normalize_score(scores, count);
    for (size_t i = 0; i < count; i++)
        scores[i] = MAX_NODE_SCORE - scores[i];
}

static void group_nodes(const PodInfo *pod_info, NodeGroups *groups)
{
    node_groups_split_by_tolerations(groups, tolerations_of(pod_info));
}

const NodePlugin plugin_taint_toleration = {
    .name = "TaintToleration",
    .scope = SCOPE_NODE,
    .default_weight = 3,
    .filter = filter,
    .score = score,
    .normalize_score = normalize_score,
    .group_nodes = group_nodes,
    .detail = detail,
};
