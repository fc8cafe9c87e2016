/* partition.c - builds the classes of nodes, and splits them by score or by topology domain. */
#include "scheduler/node/partition.h"

#include "util/random.h"
#include "util/vector.h"

#include <string.h>

typedef struct {
    int64_t value;
    uint32_t old_class;
    uint32_t number; /* of the new class, from 1; 0 in a free slot */
} Split;

/* Splits every class by the nodes' values. */
static void refine(Partition *partition, const int64_t *values, size_t count)
{
    size_t size = (size_t)2 << g_bit_storage(MIN(count, MAX_CLASSES));
    Split *splits = g_new0(Split, size);
    partition->class_count = 0;
    for (size_t i = 0; i < count && partition->usable; i++) {
        if (partition->penalties[i] == NODE_INFEASIBLE)
            continue;
        uint32_t id = partition->class_of[i];
        size_t slot = hash_mix((uint64_t)id << 32, (uint64_t)values[i]) & (size - 1);
        while (splits[slot].number &&
               (splits[slot].old_class != id || splits[slot].value != values[i]))
            slot = (slot + 1) & (size - 1);
        if (!splits[slot].number)
            splits[slot] = (Split){values[i], id, ++partition->class_count};
        partition->class_of[i] = (uint16_t)(splits[slot].number - 1);
        partition->usable = partition->class_count <= MAX_CLASSES;
    }
    g_free(splits);
}

Partition *partition_new(const CycleState *cycle_state, Arena *arena)
{
    const NodeSnapshot *snapshot = cycle_state->pod_info.snapshot;
    Partition *partition = ARENA_NEW(arena, Partition, 1);
    uint16_t *penalties = VECTOR_NEW(arena, uint16_t, snapshot->padded);
    *partition = (Partition){.penalties = penalties,
                             .class_of = VECTOR_NEW(arena, uint16_t, snapshot->padded),
                             .class_count = 1,
                             .usable = true};
    for (size_t i = 0; i < snapshot->padded; i++) {
        if (i >= snapshot->count ||
            run_filter_plugins(cycle_state->node_filters, snapshot->nodes[i]).status)
            penalties[i] = NODE_INFEASIBLE;
        else
            penalties[i] = (uint16_t)(WORST_PENALTY - sum_plugin_scores(cycle_state->node_scorers,
                                                                        snapshot->nodes[i]));
    }

    int64_t *scores = g_new(int64_t, snapshot->count);
    FOR_EACH (slot, cycle_state->relative_scorers) {
        if (slot->plugin->scope != SCOPE_NODE)
            continue;
        for (size_t i = 0; i < snapshot->count; i++)
            scores[i] = slot->plugin->score(slot->state, snapshot->nodes[i]);
        refine(partition, scores, snapshot->count);
    }
    g_free(scores);
    return partition;
}

Partition *partition_split(Partition *partition, const TopologyDomains *domains,
                           const NodeSnapshot *snapshot, Arena *arena)
{
    bool all_alike = domains->count == 0 || (domains->per_node && domains->complete);
    if (all_alike || !partition->usable || partition->split_by == domains)
        return partition;
    for (Partition *known = partition->refinements; known; known = known->sibling)
        if (known->split_by == domains)
            return known;

    Partition *finer = ARENA_NEW(arena, Partition, 1);
    *finer = (Partition){
        .penalties = partition->penalties,
        .class_of = VECTOR_NEW(arena, uint16_t, snapshot->padded),
        .usable = true,
        .split_by = domains,
        .sibling = partition->refinements,
    };
    memcpy(finer->class_of, partition->class_of, snapshot->padded * sizeof *finer->class_of);
    int64_t *values = g_new(int64_t, snapshot->count);
    for (size_t i = 0; i < snapshot->count; i++)
        values[i] = domains->per_node ? domains->of[i] != 0 : domains->of[i];
    refine(finer, values, snapshot->count);
    g_free(values);
    return partition->refinements = finer;
}
