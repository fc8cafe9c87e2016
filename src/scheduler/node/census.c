#include "scheduler/node/census.h"

#include "scheduler/node/internal.h"
#include "scheduler/node/quantiles.h"
#include "scheduler/node/victim_table.h"
#include "util/random.h"

#include <string.h>

/* A census that has outgrown this is begun anew. It is enough for about 200 priorities. */
enum { LEAST_BYTES = 1 << 20, BYTES_PER_NODE = 8 << 10 };

struct Census {
    const NodeSnapshot *snapshot;
    uint64_t epoch;
    Arena *arena;
    GHashTable *parts; /* PartKey to a Readings, a RefusedNodes or a NodeSet */
};

BEGIN_SHARED
typedef struct {
    enum { PART_READINGS, PART_REFUSED, PART_DOMAIN } type;
    uint32_t number;     /* a Measure, or a domain */
    const void *subject; /* a resource, a plugin, or a label's key */
    int64_t priority;
    NodeRules rules;
} PartKey;
END_SHARED

/* What one gauge reads on each node. */
typedef struct {
    Quantiles *quantiles; /* NULL until they are needed */
    uint64_t made_at, seen;
} Readings;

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

static int64_t read_gauge(const PartKey *gauge, const Node *node)
{
    if (gauge->number == MEASURE_LOWEST_PRIORITY)
        return lowest_priority(node);
    StockKey key = stock_key(gauge->subject);
    if (gauge->number == MEASURE_ALLOCATABLE)
        return node_stock_at(node, key)->allocatable;
    Sum free = node_free_for(node, key, gauge->priority);
    if (gauge->number == MEASURE_FREED)
        LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
            if (pod->shape->priority < gauge->priority && pod_is_preemptible(pod))
                free += amounts_get(pod->shape->request, key.resource);
    return (int64_t)MAX(free, 0);
}

static Readings read_all(const Census *census, const PartKey *gauge)
{
    const NodeSnapshot *snapshot = census->snapshot;
    int64_t *amounts = ARENA_NEW(census->arena, int64_t, snapshot->padded);
    for (size_t i = 0; i < snapshot->count; i++)
        amounts[i] = read_gauge(gauge, node_snapshot_visit(snapshot, i));
    uint64_t now = snapshot->cluster->table->changes;
    return (Readings){quantiles_new(amounts, snapshot->padded, census->arena), now, now};
}

static const Quantiles *current_quantiles(Census *census, const PartKey *gauge)
{
    const NodeTable *table = census->snapshot->cluster->table;
    Readings *readings = part_for(census, gauge, sizeof *readings);
    if (readings->quantiles && gauge->number == MEASURE_ALLOCATABLE)
        return readings->quantiles;
    if (!readings->quantiles || !node_table_remembers(table, readings->seen) ||
        table->changes - readings->made_at > census->snapshot->count)
        *readings = read_all(census, gauge);
    for (; readings->seen < table->changes; readings->seen++) {
        const Node *node = node_table_change(table, readings->seen)->node;
        quantiles_set(readings->quantiles, node->slot, read_gauge(gauge, node));
    }
    return readings->quantiles;
}

NodeSet census_below(Census *census, Gauge gauge, NodeSet nodes, int64_t amount, Arena *arena)
{
    bool goes_by_priority =
        gauge.measure == MEASURE_FREED ||
        (gauge.measure == MEASURE_FREE && census->snapshot->cluster->nominees.first);
    PartKey key = {.type = PART_READINGS,
                   .number = gauge.measure,
                   .subject = gauge.resource,
                   .priority = goes_by_priority ? gauge.priority : INT64_MAX};
    return quantiles_below(current_quantiles(census, &key), nodes, amount, arena);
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
