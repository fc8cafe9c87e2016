/* victim_table.h - what pods of one priority could evict on each node, whatever their shapes. It
 * follows the journal. */
#ifndef BERTH_SCHEDULER_NODE_VICTIM_TABLE_H
#define BERTH_SCHEDULER_NODE_VICTIM_TABLE_H
#include "scheduler/node/snapshot.h"
#include "scheduler/node/victim_cost.h"

/* The best that any node of a range offers, figure by figure. */
typedef struct {
    bool has_victims; /* if not, the rest is zeroed */
    Importance least_important;
    int64_t free[COMMON_STOCKS];    /* beside the nominated pods; not below 0 */
    int64_t freed[COMMON_STOCKS];   /* the same, once all potential victims have gone */
    int64_t largest[COMMON_STOCKS]; /* request of one of those */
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

/* Returns the priority's table, up to date. `tables` keeps the latest few, and starts as NULL. */
VictimTable *victim_table_for(GPtrArray **tables, const NodeSnapshot *snapshot, int32_t priority);

const NodeVictims *victim_table_at(VictimTable *table, const Node *node, Disruptions *disruptions);

/* What is free beside the nominated pods that count against the priority. */
Sum node_free_for(const Node *node, StockKey key, int32_t priority);
#endif
