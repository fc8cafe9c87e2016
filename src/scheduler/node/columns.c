/* columns.c - builds the arrays of a resource on demand, and updates them from the journal. */
#include "scheduler/node/columns.h"

#include "util/vector.h"

/* WHOLE_NODE times this is 32,000, and still fits in an int16_t. */
#define TICK_SCALE_STEP 1.25

static inline int16_t unused_ticks(int64_t allocatable, int64_t used)
{
    if (used >= allocatable)
        return 0;
    return (int16_t)(WHOLE_NODE * (double)(allocatable - used) / (double)allocatable + 1);
}

static inline void read_node(ResourceColumn *column, const Node *node)
{
    const Stock *stock = node_stock_at(node, column->key);
    size_t i = node->slot;
    int64_t charged = sum_clamp(stock->charged), scored = node_scored(node, column->key);
    int64_t free = column->free[i] = stock_free(stock);
    column->brief_free[i] = brief_amount(free);
    if (G_UNLIKELY(free < column->least_free) && !node->gone)
        column->least_free = free;
    if (G_UNLIKELY(free > column->most_free[i / NODE_BLOCK]))
        column->most_free[i / NODE_BLOCK] = free;
    column->uses_differ |= charged != scored;
    if (column->scale) {
        column->used[USE_REQUESTED][i] = column->scale[i] * (float)charged;
        column->used[USE_NON_ZERO_REQUESTED][i] = column->scale[i] * (float)scored;
    }
    if (column->tick_scale) {
        int16_t unused = column->unused[USE_REQUESTED][i] =
            unused_ticks(stock->allocatable, charged);
        column->unused[USE_NON_ZERO_REQUESTED][i] =
            charged == scored ? unused : unused_ticks(stock->allocatable, scored);
    }
}

static void note_allocatable(ResourceColumn *column, const Node *node)
{
    int64_t allocatable = node_stock_at(node, column->key)->allocatable;
    column->least_allocatable = MIN(column->least_allocatable, allocatable);
    column->most_allocatable = MAX(column->most_allocatable, allocatable);
}

static void read_all(ResourceColumn *column)
{
    const NodeSnapshot *snapshot = column->snapshot;
    column->least_free = column->least_allocatable = INT64_MAX;
    for (size_t i = 0; i < snapshot->count; i++) {
        const Node *node = node_snapshot_visit(snapshot, i);
        if (!node->gone)
            note_allocatable(column, node);
        read_node(column, node);
    }
    column->seen = snapshot->cluster->table->changes;
}

static ResourceColumn *find_or_add(NodeSnapshot *snapshot, StockKey key)
{
    for (size_t i = 0; i < snapshot->columns->len; i++) {
        ResourceColumn *column = snapshot->columns->pdata[i];
        if (column->key.resource == key.resource)
            return column;
    }
    ResourceColumn *column = ARENA_NEW(snapshot->arena, ResourceColumn, 1);
    *column = (ResourceColumn){
        snapshot, key, .free = VECTOR_NEW(snapshot->arena, int64_t, snapshot->padded),
        .brief_free = VECTOR_NEW(snapshot->arena, uint16_t, snapshot->padded),
        .most_free = ARENA_NEW(snapshot->arena, int64_t, snapshot->padded / NODE_BLOCK)};
    read_all(column);
    g_ptr_array_add(snapshot->columns, column);
    return column;
}

ResourceColumn *node_column(NodeSnapshot *snapshot, StockKey key)
{
    const NodeTable *table = snapshot->cluster->table;
    ResourceColumn *column = find_or_add(snapshot, key);
    if (!node_table_remembers(table, column->seen))
        read_all(column);
    for (uint64_t seen = column->seen, end = table->changes; seen < end; seen++)
        read_node(column, node_table_change(table, seen)->node);
    column->seen = table->changes;
    return column;
}

ColumnRequest column_request(NodeSnapshot *snapshot, StockKey key, ColumnUse use, int64_t amount)
{
    ResourceColumn *column = node_column(snapshot, key);
    return (ColumnRequest){column, column->uses_differ ? use : USE_REQUESTED, amount};
}

