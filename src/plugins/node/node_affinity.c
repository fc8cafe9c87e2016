/* node_affinity.c - NodeAffinity: filters and scores by the node selector, the pod's node affinity
 * and the profile's addedAffinity. */
#include "plugins/node/plugins.h"

static unsigned stages(const PodInfo *pod_info)
{
    const NodeRules *rules = pod_info->shape->rules;
    const NodeAffinity *own = &rules->affinity, *added = &pod_info->profile->added_affinity;
    bool filters = rules->node_selector.count || own->required.count || added->required.count;
    bool scores = own->preferred.count || added->preferred.count;
    return (filters ? STAGE_FILTER : 0) | (scores ? STAGE_SCORE : 0);
}

static const FilterStatus *filter(const void *state, const Node *node)
{
    static const FilterStatus enforced = {"node(s) didn't match scheduler-enforced node affinity",
                                          false};
    static const FilterStatus own = {"node(s) didn't match Pod's node affinity/selector", false};
    const PodInfo *pod_info = state;
    const Object *object = node->object;
    if (!node_terms_allow(pod_info->profile->added_affinity.required, object->name, object->labels))
        return &enforced;
    return node_rules_select(pod_info->shape->rules, object->name, object->labels) ? NULL : &own;
}

static int64_t preferred_weight(NodeTerms preferred, const Object *node)
{
    int64_t sum = 0;
    FOR_EACH (term, preferred)
        if (node_term_matches(term, node->name, node->labels))
            sum += term->weight;
    return sum;
}

static int64_t score(const void *state, const Node *node)
{
    const PodInfo *pod_info = state;
    return preferred_weight(pod_info->shape->rules->affinity.preferred, node->object) +
           preferred_weight(pod_info->profile->added_affinity.preferred, node->object);
}

/* The term's first `metadata.name In` requirement, or NULL. */
static const Requirement *listed_names(const NodeTerm *term)
{
    FOR_EACH (field, term->fields)
        if (field->op == OPERATOR_IN)
            return field;
    return NULL;
}

static bool lists_name(const NodeTerm *term, Sym name)
{
    FOR_EACH (field, term->fields)
        if (field->op == OPERATOR_IN && !syms_contain(field->values, name))
            return false;
    return true;
}

static bool pre_filter_allows(const void *state, const Node *node)
{
    NodeTerms required = ((const PodInfo *)state)->shape->rules->affinity.required;
    FOR_EACH (term, required)
        if (lists_name(term, node->object->name))
            return true;
    return required.count == 0;
}

static bool names_conflict(const NodeTerm *term)
{
    const Requirement *names = listed_names(term);
    if (!names)
        return false;
    FOR_EACH (name, names->values)
        if (lists_name(term, *name))
            return false;
    return true;
}

static const char *pre_filter_reason(const void *state)
{
    NodeTerms required = ((const PodInfo *)state)->shape->rules->affinity.required;
    FOR_EACH (term, required)
        if (!names_conflict(term))
            return NULL;
    return required.count ? "pod affinity terms conflict" : NULL;
}

static void group_nodes(const PodInfo *pod_info, NodeGroups *groups)
{
    const NodeRules *rules = pod_info->shape->rules;
    node_groups_split_by_selection(groups, rules);
    node_groups_split_by_terms(groups, rules->affinity.preferred);
    node_groups_split_by_terms(groups, pod_info->profile->added_affinity.required);
    node_groups_split_by_terms(groups, pod_info->profile->added_affinity.preferred);
}

const NodePlugin plugin_node_affinity = {
    .name = "NodeAffinity",
    .scope = SCOPE_NODE,
    .default_weight = 2,
    .stages = stages,
    .filter = filter,
    .score = score,
    .normalize_score = default_normalize_score,
    .group_nodes = group_nodes,
    .pre_filter_reason = pre_filter_reason,
    .pre_filter_allows = pre_filter_allows,
};
