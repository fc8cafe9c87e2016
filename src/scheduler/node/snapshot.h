/* snapshot.h - the cluster's node list and what is derived from its Node objects, as in
 * kube-scheduler's Snapshot.
 *
 * Each part is computed when it is first asked for. A snapshot is valid until the node table's
 * epoch changes. */
#ifndef BERTH_SCHEDULER_NODE_SNAPSHOT_H
#define BERTH_SCHEDULER_NODE_SNAPSHOT_H
#include "model/node_table.h"

enum { NODE_BLOCK = 64 }; /* arrays for vector loops are padded to a multiple of this */

/* The topology domains of one label key. */
typedef struct {
    Sym key;
    const uint32_t *of; /* by node index: from 1, or 0 without the label */
    uint32_t count;
    bool per_node; /* no two nodes share a value */
    bool complete; /* every node has the label */
} TopologyDomains;

/* Follows kube-scheduler's ImageStateSummary. */
typedef struct {
    int64_t size;
    size_t nodes;
    Sym sized_by;             /* the node whose size is taken: the first by name */
    const Node *last_counted; /* a node may list a name twice */
} ImageState;

typedef struct {
    Cluster *cluster;
    Node *const *nodes;
    size_t count, padded;
    bool any_out_of_service;
    Arena *arena;
    GHashTable *domains, *images;
    GPtrArray *columns;      /* see columns.h */
    uint32_t coarse_backoff; /* see ranking.c */
} NodeSnapshot;

NodeSnapshot *node_snapshot_new(Cluster *cluster);
void node_snapshot_free(NodeSnapshot *snapshot); /* accepts NULL */

/* With no key, each node is a domain. */
const TopologyDomains *node_snapshot_domains(NodeSnapshot *snapshot, Sym key);
const ImageState *node_snapshot_image(NodeSnapshot *snapshot,
                                      Sym name); /* NULL if no node has it */

static inline void node_prefetch(const Node *node)
{
    enum { CACHE_LINE = 64 };
    for (size_t offset = 0; offset < sizeof *node; offset += CACHE_LINE)
        __builtin_prefetch((const char *)node + offset);
    __builtin_prefetch((const char *)(node + 1) - 1); /* a node may straddle cache lines */
}

/* Returns a node and prefetches a later one. In a large cluster a pass over all nodes would
 * otherwise wait for memory at each. */
static inline const Node *node_snapshot_visit(const NodeSnapshot *snapshot, size_t index)
{
    enum { AHEAD = 8 };
    if (index + AHEAD < snapshot->count)
        node_prefetch(snapshot->nodes[index + AHEAD]);
    return snapshot->nodes[index];
}
#endif
