#include "scheduler/node/node_groups.h"

static NodeSet no_nodes(const NodeGroups *groups)
{
    return node_snapshot_no_nodes(groups->snapshot, groups->arena);
}

static NodeSet all_nodes(const NodeGroups *groups)
{
    return node_set_copy(groups->snapshot->live, groups->arena);
}

NodeGroups node_groups_new(NodeSnapshot *snapshot, Arena *arena)
{
    NodeGroups all = {snapshot, arena, &snapshot->live, 1, false};
    return node_groups_copy(&all);
}

NodeGroups node_groups_copy(const NodeGroups *groups)
{
    NodeGroups copy = *groups;
    copy.at = arena_take(groups->arena, MAX_NODE_GROUPS * sizeof *copy.at);
    for (size_t i = 0; i < groups->count && !groups->failed; i++)
        copy.at[i] = node_set_copy(groups->at[i], groups->arena);
    return copy;
}

static void split(NodeGroups *groups, NodeSet nodes)
{
    for (size_t i = 0, count = groups->count; i < count && !groups->failed; i++) {
        if (!node_set_divides(nodes, groups->at[i]))
            continue;
        groups->failed = groups->count == MAX_NODE_GROUPS;
        if (groups->failed)
            return;
        NodeSet inside = node_set_copy(groups->at[i], groups->arena);
        node_set_intersect(inside, nodes);
        node_set_subtract(groups->at[i], nodes);
        groups->at[groups->count++] = inside;
    }
}

static void split_by(NodeGroups *groups, const Trait *trait)
{
    if (!trait || groups->failed)
        return;
    NodeSet nodes = no_nodes(groups);
    trait_gather(trait, nodes);
    split(groups, nodes);
}

void node_groups_split_by_trait(NodeGroups *groups, TraitName name)
{
    split_by(groups, trait_find(groups->snapshot->traits, name));
}

void node_groups_split_by_values(NodeGroups *groups, TraitName any)
{
    const Trait *trait = trait_find(groups->snapshot->traits, any);
    while (trait && (trait = trait->next_value))
        split_by(groups, trait);
}

void node_groups_split_by_name(NodeGroups *groups, Sym name)
{
    const Node *node = cluster_find_node(groups->snapshot->cluster, name);
    if (!node)
        return;
    NodeSet one = no_nodes(groups);
    node_set_add(one, node->slot);
    split(groups, one);
}

static const Trait *label(const NodeGroups *groups, Sym key, Sym value)
{
    return trait_find(groups->snapshot->traits, (TraitName){TRAIT_LABEL, key, value});
}

static void keep_matching(const NodeGroups *groups, const Requirement *requirement, NodeSet nodes)
{
    NodeSet named = no_nodes(groups);
    const Trait *any = label(groups, requirement->key, NULL);
    switch ((Operator)requirement->op) {
    case OPERATOR_IN:
    case OPERATOR_NOT_IN:
        FOR_EACH (value, requirement->values)
            trait_gather(label(groups, requirement->key, *value), named);
        break;
    case OPERATOR_EXISTS:
    case OPERATOR_DOES_NOT_EXIST:
        trait_gather(any, named);
        break;
    case OPERATOR_GT:
    case OPERATOR_LT:
        for (const Trait *each = any ? any->next_value : NULL; each; each = each->next_value)
            if (requirement_holds(requirement, each->name.value))
                trait_gather(each, named);
        break;
    }
    (requirement_holds(requirement, NULL) ? node_set_subtract : node_set_intersect)(nodes, named);
}

void node_groups_split_by_terms(NodeGroups *groups, NodeTerms terms)
{
    FOR_EACH (term, terms) {
        NodeSet matching = all_nodes(groups);
        FOR_EACH (requirement, term->labels)
            keep_matching(groups, requirement, matching);
        split(groups, matching);
        FOR_EACH (field, term->fields) {
            groups->failed |= field->op != OPERATOR_IN && field->op != OPERATOR_NOT_IN;
            FOR_EACH (name, field->values)
                node_groups_split_by_name(groups, *name);
        }
    }
}

void node_groups_split_by_selection(NodeGroups *groups, const NodeRules *rules)
{
    node_groups_split_by_terms(groups, rules->affinity.required);
    if (rules->node_selector.count == 0)
        return;
    NodeSet matching = all_nodes(groups);
    FOR_EACH (wanted, rules->node_selector)
        keep_matching(groups, &(Requirement){wanted->key, {&wanted->value, 1}, OPERATOR_IN},
                      matching);
    split(groups, matching);
}

/* Nodes that have as many taints of each effect, and the same tolerated ones, are left with as many
 * that are not tolerated. */
void node_groups_split_by_tolerations(NodeGroups *groups, Tolerations tolerations)
{
    TraitName counts = {.kind = TRAIT_TAINT_COUNTS};
    if (!trait_find(groups->snapshot->traits, counts))
        return;
    node_groups_split_by_values(groups, counts);
    FOR_EACH (toleration, tolerations) {
        groups->failed |= !toleration->key && toleration->value;
        for (int64_t effect = 1; effect < EFFECTS_ALL && toleration->key; effect *= 2)
            if (toleration->effects & effect)
                node_groups_split_by_trait(
                    groups, (TraitName){(uint64_t)effect, toleration->key, toleration->value});
    }
}

Node *node_group_member(const NodeGroups *groups, size_t group)
{
    size_t slot = 0;
    node_set_seek(groups->at[group], &slot);
    return groups->snapshot->nodes[slot];
}

void node_groups_gather(const NodeGroups *groups, NodeTest *test, const void *context,
                        NodeSet nodes)
{
    if (groups->failed) {
        for (const Node *node = NULL; (node = node_snapshot_after(groups->snapshot, node));)
            if (test(node, context))
                node_set_add(nodes, node->slot);
        return;
    }
    for (size_t i = 0; i < groups->count; i++)
        if (test(node_group_member(groups, i), context))
            node_set_unite(nodes, groups->at[i]);
}

static bool is_first_with_its_value(const uint16_t *values, size_t group)
{
    for (size_t i = 0; i < group; i++)
        if (values[i] == values[group])
            return false;
    return true;
}

void node_groups_spread(const NodeGroups *groups, const uint16_t *values, uint16_t blank,
                        uint16_t *by_slot)
{
    for (size_t i = 0; i < groups->count; i++) {
        if (values[i] == blank || !is_first_with_its_value(values, i))
            continue;
        NodeSet alike = node_set_copy(groups->at[i], groups->arena);
        for (size_t other = i + 1; other < groups->count; other++)
            if (values[other] == values[i])
                node_set_unite(alike, groups->at[other]);
        node_set_assign(alike, values[i], by_slot);
    }
}
