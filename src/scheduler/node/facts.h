/* facts.h - what can be worked out from a cluster's Node objects, each thing when it is first
 * asked for. The facts hold until the cluster's epoch ends. */
#ifndef BERTH_SCHEDULER_NODE_FACTS_H
#define BERTH_SCHEDULER_NODE_FACTS_H
#include "model/node_table.h"

enum { NODE_BLOCK = 64 }; /* arrays for vector loops are padded to a multiple of this */

/* The nodes, divided by the value of one label. */
typedef struct {
    Sym key;
    const uint32_t *of; /* by node index: from 1, or 0 without the label */
    uint32_t count;
    bool per_node; /* no two nodes share a value */
    bool complete; /* every node has the label */
} Domains;

typedef struct {
    int64_t size;
    size_t nodes;
    Sym sized_by;             /* the node whose size is taken: the first by name */
    const Node *last_counted; /* a node may list a name twice */
} ImageSpread;

typedef struct {
    Cluster *cluster;
    Node *const *nodes;
    size_t count, padded;
    bool any_down;
    Arena *arena;
    GHashTable *domains, *images;
    GPtrArray *columns;       /* see columns.h */
    uint32_t doubt_of_coarse; /* see ranking.c */
} NodeFacts;

NodeFacts *node_facts_new(Cluster *cluster);
void node_facts_free(NodeFacts *facts); /* accepts NULL */

/* With no key, each node is a domain. */
const Domains *node_facts_domains(NodeFacts *facts, Sym key);
const ImageSpread *node_facts_image(NodeFacts *facts, Sym name); /* NULL if no node has it */

static inline void node_prefetch(const Node *node)
{
    enum { CACHE_LINE = 64 };
    for (size_t offset = 0; offset < sizeof *node; offset += CACHE_LINE)
        __builtin_prefetch((const char *)node + offset);
    __builtin_prefetch((const char *)(node + 1) - 1); /* it need not begin on a line */
}

/* For a pass over all nodes, which in a large fleet are in no cache: fetches one that comes later.
 */
static inline const Node *node_facts_visit(const NodeFacts *facts, size_t index)
{
    enum { AHEAD = 8 };
    if (index + AHEAD < facts->count)
        node_prefetch(facts->nodes[index + AHEAD]);
    return facts->nodes[index];
}
#endif
