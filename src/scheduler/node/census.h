/* census.h - a member's nodes in sets, by all that filters refuse them for: their amounts, their
 * Node objects and their topology domains.
 *
 * Each part is made when it is first asked for, and serves every shape. Those of amounts follow the
 * journal, so nothing may be simulated on a node while the census is asked. */
#ifndef BERTH_SCHEDULER_NODE_CENSUS_H
#define BERTH_SCHEDULER_NODE_CENSUS_H
#include "scheduler/node/cycle_state.h"
#include "scheduler/node/node_set.h"

typedef struct Census Census;

/* Returns the census, which may have been NULL, or a new one in its place. What it has given out
 * holds until the next call. */
Census *census_refresh(Census *census, const NodeSnapshot *snapshot);
void census_free(Census *census); /* accepts NULL */

typedef enum {
    MEASURE_ALLOCATABLE,
    MEASURE_FREE,            /* beside the nominated pods that count against the priority */
    MEASURE_FREED,           /* the same, once all its potential victims have gone */
    MEASURE_LOWEST_PRIORITY, /* among the pods that may be preempted; of no resource */
} Measure;

typedef struct {
    Measure measure;
    Sym resource;
    int64_t priority; /* of the incoming pod */
} Gauge;

/* Those of these nodes where the gauge reads less than the amount. */
NodeSet census_below(Census *census, Gauge gauge, NodeSet nodes, int64_t amount, Arena *arena);

/* The nodes to which a plugin of SCOPE_NODE gives one status. Without a status, they are those that
 * its PreFilterResult leaves out. */
typedef struct RefusedNodes {
    const FilterStatus *status;
    NodeSet nodes;
    struct RefusedNodes *next;
} RefusedNodes;

/* The list's set for the status, which is added if it is new. */
NodeSet refused_nodes_with(RefusedNodes **list, const FilterStatus *status,
                           const NodeSnapshot *snapshot, Arena *arena);
const RefusedNodes *census_refused_by(Census *census, const PluginSlot *slot,
                                      const PodInfo *pod_info);

/* The nodes of this node's domain or, if each node is its own domain, those that have or lack the
 * label as it does. */
NodeSet census_domain_of(Census *census, const TopologyDomains *domains, const Node *node);
#endif
