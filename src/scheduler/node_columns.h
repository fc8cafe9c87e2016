/* node_columns.h - one resource of all nodes, laid out for vector loops. */
#ifndef BERTH_SCHEDULER_NODE_COLUMNS_H
#define BERTH_SCHEDULER_NODE_COLUMNS_H
#include "scheduler/node_facts.h"

/* Parts of a node are counted in 16 bits, so that a vector holds many: in 256ths of a percent. */
enum {
    PERCENT_SHIFT = 8,
    WHOLE_NODE = 100 << PERCENT_SHIFT,
    HEADROOM_ERROR = 3, /* headroom_at() is never too low; too high, by at most this and a half */
};

/* What counts as in use: the requests, or those with the stand-ins of NodeResourcesFit's score. */
typedef enum { USE_CHARGED, USE_SCORED, USE_COUNT } Use;

/* Turns requests of one range of sizes into parts of each node. */
typedef struct Scale {
    double unit;        /* an amount of the resource; the requests are at most a quarter larger */
    uint16_t *ratios;   /* by node, NULL until needed: unit / allocatable, in 65,536ths up to 1 */
    struct Scale *next; /* of a unit that is a quarter larger */
} Scale;

typedef struct {
    StockKey key;
    uint64_t seen; /* the journal has been read up to here */
    int64_t *free;
    int64_t least_free; /* no node has less */

    /* Zero until a score asks for them. */
    int16_t *unused[USE_COUNT]; /* parts, rounded up */
    size_t unlike;              /* nodes on which those two differ */
    Scale scale;                /* of the smallest node that has any */
    int64_t most_allocatable;
    bool complete; /* every node has some */
} Column;

/* How much of each node a request would leave. */
typedef struct {
    const int16_t *unused;
    const uint16_t *ratios; /* 0 only for a node that has none of the resource */
    uint16_t request;       /* in parts of the ratios' unit */
    bool complete;
} Headroom;

/* Up to date until the next bind or unbind. Each array has `facts->padded` entries. */
const Column *node_column(NodeFacts *facts, StockKey key);
Headroom node_headroom(NodeFacts *facts, StockKey key, Use use, int64_t request);

static inline int16_t headroom_at(const Headroom *headroom, size_t i)
{
    uint16_t taken = (uint16_t)((uint32_t)headroom->ratios[i] * headroom->request >> 16);
    int16_t left = (int16_t)(headroom->unused[i] - taken);
    return (int16_t)MAX(left, 0);
}
#endif
