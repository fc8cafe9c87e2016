#include "scheduler/node_columns.h"

static void read_node(Column *column, const Node *node)
{
    const Stock *stock = node_stock(node, column->resource);
    size_t i = node->index;
    column->free[i] = stock_free(stock);
    column->least_free = MIN(column->least_free, column->free[i]);
    column->charged[i] = column->scale[i] * (float)sum_clamp(stock->charged);
    column->scored[i] = column->scale[i] * (float)node_scored(node, column->resource);
}

static void read_all(Column *column, const NodeFacts *facts)
{
    column->least_free = INT64_MAX;
    for (size_t i = 0; i < facts->count; i++)
        read_node(column, facts->nodes[i]);
    column->seen = facts->cluster->table->changes;
}

static Column *add_column(NodeFacts *facts, Sym resource)
{
    Column *column = ARENA_NEW(facts->arena, Column, 1);
    *column = (Column){
        .resource = resource,
        .free = ARENA_NEW(facts->arena, int64_t, facts->padded),
        .scale = ARENA_NEW(facts->arena, float, facts->padded),
        .charged = ARENA_NEW(facts->arena, float, facts->padded),
        .scored = ARENA_NEW(facts->arena, float, facts->padded),
        .complete = true,
    };
    for (size_t i = 0; i < facts->count; i++) {
        int64_t allocatable = node_stock(facts->nodes[i], resource)->allocatable;
        column->scale[i] = allocatable ? (float)(100 / (double)allocatable) : 0;
        column->complete &= allocatable > 0;
    }
    read_all(column, facts);
    g_ptr_array_add(facts->columns, column);
    return column;
}

static Column *catch_up(Column *column, const NodeFacts *facts)
{
    const NodeTable *table = facts->cluster->table;
    if (!node_table_remembers(table, column->seen))
        read_all(column, facts);
    for (; column->seen < table->changes; column->seen++)
        read_node(column, node_table_change(table, column->seen)->node);
    return column;
}

const Column *node_column(NodeFacts *facts, Sym resource)
{
    for (size_t i = 0; i < facts->columns->len; i++) {
        Column *column = facts->columns->pdata[i];
        if (column->resource == resource)
            return catch_up(column, facts);
    }
    return add_column(facts, resource);
}
