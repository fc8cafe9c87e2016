/* columns.h - one resource of all nodes, laid out for vector loops. How full a request would
 * leave them comes in two grades: fine in floats, and coarse in 16 bits, which is twice as quick.
 */
#ifndef BERTH_SCHEDULER_NODE_COLUMNS_H
#define BERTH_SCHEDULER_NODE_COLUMNS_H
#include "scheduler/node/facts.h"

/* More than the rounding error of any percentage that is worked out from a column's floats. */
#define PERCENT_SLACK (1.0F / 4096)

/* The coarse grade counts in ticks, which are 256ths of a percent of a node. */
enum { TICK_SHIFT = 8, WHOLE_NODE = 100 << TICK_SHIFT };

/* What counts as in use: the requests, or those with the stand-ins of NodeResourcesFit's score. */
typedef enum { USE_CHARGED, USE_SCORED, USE_COUNT } Use;

/* Turns requests of one range of sizes into ticks of each node. */
typedef struct Gauge {
    double unit;        /* an amount of the resource; the requests are at most a quarter larger */
    uint16_t *ratios;   /* by node, NULL until needed: unit / allocatable, in 65,536ths */
    struct Gauge *next; /* of a unit that is a quarter larger */
} Gauge;

typedef struct {
    NodeFacts *facts;
    StockKey key;
    uint64_t seen; /* the journal has been read up to here */
    int64_t *free;
    int64_t least_free; /* no node has less */
    int64_t least_allocatable, most_allocatable;
    bool uses_differ; /* on some node, now or once */

    /* Each grade is NULL until it is asked for. */
    float *scale;               /* percent per unit; 0 on a node that has none */
    float *used[USE_COUNT];     /* percent */
    int16_t *unused[USE_COUNT]; /* ticks, rounded up */
    Gauge *gauge;               /* of the smallest node */
} Column;

/* A request for one resource. Equal ones fill the nodes alike. */
typedef struct {
    Column *column;
    Use use;
    int64_t amount;
} Ask;

typedef struct {
    const float *used, *scale;
    float amount;
} FineAsk;

typedef struct {
    const int16_t *unused;
    const uint16_t *ratios;
    uint16_t ticks; /* of the ratios' unit */
} CoarseAsk;

/* All are up to date until the next bind or unbind. Each array has `facts->padded` entries. */
const Column *node_column(NodeFacts *facts, StockKey key);
Ask node_ask(NodeFacts *facts, StockKey key, Use use, int64_t amount);
FineAsk ask_finely(Ask ask);
CoarseAsk ask_coarsely(Ask ask); /* only if every node offers the resource */

static inline bool every_node_offers(Ask ask)
{
    return ask.column->least_allocatable > 0;
}

/* With the request added, and at most 100. */
static inline float percent_used(const FineAsk *ask, size_t i)
{
    /* Floats that are not negative are ordered as their bits, whose minimum is one instruction. */
    union {
        float number;
        int32_t bits;
    } percent = {ask->used[i] + ask->scale[i] * ask->amount}, all = {100};
    percent.bits = MIN(percent.bits, all.bits);
    return percent.number;
}

/* With the request added. Never too few, and less than 3.5 too many: the rounding of `unused`, of
 * `ticks` and of their product costs up to one each, and that of the ratio under a half. */
static inline int16_t ticks_left(const CoarseAsk *ask, size_t i)
{
    uint16_t taken = (uint16_t)((uint32_t)ask->ratios[i] * ask->ticks >> 16);
    int16_t left = (int16_t)(ask->unused[i] - taken);
    return (int16_t)MAX(left, 0);
}
#endif
