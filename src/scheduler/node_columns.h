/* node_columns.h - one resource of all nodes, laid out for vector loops. */
#ifndef BERTH_SCHEDULER_NODE_COLUMNS_H
#define BERTH_SCHEDULER_NODE_COLUMNS_H
#include "scheduler/node_facts.h"

/* More than the rounding error of any percentage that is worked out from a column's floats. */
#define PERCENT_SLACK (1.0F / 4096)

typedef struct {
    StockKey key;
    uint64_t seen; /* the journal has been read up to here */
    int64_t *free;
    int64_t least_free; /* no node has less */

    /* NULL until a score asks for them. */
    float *scale;   /* percent per unit; 0 on a node that has none */
    float *charged; /* percent */
    float *scored;  /* percent */
    bool complete;  /* every node has some */
} Column;

/* Up to date until the next bind or unbind. Each array has `facts->padded` entries. */
const Column *node_column(NodeFacts *facts, StockKey key, bool with_percents);

/* The percentage of a node that is in use with the request added, at most 100. */
static inline float percent_with(float used, float scale, float request)
{
    /* Floats that are not negative are ordered as their bits, whose minimum is one instruction. */
    union {
        float number;
        int32_t bits;
    } percent = {used + scale * request}, all = {100};
    percent.bits = MIN(percent.bits, all.bits);
    return percent.number;
}
#endif
