#include "scheduler/node_columns.h"

#include "util/vector.h"

/* So many whole units still fit in a signed part. */
#define SCALE_STEP 1.25

static inline int16_t unused_part(int64_t allocatable, int64_t used)
{
    if (used >= allocatable)
        return 0;
    return (int16_t)(WHOLE_NODE * (double)(allocatable - used) / (double)allocatable + 1);
}

static inline void read_parts(Column *column, const Node *node, const Stock *stock)
{
    int16_t *charged = &column->unused[USE_CHARGED][node->index];
    int16_t *scored = &column->unused[USE_SCORED][node->index];
    column->unlike -= *charged != *scored;
    *charged = unused_part(stock->allocatable, sum_clamp(stock->charged));
    *scored = unused_part(stock->allocatable, node_scored(node, column->key));
    column->unlike += *charged != *scored;
}

static inline void read_node(Column *column, const Node *node)
{
    const Stock *stock = node_stock_at(node, column->key);
    int64_t free = stock_free(stock);
    column->free[node->index] = free;
    column->least_free = MIN(column->least_free, free);
    if (column->unused[USE_CHARGED])
        read_parts(column, node, stock);
}

static void read_all(Column *column, const NodeFacts *facts)
{
    column->least_free = INT64_MAX;
    for (size_t i = 0; i < facts->count; i++)
        read_node(column, node_facts_visit(facts, i));
    column->seen = facts->cluster->table->changes;
}

static void add_parts(Column *column, const NodeFacts *facts)
{
    for (Use use = 0; use < USE_COUNT; use++)
        column->unused[use] = VECTOR_NEW(facts->arena, int16_t, facts->padded);
    int64_t least = INT64_MAX;
    column->complete = true;
    for (size_t i = 0; i < facts->count; i++) {
        int64_t allocatable = node_stock_at(facts->nodes[i], column->key)->allocatable;
        column->complete &= allocatable > 0;
        column->most_allocatable = MAX(column->most_allocatable, allocatable);
        if (allocatable > 0)
            least = MIN(least, allocatable);
    }
    column->scale.unit = (double)least;
    read_all(column, facts);
}

static Column *find_or_add(NodeFacts *facts, StockKey key)
{
    for (size_t i = 0; i < facts->columns->len; i++) {
        Column *column = facts->columns->pdata[i];
        if (column->key.resource == key.resource)
            return column;
    }
    Column *column = ARENA_NEW(facts->arena, Column, 1);
    *column = (Column){.key = key, .free = VECTOR_NEW(facts->arena, int64_t, facts->padded)};
    read_all(column, facts);
    g_ptr_array_add(facts->columns, column);
    return column;
}

static void catch_up(Column *column, const NodeFacts *facts)
{
    const NodeTable *table = facts->cluster->table;
    if (!node_table_remembers(table, column->seen))
        read_all(column, facts);
    for (uint64_t seen = column->seen, end = table->changes; seen < end; seen++)
        read_node(column, node_table_change(table, seen)->node);
    column->seen = table->changes;
}

const Column *node_column(NodeFacts *facts, StockKey key)
{
    Column *column = find_or_add(facts, key);
    catch_up(column, facts);
    return column;
}

static uint16_t *ratios_to(double unit, StockKey key, const NodeFacts *facts)
{
    uint16_t *ratios = VECTOR_NEW(facts->arena, uint16_t, facts->padded);
    for (size_t i = 0; i < facts->count; i++) {
        int64_t allocatable = node_stock_at(facts->nodes[i], key)->allocatable;
        if (allocatable <= 0)
            continue;
        double ratio = 65536 * unit / (double)allocatable;
        ratios[i] = (uint16_t)CLAMP(ratio, 1, UINT16_MAX);
    }
    return ratios;
}

/* A ratio is cut off at 1 only where the node is smaller than the request, which fills it anyway.
 */
static const Scale *scale_for(Column *column, const NodeFacts *facts, double request)
{
    Scale *scale = &column->scale;
    for (; request > SCALE_STEP * scale->unit; scale = scale->next) {
        if (scale->next)
            continue;
        scale->next = ARENA_NEW(facts->arena, Scale, 1);
        scale->next->unit = SCALE_STEP * scale->unit;
    }
    if (!scale->ratios)
        scale->ratios = ratios_to(scale->unit, column->key, facts);
    return scale;
}

Headroom node_headroom(NodeFacts *facts, StockKey key, Use use, int64_t request)
{
    Column *column = find_or_add(facts, key);
    if (!column->unused[use])
        add_parts(column, facts);
    catch_up(column, facts);
    double amount = (double)MIN(request, column->most_allocatable);
    const Scale *scale = scale_for(column, facts, amount);
    return (Headroom){column->unused[column->unlike ? use : USE_CHARGED], scale->ratios,
                      (uint16_t)(WHOLE_NODE * amount / scale->unit), column->complete};
}
