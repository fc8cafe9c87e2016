/* partition.c - builds the classes of nodes, and splits them by score or by topology domain.
 *
 * It works on one node of each group, and then spreads the result to the others. */
#include "scheduler/node/partition.h"

#include "util/random.h"
#include "util/vector.h"

/* One node of each group or, where grouping has failed, every node that is not gone. */
typedef struct {
    size_t count;
    const Node **nodes;
    uint16_t *penalties, *class_of;
    int64_t *values; /* to split by */
} Sample;

typedef struct {
    int64_t value;
    uint32_t old_class;
    uint32_t number; /* of the new class, from 1; 0 in a free slot */
} Split;

static Sample sample_of(const NodeGroups *groups)
{
    size_t most = groups->failed ? groups->snapshot->count : groups->count;
    Sample sample = {0, g_new(const Node *, most), g_new(uint16_t, most), g_new0(uint16_t, most),
                     g_new(int64_t, most)};
    if (groups->failed)
        for (const Node *node = NULL; (node = node_snapshot_after(groups->snapshot, node));)
            sample.nodes[sample.count++] = node;
    else
        for (; sample.count < most; sample.count++)
            sample.nodes[sample.count] = node_group_member(groups, sample.count);
    return sample;
}

static void sample_clear(Sample *sample)
{
    g_free(sample->nodes);
    g_free(sample->penalties);
    g_free(sample->class_of);
    g_free(sample->values);
}

/* Splits every class by the sample's values. */
static void refine(Partition *partition, Sample *sample)
{
    size_t size = (size_t)2 << g_bit_storage(MIN(sample->count, MAX_CLASSES));
    Split *splits = g_new0(Split, size);
    partition->class_count = 0;
    for (size_t i = 0; i < sample->count && partition->usable; i++) {
        if (sample->penalties[i] == NODE_INFEASIBLE)
            continue;
        uint32_t id = sample->class_of[i];
        int64_t value = sample->values[i];
        size_t slot = hash_mix((uint64_t)id << 32, (uint64_t)value) & (size - 1);
        while (splits[slot].number && (splits[slot].old_class != id || splits[slot].value != value))
            slot = (slot + 1) & (size - 1);
        if (!splits[slot].number)
            splits[slot] = (Split){value, id, ++partition->class_count};
        sample->class_of[i] = (uint16_t)(splits[slot].number - 1);
        partition->usable = partition->class_count <= MAX_CLASSES;
    }
    g_free(splits);
}

/* An array by node of the sample's values. It has `blank` in the slots of no node. */
static uint16_t *by_node(const NodeGroups *groups, const Sample *sample, const uint16_t *values,
                         uint16_t blank)
{
    uint16_t *all = VECTOR_NEW(groups->arena, uint16_t, groups->snapshot->padded);
    for (size_t slot = 0, end = blank ? groups->snapshot->padded : 0; slot < end; slot++)
        all[slot] = blank;
    if (groups->failed)
        for (size_t i = 0; i < sample->count; i++)
            all[sample->nodes[i]->slot] = values[i];
    else
        node_groups_spread(groups, values, blank, all);
    return all;
}

/* A plugin that filters and scores has grouped the nodes for both. */
static NodeGroups groups_for(const CycleState *cycle_state, Arena *arena)
{
    NodeGroups groups = pod_info_groups(&cycle_state->pod_info, arena);
    FOR_EACH (filter, cycle_state->node_filters)
        group_nodes_for(filter, &groups);
    FOR_EACH (scorer, cycle_state->scorers) {
        bool filters = false;
        FOR_EACH (filter, cycle_state->node_filters)
            filters |= filter->plugin == scorer->plugin;
        if (!filters && scorer->plugin->scope == SCOPE_NODE)
            group_nodes_for(scorer, &groups);
    }
    return groups;
}

static uint16_t penalty_of(const CycleState *cycle_state, const Node *node)
{
    if (run_filter_plugins(cycle_state->node_filters, node).status)
        return NODE_INFEASIBLE;
    int64_t penalty = WORST_PENALTY - sum_plugin_scores(cycle_state->node_scorers, node);
    return (uint16_t)MAX(penalty, 0); /* no ranking is built with such weights */
}

Partition *partition_new(const CycleState *cycle_state, Arena *arena)
{
    Partition *partition = ARENA_NEW(arena, Partition, 1);
    *partition =
        (Partition){.class_count = 1, .usable = true, .groups = groups_for(cycle_state, arena)};
    Sample sample = sample_of(&partition->groups);
    for (size_t i = 0; i < sample.count; i++)
        sample.penalties[i] = penalty_of(cycle_state, sample.nodes[i]);
    FOR_EACH (slot, cycle_state->relative_scorers) {
        if (slot->plugin->scope != SCOPE_NODE)
            continue;
        for (size_t i = 0; i < sample.count; i++)
            sample.values[i] = slot->plugin->score(slot->state, sample.nodes[i]);
        refine(partition, &sample);
    }
    partition->penalties = by_node(&partition->groups, &sample, sample.penalties, NODE_INFEASIBLE);
    partition->class_of = by_node(&partition->groups, &sample, sample.class_of, 0);
    sample_clear(&sample);
    return partition;
}

/* The groups that are refused need no class. */
static NodeGroups groups_by_domain(const Partition *partition, const TopologyDomains *domains)
{
    NodeGroups groups = node_groups_copy(&partition->groups);
    for (size_t i = groups.count; i-- > 0 && !groups.failed;)
        if (partition->penalties[node_group_member(&groups, i)->slot] == NODE_INFEASIBLE)
            groups.at[i] = groups.at[--groups.count];
    TraitName label = {TRAIT_LABEL, domains->key, NULL};
    if (domains->per_node)
        node_groups_split_by_trait(&groups, label);
    else if (domains->count <= MAX_NODE_GROUPS)
        node_groups_split_by_values(&groups, label);
    else
        groups.failed = true;
    return groups;
}

Partition *partition_split(Partition *partition, const TopologyDomains *domains)
{
    bool all_alike = domains->count == 0 || (domains->per_node && domains->complete);
    if (all_alike || !partition->usable || partition->split_by == domains)
        return partition;
    for (Partition *known = partition->refinements; known; known = known->sibling)
        if (known->split_by == domains)
            return known;

    Partition *finer = ARENA_NEW(partition->groups.arena, Partition, 1);
    *finer = (Partition){
        .penalties = partition->penalties,
        .usable = true,
        .groups = groups_by_domain(partition, domains),
        .split_by = domains,
        .sibling = partition->refinements,
    };
    Sample sample = sample_of(&finer->groups);
    for (size_t i = 0; i < sample.count; i++) {
        size_t slot = sample.nodes[i]->slot;
        sample.penalties[i] = partition->penalties[slot];
        sample.class_of[i] = partition->class_of[slot];
        sample.values[i] = domains->per_node ? domains->of[slot] != 0 : domains->of[slot];
    }
    refine(finer, &sample);
    finer->class_of = by_node(&finer->groups, &sample, sample.class_of, 0);
    sample_clear(&sample);
    return partition->refinements = finer;
}
