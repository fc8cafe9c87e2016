/* snapshot.h - the cluster's node list and what is derived from its Node objects, as in
 * kube-scheduler's Snapshot.
 *
 * Each part is computed when it is first asked for, and then follows the nodes that join, change
 * and leave. Arrays and sets of nodes go by slot. */
#ifndef BERTH_SCHEDULER_NODE_SNAPSHOT_H
#define BERTH_SCHEDULER_NODE_SNAPSHOT_H
#include "model/node_table.h"
#include "scheduler/node/node_set.h"

enum { NODE_BLOCK = NODES_IN_WORD }; /* arrays for vector loops are padded to a multiple of this */

/* The topology domains of one label key. A domain stays when its last node has left. */
typedef struct {
    Sym key;
    uint32_t *of; /* by slot: from 1, or 0 without the label */
    uint32_t count;
    uint32_t limit;      /* which `count` never passes; an array by domain needs one entry more */
    bool per_node;       /* no two nodes share a domain */
    bool complete;       /* every node has the label */
    GHashTable *numbers; /* by value; NULL until a node joins or leaves */
} TopologyDomains;

typedef struct TraitIndex TraitIndex;

typedef struct {
    Cluster *cluster;
    uint64_t seen;     /* the journal has been read up to here */
    uint64_t turnover; /* how many nodes have joined or left */
    uint64_t relabels; /* and how often one has changed its labels */

    Node *const *nodes;     /* by slot, with those that are gone */
    const Object **objects; /* by slot, as they were last read */
    size_t count;
    size_t padded;           /* enough for the nodes that may yet join */
    NodeSet live;            /* those that are not gone */
    size_t ordered;          /* the slots below this are in the order of ties */
    GArray *late;            /* uint32_t: the other slots, in that order */
    bool any_out_of_service; /* or gone; now or earlier */

    Arena *arena;
    GHashTable *domains;
    TraitIndex *traits;      /* see traits.h */
    GPtrArray *columns;      /* see columns.h */
    uint32_t coarse_backoff; /* see ranking.c */
} NodeSnapshot;

NodeSnapshot *node_snapshot_new(Cluster *cluster);
void node_snapshot_free(NodeSnapshot *snapshot); /* accepts NULL */

/* Reads the changes of nodes from the journal. After false, the snapshot can only be freed. */
bool node_snapshot_follow(NodeSnapshot *snapshot);

/* With no key, each node is a domain. */
const TopologyDomains *node_snapshot_domains(NodeSnapshot *snapshot, Sym key);

static inline NodeSet node_snapshot_no_nodes(const NodeSnapshot *snapshot, Arena *arena)
{
    return node_set_empty(snapshot->padded, arena);
}

static inline void node_prefetch(const Node *node)
{
    enum { CACHE_LINE = 64 };
    for (size_t offset = 0; offset < sizeof *node; offset += CACHE_LINE)
        __builtin_prefetch((const char *)node + offset);
    __builtin_prefetch((const char *)(node + 1) - 1); /* a node may straddle cache lines */
}

/* Returns a node and prefetches a later one. In a large cluster a pass over all nodes would
 * otherwise wait for memory at each. */
static inline const Node *node_snapshot_visit(const NodeSnapshot *snapshot, size_t slot)
{
    enum { AHEAD = 8 };
    if (slot + AHEAD < snapshot->count)
        node_prefetch(snapshot->nodes[slot + AHEAD]);
    return snapshot->nodes[slot];
}

/* The next node that is not gone, or NULL. After NULL comes the first. */
static inline const Node *node_snapshot_after(const NodeSnapshot *snapshot, const Node *node)
{
    for (size_t slot = node ? node->slot + 1 : 0; slot < snapshot->count; slot++)
        if (!snapshot->nodes[slot]->gone)
            return snapshot->nodes[slot];
    return NULL;
}
#endif
