#include "scheduler/node/census.h"

#include "scheduler/node/internal.h"
#include "scheduler/node/quantiles.h"
#include "scheduler/node/victim_table.h"
#include "util/random.h"

#include <string.h>

/* A census that has outgrown this is begun anew. It is enough for about 600 rungs. */
enum { LEAST_BYTES = 1 << 20, BYTES_PER_NODE = 8 << 10 };

struct Census {
    const NodeSnapshot *snapshot;
    uint64_t epoch;
    Arena *arena;
    GHashTable *parts; /* PartKey to a Ladder, a RefusedNodes or a NodeSet */
};

BEGIN_SHARED
typedef struct {
    enum { PART_LADDER, PART_REFUSED, PART_DOMAIN } type;
    uint32_t number;     /* a Measure, or a domain */
    const void *subject; /* a resource, a plugin, or a label's key */
    NodeRules rules;
} PartKey;
END_SHARED

/* What a gauge reads on each node, for one priority. */
typedef struct Rung {
    Gauge gauge;
    Quantiles *quantiles; /* NULL until they are needed */
    uint64_t made_at, seen;
    struct Rung *higher;
} Rung;

/* A reading only grows with the priority, so the rungs on either side of one tell of most nodes. */
typedef struct {
    Rung *lowest;
    size_t nodes_read; /* for want of a rung, since the last was added */
} Ladder;

static guint hash_part(const void *key)
{
    return (guint)hash_quickly(0, key, sizeof(PartKey));
}

static gboolean same_part(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(PartKey)) == 0;
}

void census_free(Census *census)
{
    if (!census)
        return;
    g_hash_table_unref(census->parts);
    arena_free(census->arena);
    g_free(census);
}

Census *census_refresh(Census *census, const NodeSnapshot *snapshot)
{
    uint64_t epoch = snapshot->cluster->table->epoch;
    if (!census || census->epoch != epoch ||
        arena_bytes(census->arena) > LEAST_BYTES + BYTES_PER_NODE * snapshot->count) {
        census_free(census);
        census = g_new(Census, 1);
        *census = (Census){NULL, epoch, arena_new(), g_hash_table_new(hash_part, same_part)};
    }
    census->snapshot = snapshot;
    return census;
}

/* A new part is zeroed. */
static void *part_for(Census *census, const PartKey *key, size_t size)
{
    void *part = g_hash_table_lookup(census->parts, key);
    if (!part) {
        part = arena_alloc(census->arena, size);
        g_hash_table_insert(census->parts, arena_copy(census->arena, key, sizeof *key), part);
    }
    return part;
}

static int64_t lowest_priority(const Node *node)
{
    int64_t lowest = INT64_MAX;
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        if (pod_is_preemptible(pod))
            lowest = MIN(lowest, pod->shape->priority);
    return lowest;
}

static int64_t read_gauge(const Gauge *gauge, const Node *node)
{
    if (gauge->measure == MEASURE_LOWEST_PRIORITY)
        return lowest_priority(node);
    StockKey key = stock_key(gauge->resource);
    if (gauge->measure == MEASURE_ALLOCATABLE)
        return node_stock_at(node, key)->allocatable;
    Sum free = node_free_for(node, key, gauge->priority);
    if (gauge->measure == MEASURE_FREED)
        LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
            if (pod->shape->priority < gauge->priority && pod_is_preemptible(pod))
                free += amounts_get(pod->shape->request, key.resource);
    return (int64_t)MAX(free, 0);
}

static void read_all(const Census *census, Rung *rung)
{
    const NodeSnapshot *snapshot = census->snapshot;
    int64_t *amounts = ARENA_NEW(census->arena, int64_t, snapshot->padded);
    for (size_t i = 0; i < snapshot->count; i++)
        amounts[i] = read_gauge(&rung->gauge, node_snapshot_visit(snapshot, i));
    rung->quantiles = quantiles_new(amounts, snapshot->padded, census->arena);
    rung->made_at = rung->seen = snapshot->cluster->table->changes;
}

static const Quantiles *current_quantiles(const Census *census, Rung *rung)
{
    const NodeTable *table = census->snapshot->cluster->table;
    if (rung->quantiles && rung->gauge.measure == MEASURE_ALLOCATABLE)
        return rung->quantiles;
    if (!rung->quantiles || !node_table_remembers(table, rung->seen) ||
        table->changes - rung->made_at > census->snapshot->count)
        read_all(census, rung);
    for (; rung->seen < table->changes; rung->seen++) {
        const Node *node = node_table_change(table, rung->seen)->node;
        quantiles_set(rung->quantiles, node->slot, read_gauge(&rung->gauge, node));
    }
    return rung->quantiles;
}

static bool goes_by_priority(const Census *census, Measure measure)
{
    return measure == MEASURE_FREED ||
           (measure == MEASURE_FREE && census->snapshot->cluster->nominees.first);
}

