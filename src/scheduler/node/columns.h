/* columns.h - one resource of all nodes, as arrays for vector loops.
 *
 * A node's utilization is kept at two precisions: fine, in floats, and coarse, in 16 bits, which is
 * twice as fast. */
#ifndef BERTH_SCHEDULER_NODE_COLUMNS_H
#define BERTH_SCHEDULER_NODE_COLUMNS_H
#include "scheduler/node/snapshot.h"

/* More than the rounding error of any percentage that is worked out from a column's floats. */
#define PERCENT_SLACK (1.0F / 4096)

/* The coarse arrays count in ticks. A tick is 1/256 of a percent of a node's allocatable. */
enum { TICK_SHIFT = 8, WHOLE_NODE = 100 << TICK_SHIFT };

/* An amount in 16 bits that keep its order: its length, and its highest bits. What is cut off is
 * rounded down, and what is negative counts as 0. */
static inline uint16_t brief_amount(int64_t amount)
{
    enum { KEPT_BITS = 10 };
    if (amount < 1 << KEPT_BITS)
        return (uint16_t)MAX(amount, 0);
    int cut = 63 - __builtin_clzll((uint64_t)amount) - KEPT_BITS;
    return (uint16_t)(((int64_t)cut << KEPT_BITS) + (amount >> cut));
}

/* NodeInfo's Requested, or its NonZeroRequested, by which NodeResourcesFit scores. */
typedef enum { USE_REQUESTED, USE_NON_ZERO_REQUESTED, USE_COUNT } ColumnUse;

/* Converts requests within one range of sizes to ticks of each node. */
typedef struct TickScale {
    double unit;      /* an amount of the resource; the requests are at most a quarter larger */
    uint16_t *ratios; /* by node, NULL until needed: unit / allocatable, in 65,536ths */
    struct TickScale *next; /* of a unit that is a quarter larger */
} TickScale;

typedef struct {
    NodeSnapshot *snapshot;
    StockKey key;
    uint64_t seen; /* the journal has been read up to here */
    int64_t *free;
    uint16_t *brief_free; /* see brief_amount() */
    int64_t least_free;   /* no node has less, unless it is gone */
    int64_t *most_free;   /* by block: no node there has more */
    int64_t least_allocatable, most_allocatable;
    bool uses_differ; /* the two ColumnUses differ, or once did, on some node */

    /* The arrays of each precision are NULL until they are asked for. */
    float *scale;               /* percent per unit; 0 on a node that has none */
    float *used[USE_COUNT];     /* percent */
    int16_t *unused[USE_COUNT]; /* ticks, rounded up */
    TickScale *tick_scale;      /* of the smallest node */
} ResourceColumn;

/* A pod's request for one resource. */
typedef struct {
    ResourceColumn *column;
    ColumnUse use;
    int64_t amount;
} ColumnRequest;

typedef struct {
    const float *used, *scale;
    float amount;
} FineRequest;

typedef struct {
    const int16_t *unused;
    const uint16_t *ratios;
    uint16_t ticks; /* of the ratios' unit */
} CoarseRequest;

/* The results are valid until the next bind or unbind. Arrays have `snapshot->padded` entries. */
ResourceColumn *node_column(NodeSnapshot *snapshot, StockKey key);
ColumnRequest column_request(NodeSnapshot *snapshot, StockKey key, ColumnUse use, int64_t amount);
FineRequest fine_request(ColumnRequest request);
CoarseRequest coarse_request(ColumnRequest request); /* needs every_node_offers() */

/* For a node that has joined or changed. Its use is read from the journal. */
void columns_read_allocatable(NodeSnapshot *snapshot, const Node *node);

static inline bool every_node_offers(ColumnRequest request)
{
    return request.column->least_allocatable > 0;
}

/* The node's utilization with the request added, at most 100. */
static inline float percent_used(const FineRequest *request, size_t i)
{
    /* Non-negative floats sort as their bits do, and an integer minimum is one instruction. */
    union {
        float number;
        int32_t bits;
    } percent = {request->used[i] + request->scale[i] * request->amount}, all = {100};
    percent.bits = MIN(percent.bits, all.bits);
    return percent.number;
}

/* The node's free ticks with the request added. The result is never too low, and less than 3.5 too
 * high: rounding `unused`, `ticks` and their product costs up to one each, and rounding the ratio
 * less than a half. */
static inline int16_t ticks_left(const CoarseRequest *request, size_t i)
{
    uint16_t taken = (uint16_t)((uint32_t)request->ratios[i] * request->ticks >> 16);
    int16_t left = (int16_t)(request->unused[i] - taken);
    return (int16_t)MAX(left, 0);
}
#endif
