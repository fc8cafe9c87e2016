#include "scheduler/node/victim_table.h"

#include "util/vector.h"

#include <string.h>

enum { TABLES_KEPT = 8 };

Sum node_free_for(const Node *node, StockKey key, int64_t priority)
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

static const VictimBounds no_victims = {.lowest.least_important.priority = INT32_MAX,
                                        .all.least_important.priority = INT32_MAX};

static void note_importance(VictimTier *tier, Importance importance)
{
    if (is_more_important(tier->least_important, importance))
        tier->least_important = importance;
}

static void note_request(VictimTier *tier, Sum *held, const PotentialVictim *victim)
{
    for (size_t i = 0; i < COMMON_STOCKS; i++) {
        held[i] += victim->request[i];
        tier->largest[i] = MAX(tier->largest[i], victim->request[i]);
    }
}

static void note_free(VictimTier *tier, size_t place, Sum free, Sum held)
{
    tier->freed_by_one[place] = sum_clamp(MAX(free + tier->largest[place], 0));
    tier->freed[place] = sum_clamp(MAX(free + held, 0));
}

static VictimBounds bounds_of_node(const Node *node, int32_t priority)
{
    VictimBounds bounds = no_victims;
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        if (pod_is_victim_for(pod, priority))
            note_importance(&bounds.lowest, importance_of(pod));
    if (bounds.lowest.least_important.priority == INT32_MAX)
        return bounds;
    Sum held_by_lowest[COMMON_STOCKS] = {0}, held[COMMON_STOCKS] = {0};
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node) {
        if (!pod_is_victim_for(pod, priority))
            continue;
        PotentialVictim victim = potential_victim(pod);
        note_request(&bounds.all, held, &victim);
        if (victim.importance.priority == bounds.lowest.least_important.priority)
            note_request(&bounds.lowest, held_by_lowest, &victim);
        else
            note_importance(&bounds.all, victim.importance);
    }
    for (size_t i = 0; i < COMMON_STOCKS; i++) {
        Sum free = node_free_for(node, (StockKey){node->common[i].resource, i}, priority);
        bounds.free[i] = sum_clamp(MAX(free, 0));
        note_free(&bounds.lowest, i, free, held_by_lowest[i]);
        note_free(&bounds.all, i, free, held[i]);
    }
    return bounds;
}

static inline void raise_to(int64_t *restrict amounts, const int64_t *others)
{
    for (size_t i = 0; i < COMMON_STOCKS; i++)
        amounts[i] = MAX(amounts[i], others[i]);
}

static inline void join_tiers(VictimTier *tier, const VictimTier *other)
{
    note_importance(tier, other->least_important);
    raise_to(tier->largest, other->largest);
    raise_to(tier->freed_by_one, other->freed_by_one);
    raise_to(tier->freed, other->freed);
}

/* Returns whether the bounds have changed. */
VECTORIZED static bool join_victim_bounds(VictimBounds *bounds, size_t place)
{
    const VictimBounds *halves = &bounds[2 * place];
    int64_t first = halves[0].lowest.least_important.priority,
            second = halves[1].lowest.least_important.priority;
    VictimBounds whole = halves[second < first];
    const VictimBounds *other = &halves[second >= first];
    raise_to(whole.free, other->free);
    join_tiers(&whole.all, &other->all);
    if (first == second)
        join_tiers(&whole.lowest, &other->lowest);
    else
        note_importance(&whole.all, other->lowest.least_important);
    bool is_new = memcmp(&whole, &bounds[place], sizeof whole) != 0;
    bounds[place] = whole;
    return is_new;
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
        join_victim_bounds(table->bounds, place);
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
        size_t place = (table->leaves + node->slot) / 2;
        while (place > 0 && join_victim_bounds(table->bounds, place))
            place /= 2;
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
    for (size_t slot = 0; slot < leaves; slot++)
        table->bounds[leaves + slot] = no_victims;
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

/* The table of the lowest priority that is not below this one, or NULL. */
static VictimTable *nearest_table(const GPtrArray *tables, int32_t priority)
{
    VictimTable *nearest = NULL;
    for (guint i = 0; i < tables->len; i++) {
        VictimTable *table = tables->pdata[i];
        if (table->priority >= priority && (!nearest || table->priority < nearest->priority))
            nearest = table;
    }
    return nearest;
}

/* Where there are more priorities than tables, a last one serves all that are above the others. */
VictimTable *victim_table_for(GPtrArray **tables, const NodeSnapshot *snapshot, int32_t priority)
{
    if (!*tables)
        *tables = g_ptr_array_new_with_free_func(table_free);
    VictimTable *table = nearest_table(*tables, priority);
    bool may_add = (*tables)->len < TABLES_KEPT;
    if (!table || (table->priority != priority && may_add)) {
        table = table_new(snapshot, may_add ? priority : INT32_MAX);
        g_ptr_array_add(*tables, table);
    }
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

const NodeVictims *victim_table_at(VictimTable *table, const Node *node, int32_t priority,
                                   Disruptions *disruptions)
{
    NodeVictims *list = &table->by_node[node->slot];
    const SelectorIndex *index = node->cluster->catalog.budgets;
    uint64_t budgets = selector_index_version(index);
    /* Only potential victims take from a budget. */
    int32_t below = selector_index_is_empty(index) ? table->priority : priority;
    if (list->is_current && list->budgets == budgets && list->priority == below)
        return list;
    if (!list->victims) {
        list->victims = g_array_new(FALSE, FALSE, sizeof(PotentialVictim));
        list->disruptions = g_array_new(FALSE, FALSE, sizeof(Disruption));
    }
    list_victims(list, node, below, disruptions);
    list->priority = below;
    list->is_current = true;
    list->budgets = budgets;
    return list;
}