static int64_t allocatable_at(const ResourceColumn *column, size_t slot)
{
    return node_stock_at(column->snapshot->nodes[slot], column->key)->allocatable;
}

static float scale_at(const ResourceColumn *column, size_t slot)
{
    int64_t allocatable = allocatable_at(column, slot);
    return allocatable ? (float)(100 / (double)allocatable) : 0;
}

static void add_fine_arrays(ResourceColumn *column)
{
    const NodeSnapshot *snapshot = column->snapshot;
    column->scale = VECTOR_NEW(snapshot->arena, float, snapshot->padded);
    for (ColumnUse use = 0; use < USE_COUNT; use++)
        column->used[use] = VECTOR_NEW(snapshot->arena, float, snapshot->padded);
    for (size_t i = 0; i < snapshot->count; i++)
        column->scale[i] = scale_at(column, i);
    read_all(column);
}

FineRequest fine_request(ColumnRequest request)
{
    if (!request.column->scale)
        add_fine_arrays(request.column);
    return (FineRequest){request.column->used[request.use], request.column->scale,
                         (float)request.amount};
}

static TickScale *tick_scale_new(const ResourceColumn *column, double unit)
{
    return arena_copy(column->snapshot->arena, &(TickScale){.unit = unit}, sizeof(TickScale));
}

static void add_coarse_arrays(ResourceColumn *column)
{
    const NodeSnapshot *snapshot = column->snapshot;
    column->tick_scale = tick_scale_new(column, (double)column->least_allocatable);
    for (ColumnUse use = 0; use < USE_COUNT; use++)
        column->unused[use] = VECTOR_NEW(snapshot->arena, int16_t, snapshot->padded);
    read_all(column);
}

/* A ratio overflows 16 bits only on a node that is too small for such requests anyway. */
static uint16_t ratio_at(const ResourceColumn *column, double unit, size_t slot)
{
    double ratio = 65536 * unit / (double)MAX(allocatable_at(column, slot), 1);
    return (uint16_t)MIN(ratio, UINT16_MAX);
}

static uint16_t *ratios_to(const ResourceColumn *column, double unit)
{
    const NodeSnapshot *snapshot = column->snapshot;
    uint16_t *ratios = VECTOR_NEW(snapshot->arena, uint16_t, snapshot->padded);
    for (size_t i = 0; i < snapshot->count; i++)
        ratios[i] = ratio_at(column, unit, i);
    return ratios;
}

CoarseRequest coarse_request(ColumnRequest request)
{
    ResourceColumn *column = request.column;
    if (!column->tick_scale)
        add_coarse_arrays(column);
    double amount = (double)MIN(request.amount, column->most_allocatable);
    TickScale *tick_scale = column->tick_scale;
    for (; amount > TICK_SCALE_STEP * tick_scale->unit; tick_scale = tick_scale->next)
        if (!tick_scale->next)
            tick_scale->next = tick_scale_new(column, TICK_SCALE_STEP * tick_scale->unit);
    if (!tick_scale->ratios)
        tick_scale->ratios = ratios_to(column, tick_scale->unit);
    return (CoarseRequest){column->unused[request.use], tick_scale->ratios,
                           (uint16_t)(WHOLE_NODE * amount / tick_scale->unit)};
}

void columns_read_allocatable(NodeSnapshot *snapshot, const Node *node)
{
    for (guint i = 0; i < snapshot->columns->len && !node->gone; i++) {
        ResourceColumn *column = snapshot->columns->pdata[i];
        note_allocatable(column, node);
        if (column->scale)
            column->scale[node->slot] = scale_at(column, node->slot);
        double allocatable = (double)allocatable_at(column, node->slot);
        if (column->tick_scale && allocatable > 0 && allocatable < column->tick_scale->unit)
            column->tick_scale = tick_scale_new(column, allocatable);
        for (TickScale *each = column->tick_scale; each; each = each->next)
            if (each->ratios)
                each->ratios[node->slot] = ratio_at(column, each->unit, node->slot);
    }
}