/* A priority gets a rung once reading single nodes has cost as much as that does. */
NodeSet census_below(Census *census, Gauge gauge, NodeSet nodes, int64_t amount, Arena *arena)
{
    PartKey key = {.type = PART_LADDER, .number = gauge.measure, .subject = gauge.resource};
    Ladder *ladder = part_for(census, &key, sizeof *ladder);
    if (!goes_by_priority(census, gauge.measure))
        gauge.priority = INT64_MAX;
    Rung *lower = NULL, **upper = &ladder->lowest;
    for (; *upper && (*upper)->gauge.priority < gauge.priority; upper = &lower->higher)
        lower = *upper;
    bool has_rung = *upper && (*upper)->gauge.priority == gauge.priority;
    if (!has_rung && ladder->nodes_read >= census->snapshot->count) {
        *upper = arena_copy(census->arena, &(Rung){gauge, .higher = *upper}, sizeof(Rung));
        ladder->nodes_read = 0;
        has_rung = true;
    }
    NodeSet below = *upper
                        ? quantiles_below(current_quantiles(census, *upper), nodes, amount, arena)
                        : node_snapshot_no_nodes(census->snapshot, arena);
    if (has_rung)
        return below;
    NodeSet unsure = lower ? quantiles_below(current_quantiles(census, lower), nodes, amount, arena)
                           : node_set_copy(nodes, arena);
    node_set_subtract(unsure, below);
    for (size_t slot = 0; node_set_seek(unsure, &slot); slot++, ladder->nodes_read++)
        if (read_gauge(&gauge, census->snapshot->nodes[slot]) < amount)
            node_set_add(below, slot);
    return below;
}

NodeSet refused_nodes_with(RefusedNodes **list, const FilterStatus *status,
                           const NodeSnapshot *snapshot, Arena *arena)
{
    while (*list && (*list)->status != status)
        list = &(*list)->next;
    if (!*list) {
        *list = ARENA_NEW(arena, RefusedNodes, 1);
        **list = (RefusedNodes){status, node_snapshot_no_nodes(snapshot, arena), NULL};
    }
    return (*list)->nodes;
}

/* The set that the node belongs in. It has no words if the node passes. */
static NodeSet refused_like(Census *census, RefusedNodes **list, const PluginSlot *slot,
                            const Node *node)
{
    const NodePlugin *plugin = slot->plugin;
    const FilterStatus *status = plugin->filter(slot->state, node);
    if (!status)
        return (NodeSet){0};
    bool is_left_out = plugin->pre_filter_allows && !plugin->pre_filter_allows(slot->state, node);
    return refused_nodes_with(list, is_left_out ? NULL : status, census->snapshot, census->arena);
}

static RefusedNodes *find_refused(Census *census, const PluginSlot *slot, const PodInfo *pod_info)
{
    g_autoptr(Arena) scratch = arena_new();
    NodeGroups groups = pod_info_groups(pod_info, scratch);
    group_nodes_for(slot, &groups);
    RefusedNodes *list = NULL;
    for (size_t i = 0; i < groups.count && !groups.failed; i++)
        node_set_unite(refused_like(census, &list, slot, node_group_member(&groups, i)),
                       groups.at[i]);
    for (const Node *node = NULL;
         groups.failed && (node = node_snapshot_after(census->snapshot, node));) {
        NodeSet nodes = refused_like(census, &list, slot, node);
        if (nodes.words)
            node_set_add(nodes, node->slot);
    }
    return list;
}

const RefusedNodes *census_refused_by(Census *census, const PluginSlot *slot,
                                      const PodInfo *pod_info)
{
    PartKey key = {.type = PART_REFUSED, .subject = slot->plugin, .rules = *pod_info->shape->rules};
    key.rules.affinity.preferred = (NodeTerms){0};
    key.rules.images = (Syms){0};
    struct {
        RefusedNodes *list;
        bool is_known;
    } *part = part_for(census, &key, sizeof *part);
    if (!part->is_known)
        part->list = find_refused(census, slot, pod_info);
    part->is_known = true;
    return part->list;
}

static uint32_t domain_class(const TopologyDomains *domains, size_t index)
{
    return domains->per_node ? domains->of[index] != 0 : domains->of[index];
}

NodeSet census_domain_of(Census *census, const TopologyDomains *domains, const Node *node)
{
    PartKey key = {
        .type = PART_DOMAIN, .number = domain_class(domains, node->slot), .subject = domains->key};
    NodeSet *nodes = part_for(census, &key, sizeof *nodes);
    if (nodes->words)
        return *nodes;
    *nodes = node_snapshot_no_nodes(census->snapshot, census->arena);
    for (size_t i = 0; i < census->snapshot->count; i++)
        if (domain_class(domains, i) == key.number)
            node_set_add(*nodes, i);
    return *nodes;
}
