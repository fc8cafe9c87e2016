#include "scheduler/node/columns.h"

#include "util/vector.h"

/* WHOLE_NODE times this is 32,000, and still fits in an int16_t. */
#define GAUGE_STEP 1.25

static inline int16_t unused_ticks(int64_t allocatable, int64_t used)
{
    if (used >= allocatable)
        return 0;
    return (int16_t)(WHOLE_NODE * (double)(allocatable - used) / (double)allocatable + 1);
}

static inline void read_node(Column *column, const Node *node)
{
    const Stock *stock = node_stock_at(node, column->key);
    size_t i = node->index;
    int64_t charged = sum_clamp(stock->charged), scored = node_scored(node, column->key);
    column->free[i] = stock_free(stock);
    column->least_free = MIN(column->least_free, column->free[i]);
    column->uses_differ |= charged != scored;
    if (column->scale) {
        column->used[USE_CHARGED][i] = column->scale[i] * (float)charged;
        column->used[USE_SCORED][i] = column->scale[i] * (float)scored;
    }
    if (column->gauge) {
        int16_t unused = column->unused[USE_CHARGED][i] = unused_ticks(stock->allocatable, charged);
        column->unused[USE_SCORED][i] =
            charged == scored ? unused : unused_ticks(stock->allocatable, scored);
    }
}

static void read_all(Column *column)
{
    const NodeFacts *facts = column->facts;
    column->least_free = column->least_allocatable = INT64_MAX;
    for (size_t i = 0; i < facts->count; i++) {
        const Node *node = node_facts_visit(facts, i);
        int64_t allocatable = node_stock_at(node, column->key)->allocatable;
        column->least_allocatable = MIN(column->least_allocatable, allocatable);
        column->most_allocatable = MAX(column->most_allocatable, allocatable);
        read_node(column, node);
    }
    column->seen = facts->cluster->table->changes;
}

static Column *find_or_add(NodeFacts *facts, StockKey key)
{
    for (size_t i = 0; i < facts->columns->len; i++) {
        Column *column = facts->columns->pdata[i];
        if (column->key.resource == key.resource)
            return column;
    }
    Column *column = ARENA_NEW(facts->arena, Column, 1);
    *column = (Column){facts, key, .free = VECTOR_NEW(facts->arena, int64_t, facts->padded)};
    read_all(column);
    g_ptr_array_add(facts->columns, column);
    return column;
}

static Column *present_column(NodeFacts *facts, StockKey key)
{
    const NodeTable *table = facts->cluster->table;
    Column *column = find_or_add(facts, key);
    if (!node_table_remembers(table, column->seen))
        read_all(column);
    for (uint64_t seen = column->seen, end = table->changes; seen < end; seen++)
        read_node(column, node_table_change(table, seen)->node);
    column->seen = table->changes;
    return column;
}

const Column *node_column(NodeFacts *facts, StockKey key)
{
    return present_column(facts, key);
}

Ask node_ask(NodeFacts *facts, StockKey key, Use use, int64_t amount)
{
    Column *column = present_column(facts, key);
    return (Ask){column, column->uses_differ ? use : USE_CHARGED, amount};
}

static int64_t allocatable_at(const Column *column, size_t index)
{
    return node_stock_at(column->facts->nodes[index], column->key)->allocatable;
}

static void add_fine_grade(Column *column)
{
    const NodeFacts *facts = column->facts;
    column->scale = VECTOR_NEW(facts->arena, float, facts->padded);
    for (Use use = 0; use < USE_COUNT; use++)
        column->used[use] = VECTOR_NEW(facts->arena, float, facts->padded);
    for (size_t i = 0; i < facts->count; i++) {
        int64_t allocatable = allocatable_at(column, i);
        column->scale[i] = allocatable ? (float)(100 / (double)allocatable) : 0;
    }
    read_all(column);
}

FineAsk ask_finely(Ask ask)
{
    if (!ask.column->scale)
        add_fine_grade(ask.column);
    return (FineAsk){ask.column->used[ask.use], ask.column->scale, (float)ask.amount};
}

static Gauge *gauge_new(const Column *column, double unit)
{
    return arena_copy(column->facts->arena, &(Gauge){.unit = unit}, sizeof(Gauge));
}

static void add_coarse_grade(Column *column)
{
    const NodeFacts *facts = column->facts;
    column->gauge = gauge_new(column, (double)column->least_allocatable);
    for (Use use = 0; use < USE_COUNT; use++)
        column->unused[use] = VECTOR_NEW(facts->arena, int16_t, facts->padded);
    read_all(column);
}

/* A ratio outgrows its 16 bits only on a node that is too small for the gauge's requests anyway. */
static uint16_t *ratios_to(const Column *column, double unit)
{
    const NodeFacts *facts = column->facts;
    uint16_t *ratios = VECTOR_NEW(facts->arena, uint16_t, facts->padded);
    for (size_t i = 0; i < facts->count; i++) {
        double ratio = 65536 * unit / (double)allocatable_at(column, i);
        ratios[i] = (uint16_t)MIN(ratio, UINT16_MAX);
    }
    return ratios;
}

CoarseAsk ask_coarsely(Ask ask)
{
    Column *column = ask.column;
    if (!column->gauge)
        add_coarse_grade(column);
    double amount = (double)MIN(ask.amount, column->most_allocatable);
    Gauge *gauge = column->gauge;
    for (; amount > GAUGE_STEP * gauge->unit; gauge = gauge->next)
        if (!gauge->next)
            gauge->next = gauge_new(column, GAUGE_STEP * gauge->unit);
    if (!gauge->ratios)
        gauge->ratios = ratios_to(column, gauge->unit);
    return (CoarseAsk){column->unused[ask.use], gauge->ratios,
                       (uint16_t)(WHOLE_NODE * amount / gauge->unit)};
}
