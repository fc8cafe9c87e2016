#include "scheduler/node/victim_table.h"

enum { TABLES_KEPT = 16 };

Sum node_free_for(const Node *node, StockKey key, int32_t priority)
{
    const Stock *stock = node_stock_at(node, key);
    Sum free = stock->allocatable - stock->charged;
    for (const GSList *each = node->nominees; each; each = each->next) {
        const Shape *nominee = ((const Pod *)each->data)->shape;
        if (nominee->priority >= priority)
            free -= amounts_get(nominee->request, key.resource);
    }
    return free;
}

static PotentialVictim potential_victim(const Pod *pod)
{
    PotentialVictim victim = {.shape = pod->shape, .importance = importance_of(pod)};
    FOR_EACH (amount, pod->shape->request) {
        size_t place = common_stock(amount->resource);
        if (place < COMMON_STOCKS)
            victim.request[place] = amount->value;
    }
    return victim;
}

static void note_importance(VictimBounds *bounds, Importance importance)
{
    if (!bounds->has_victims || is_more_important(bounds->least_important, importance))
        bounds->least_important = importance;
    bounds->has_victims = true;
}

static VictimBounds bounds_of_node(const Node *node, int32_t priority)
{
    VictimBounds bounds = {0};
    Sum held[COMMON_STOCKS] = {0};
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node) {
        if (!pod_is_victim_for(pod, priority))
            continue;
        PotentialVictim victim = potential_victim(pod);
        note_importance(&bounds, victim.importance);
        for (size_t i = 0; i < COMMON_STOCKS; i++) {
            held[i] += victim.request[i];
            bounds.largest[i] = MAX(bounds.largest[i], victim.request[i]);
        }
    }
    for (size_t i = 0; i < COMMON_STOCKS && bounds.has_victims; i++) {
        Sum free = node_free_for(node, (StockKey){node->common[i].resource, i}, priority);
        bounds.free[i] = sum_clamp(MAX(free, 0));
        bounds.freed[i] = sum_clamp(MAX(free + held[i], 0));
    }
    return bounds;
}

static void join_halves(VictimTable *table, size_t place)
{
    VictimBounds *whole = &table->bounds[place];
    const VictimBounds *other = &table->bounds[2 * place + 1];
    *whole = table->bounds[2 * place];
    if (!other->has_victims)
        return;
    note_importance(whole, other->least_important);
    for (size_t i = 0; i < COMMON_STOCKS; i++) {
        whole->free[i] = MAX(whole->free[i], other->free[i]);
        whole->freed[i] = MAX(whole->freed[i], other->freed[i]);
        whole->largest[i] = MAX(whole->largest[i], other->largest[i]);
    }
}

static void read_node(VictimTable *table, const Node *node)
{
    table->bounds[table->leaves + node->slot] = bounds_of_node(node, table->priority);
    table->by_node[node->slot].is_current = false;
    table->by_node[node->slot].read_at = node->cluster->table->changes;
}

static void read_all(VictimTable *table)
{
    for (size_t slot = 0; slot < table->snapshot->count; slot++)
        read_node(table, node_snapshot_visit(table->snapshot, slot));
    for (size_t place = table->leaves - 1; place > 0; place--)
        join_halves(table, place);
    table->seen = table->snapshot->cluster->table->changes;
}

static void catch_up(VictimTable *table)
{
    const NodeTable *nodes = table->snapshot->cluster->table;
    if (!node_table_remembers(nodes, table->seen))
        read_all(table);
    for (; table->seen < nodes->changes; table->seen++) {
        const Node *node = node_table_change(nodes, table->seen)->node;
        if (table->by_node[node->slot].read_at == nodes->changes)
            continue;
        read_node(table, node);
        for (size_t place = (table->leaves + node->slot) / 2; place > 0; place /= 2)
            join_halves(table, place);
    }
}

static VictimTable *table_new(const NodeSnapshot *snapshot, int32_t priority)
{
    size_t leaves = (size_t)1 << g_bit_storage(snapshot->padded - 1);
    VictimTable *table = g_new(VictimTable, 1);
    *table = (VictimTable){.snapshot = snapshot,
                           .priority = priority,
                           .bounds = g_new0(VictimBounds, 2 * leaves),
                           .leaves = leaves,
                           .by_node = g_new0(NodeVictims, snapshot->padded)};
    read_all(table);
    return table;
}

static void table_free(void *data)
{
    VictimTable *table = data;
    for (size_t slot = 0; slot < table->snapshot->padded; slot++) {
        g_clear_pointer(&table->by_node[slot].victims, g_array_unref);
        g_clear_pointer(&table->by_node[slot].disruptions, g_array_unref);
    }
    g_free(table->by_node);
    g_free(table->bounds);
    g_free(table);
}

VictimTable *victim_table_for(GPtrArray **tables, const NodeSnapshot *snapshot, int32_t priority)
{
    if (!*tables)
        *tables = g_ptr_array_new_with_free_func(table_free);
    VictimTable *table = NULL;
    for (guint i = 0; i < (*tables)->len && !table; i++)
        if (((VictimTable *)(*tables)->pdata[i])->priority == priority)
            table = g_ptr_array_steal_index(*tables, i);
    if ((*tables)->len == TABLES_KEPT)
        g_ptr_array_remove_index(*tables, 0);
    table = table ? table : table_new(snapshot, priority);
    g_ptr_array_add(*tables, table);
    catch_up(table);
    return table;
}

static void list_victims(NodeVictims *list, const Node *node, int32_t priority,
                         Disruptions *disruptions)
{
    g_autoptr(GPtrArray) pods = g_ptr_array_new();
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        if (pod_is_victim_for(pod, priority))
            g_ptr_array_add(pods, pod);
    sort_most_important_first(pods);
    g_array_set_size(list->victims, pods->len);
    g_array_set_size(list->disruptions, 0);
    disruptions->visit++;
    for (guint i = 0; i < pods->len; i++) {
        PotentialVictim victim = potential_victim(pods->pdata[i]);
        victim.first_disruption = list->disruptions->len;
        disruptions_take(disruptions, victim.shape, list->disruptions);
        victim.end_disruption = list->disruptions->len;
        g_array_index(list->victims, PotentialVictim, i) = victim;
    }
}

const NodeVictims *victim_table_at(VictimTable *table, const Node *node, Disruptions *disruptions)
{
    NodeVictims *list = &table->by_node[node->slot];
    uint64_t budgets = selector_index_version(node->cluster->catalog.budgets);
    if (list->is_current && list->budgets == budgets)
        return list;
    if (!list->victims) {
        list->victims = g_array_new(FALSE, FALSE, sizeof(PotentialVictim));
        list->disruptions = g_array_new(FALSE, FALSE, sizeof(Disruption));
    }
    list_victims(list, node, table->priority, disruptions);
    list->is_current = true;
    list->budgets = budgets;
    return list;
}
