/* snapshot.c - numbers topology domains on demand, and passes the changes of nodes to each part. */
#include "scheduler/node/snapshot.h"

#include "scheduler/node/columns.h"
#include "scheduler/node/traits.h"
#include "util/vector.h"

enum { FEWEST_SPARE_DOMAINS = 8, DOMAINS_PER_SPARE = 32 };

static void list_as_late(NodeSnapshot *snapshot, const Node *node)
{
    guint low = 0;
    for (guint high = snapshot->late->len; low < high;) {
        guint middle = (low + high) / 2;
        if (node_wins_tie(snapshot->nodes[g_array_index(snapshot->late, uint32_t, middle)], node))
            low = middle + 1;
        else
            high = middle;
    }
    g_array_insert_vals(snapshot->late, low, &node->slot, 1);
}

static void free_domains(void *domains)
{
    g_clear_pointer(&((TopologyDomains *)domains)->numbers, g_hash_table_unref);
}

NodeSnapshot *node_snapshot_new(Cluster *cluster)
{
    NodeSlots slots = node_table_slots(cluster->table);
    size_t padded = (slots.limit + NODE_BLOCK - 1) / NODE_BLOCK * NODE_BLOCK;
    Arena *arena = arena_new();
    NodeSnapshot *snapshot = g_new(NodeSnapshot, 1);
    *snapshot = (NodeSnapshot){
        .cluster = cluster,
        .seen = cluster->table->changes,
        .nodes = slots.at,
        .objects = ARENA_NEW(arena, const Object *, padded),
        .count = slots.count,
        .padded = padded,
        .live = node_set_empty(padded, arena),
        .ordered = slots.ordered,
        .late = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        .any_out_of_service = slots.gone > 0,
        .arena = arena,
        .domains = g_hash_table_new_full(NULL, NULL, NULL, free_domains),
        .columns = g_ptr_array_new(),
    };
    snapshot->traits = trait_index_new(snapshot);
    for (const Node *node = NULL; (node = node_snapshot_after(snapshot, node));) {
        node_set_add(snapshot->live, node->slot);
        snapshot->objects[node->slot] = node->object;
        snapshot->any_out_of_service |= node_is_out_of_service(node);
        if (node->slot >= snapshot->ordered)
            list_as_late(snapshot, node);
    }
    return snapshot;
}

void node_snapshot_free(NodeSnapshot *snapshot)
{
    if (!snapshot)
        return;
    g_array_unref(snapshot->late);
    g_hash_table_unref(snapshot->domains);
    trait_index_free(snapshot->traits);
    g_ptr_array_unref(snapshot->columns);
    arena_free(snapshot->arena);
    g_free(snapshot);
}

static void *domain_value(const TopologyDomains *domains, const Object *node)
{
    return (void *)(domains->key ? labels_get(node->labels, domains->key) : node->name);
}

static void enter_domain(TopologyDomains *domains, const Node *node)
{
    void *value = domain_value(domains, node->object);
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(domains->numbers, value));
    domains->complete &= value != NULL;
    domains->per_node &= number == 0;
    if (value && !number) {
        number = ++domains->count;
        g_hash_table_insert(domains->numbers, value, GUINT_TO_POINTER(number));
    }
    domains->of[node->slot] = number;
}

const TopologyDomains *node_snapshot_domains(NodeSnapshot *snapshot, Sym key)
{
    TopologyDomains *domains = g_hash_table_lookup(snapshot->domains, key);
    if (domains)
        return domains;
    domains = ARENA_NEW(snapshot->arena, TopologyDomains, 1);
    *domains = (TopologyDomains){key, VECTOR_NEW(snapshot->arena, uint32_t, snapshot->padded),
                                 .per_node = true, .complete = true,
                                 .numbers = g_hash_table_new(NULL, NULL)};
    for (const Node *node = NULL; (node = node_snapshot_after(snapshot, node));)
        enter_domain(domains, node);
    domains->limit = domains->count + FEWEST_SPARE_DOMAINS + domains->count / DOMAINS_PER_SPARE;
    free_domains(domains); /* in most clusters no node ever joins */
    g_hash_table_insert(snapshot->domains, (void *)key, domains);
    return domains;
}

static void recall_numbers(TopologyDomains *domains, const NodeSnapshot *snapshot)
{
    domains->numbers = g_hash_table_new(NULL, NULL);
    for (size_t slot = 0; node_set_seek(snapshot->live, &slot); slot++)
        if (domains->of[slot])
            g_hash_table_insert(domains->numbers, domain_value(domains, snapshot->objects[slot]),
                                GUINT_TO_POINTER(domains->of[slot]));
}

/* Returns false if the counters that were made for the domains can no longer serve. A node that
 * replaces its namesake gets a new domain, so that each domain keeps to one slot. */
static bool follow_in_domains(NodeSnapshot *snapshot, const Node *node)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, snapshot->domains);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        TopologyDomains *domains = value;
        bool was_per_node = domains->per_node;
        if (!domains->numbers)
            recall_numbers(domains, snapshot);
        if (!node->gone)
            enter_domain(domains, node);
        else if (domains->per_node)
            g_hash_table_remove(domains->numbers,
                                domain_value(domains, snapshot->objects[node->slot]));
        if (domains->per_node != was_per_node || domains->count > domains->limit)
            return false;
    }
    return true;
}

static bool join_or_leave(NodeSnapshot *snapshot, const Node *node)
{
    if (!follow_in_domains(snapshot, node))
        return false;
    snapshot->turnover++;
    if (node->gone) {
        node_set_remove(snapshot->live, node->slot);
        trait_index_remove(snapshot->traits, node->slot);
    } else {
        node_set_add(snapshot->live, node->slot);
        snapshot->objects[node->slot] = node->object;
        trait_index_add(snapshot->traits, node);
        list_as_late(snapshot, node);
    }
    return true;
}

static bool keeps_domains(const NodeSnapshot *snapshot, const Object *before, const Object *after)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, snapshot->domains);
    for (void *domains; g_hash_table_iter_next(&each, NULL, &domains);)
        if (domain_value(domains, before) != domain_value(domains, after))
            return false;
    return true;
}

static bool change(NodeSnapshot *snapshot, const Node *node)
{
    const Object *before = snapshot->objects[node->slot];
    if (before->labels.at != node->object->labels.at) {
        if (!keeps_domains(snapshot, before, node->object))
            return false;
        snapshot->relabels++;
    }
    trait_index_remove(snapshot->traits, node->slot);
    snapshot->objects[node->slot] = node->object;
    trait_index_add(snapshot->traits, node);
    return true;
}

static bool follow_node(NodeSnapshot *snapshot, const Node *node)
{
    snapshot->any_out_of_service |= node->gone || node_is_out_of_service(node);
    columns_read_allocatable(snapshot, node);
    if (node->gone == node_set_has(snapshot->live, node->slot))
        return join_or_leave(snapshot, node);
    return node->gone || change(snapshot, node);
}

bool node_snapshot_follow(NodeSnapshot *snapshot)
{
    const NodeTable *table = snapshot->cluster->table;
    if (!node_table_remembers(table, snapshot->seen))
        return false;
    snapshot->count = table->slots.count;
    for (; snapshot->seen < table->changes; snapshot->seen++) {
        const PodChange *entry = node_table_change(table, snapshot->seen);
        if (!entry->shape && !follow_node(snapshot, entry->node))
            return false;
    }
    return true;
}
