#include "scheduler/node_columns.h"

#include "util/vector.h"

static inline void read_node(Column *column, const Node *node)
{
    const Stock *stock = node_stock_at(node, column->key);
    size_t i = node->index;
    int64_t free = stock_free(stock);
    column->free[i] = free;
    column->least_free = MIN(column->least_free, free);
    if (column->scale) {
        column->charged[i] = column->scale[i] * (float)sum_clamp(stock->charged);
        column->scored[i] = column->scale[i] * (float)node_scored(node, column->key);
    }
}

static void read_all(Column *column, const NodeFacts *facts)
{
    column->least_free = INT64_MAX;
    for (size_t i = 0; i < facts->count; i++)
        read_node(column, node_facts_visit(facts, i));
    column->seen = facts->cluster->table->changes;
}

static void add_percents(Column *column, const NodeFacts *facts)
{
    column->scale = VECTOR_NEW(facts->arena, float, facts->padded);
    column->charged = VECTOR_NEW(facts->arena, float, facts->padded);
    column->scored = VECTOR_NEW(facts->arena, float, facts->padded);
    column->complete = true;
    for (size_t i = 0; i < facts->count; i++) {
        int64_t allocatable = node_stock_at(facts->nodes[i], column->key)->allocatable;
        column->scale[i] = allocatable ? (float)(100 / (double)allocatable) : 0;
        column->complete &= allocatable > 0;
    }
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

const Column *node_column(NodeFacts *facts, StockKey key, bool with_percents)
{
    const NodeTable *table = facts->cluster->table;
    Column *column = find_or_add(facts, key);
    if (with_percents && !column->scale)
        add_percents(column, facts);
    else if (!node_table_remembers(table, column->seen))
        read_all(column, facts);
    for (uint64_t seen = column->seen, end = table->changes; seen < end; seen++)
        read_node(column, node_table_change(table, seen)->node);
    column->seen = table->changes;
    return column;
}
