/* victim_table.h - what pods of one priority could evict on each node, whatever their shapes. It
 * follows the journal, and its bounds also hold for any lower priority. */
#ifndef BERTH_SCHEDULER_NODE_VICTIM_TABLE_H
#define BERTH_SCHEDULER_NODE_VICTIM_TABLE_H
#include "scheduler/node/snapshot.h"
#include "scheduler/node/victim_cost.h"

/* What evicting some of a node's potential victims can do. */
typedef struct {
    Importance least_important; /* see below; its priority is INT32_MAX if there is no such pod */
    int64_t largest[COMMON_STOCKS];      /* request of one of them */
    int64_t freed_by_one[COMMON_STOCKS]; /* what is free once that one has gone */
    int64_t freed[COMMON_STOCKS];        /* and once all have */
} VictimTier;

/* The best that any node of a range offers, figure by figure. No amount is below 0. */
typedef struct {
    int64_t free[COMMON_STOCKS]; /* beside the nominated pods */
    VictimTier lowest;           /* the pods of the lowest priority in the range */
    VictimTier all;              /* `least_important` is of those that are not in `lowest` */
} VictimBounds;

typedef struct {
    const Shape *shape;
    int64_t request[COMMON_STOCKS];
    Importance importance;
    guint first_disruption, end_disruption;
} PotentialVictim;

typedef struct {
    GArray *victims;     /* PotentialVictim, the most important first */
    GArray *disruptions; /* Disruption */
    bool is_current;
    int32_t priority; /* that they are below */
    uint64_t budgets; /* their version */
    uint64_t read_at; /* in the journal, for the node's bounds */
} NodeVictims;

typedef struct {
    const NodeSnapshot *snapshot;
    int32_t priority;
    uint64_t seen; /* the journal has been read up to here */
    /* A binary tree: 1 is the root, the halves of i are 2i and 2i + 1, and the slots begin at
     * `leaves`. */
    VictimBounds *bounds;
    size_t leaves;
    NodeVictims *by_node;
} VictimTable;

/* Returns a table of this priority or a higher one, up to date. `tables` keeps a few, and starts as
 * NULL. */
VictimTable *victim_table_for(GPtrArray **tables, const NodeSnapshot *snapshot, int32_t priority);

/* The list may begin with pods that are not below the priority. */
const NodeVictims *victim_table_at(VictimTable *table, const Node *node, int32_t priority,
                                   Disruptions *disruptions);

/* What is free beside the nominated pods that count against the priority. */
Sum node_free_for(const Node *node, StockKey key, int64_t priority);
#endif
