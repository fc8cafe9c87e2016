/* node_table.h - what lets a scheduler keep caches of a cluster: the order of its nodes, an epoch
 * that ends when any of them changes, a journal of changes, and the bound pods by shape.
 *
 * A reader may keep an entry for each node by its `index`, until the epoch ends. Or it follows the
 * nodes that join, change and leave one by one, and keeps its entries by `slot`:
 *
 *     NodeSlots slots = node_table_slots(table);
 *     if (!node_table_remembers(table, seen))
 *         start anew with `slots.limit` entries, and read every node in `slots`;
 *     else
 *         read again the node of each change from `seen` on;
 *     seen = table->changes;
 *
 * One that the journal has only outrun may instead read again each node whose `changed_at` is above
 * `seen`. A node that has left keeps its slot. It is `gone`, and has no pods and nothing
 * allocatable. When the slots run out, or the catalog changes, the journal is forgotten and readers
 * start anew. */
#ifndef BERTH_MODEL_NODE_TABLE_H
#define BERTH_MODEL_NODE_TABLE_H
#include "model/claims.h"

/* Pods of one shape came to a node, or left it. A count of 0 tells of a change of nominees or,
 * with no shape, that the node itself joined, changed or left. */
typedef struct {
    const Shape *shape;
    Node *node;
    int32_t count;
    bool terminating;
} PodChange;

/* A shape that has been bound to a node or nominated to one. It is never forgotten. */
typedef struct {
    const Shape *shape;
    Links pods;        /* the bound ones, by `with_shape` */
    uint64_t found_by; /* the number of the last search that gathered it */
} Resident;

/* What is seldom read of a Total. */
typedef struct {
    Sum allocatable, requested, summarized; /* by how much its figures are too large for it */
    Sum set_aside; /* of a summary: reserved beyond `requested`, less what it includes already */
} TotalExcess;

/* The first `ordered` are in the order of ties, and those that joined since follow. */
typedef struct {
    Node **at; /* it does not move while the journal is remembered */
    size_t count, ordered, limit;
    size_t gone; /* of `count` */
} NodeSlots;

struct NodeTable {
    uint64_t epoch; /* grows with every change to a Node or to the catalog */
    uint64_t seed;

    GPtrArray *nodes; /* by index; NULL where one was removed since they were put in order */
    size_t ordered;   /* those from here on were added since */
    bool disordered;
    GHashTable *by_name;

    NodeSlots slots; /* zeroed until they are asked for */
    bool grows;      /* they have run out before, so some are kept spare */

    PodChange *journal; /* a ring of the latest changes */
    uint64_t journal_size, changes;
    uint64_t first_remembered;

    Arena *resident_arena;
    GPtrArray *residents; /* Resident, in order of appearance */
    GHashTable *by_shape;
    Resident *last_resident;
    size_t affinity_residents; /* how many have pod affinity terms */
    uint64_t searches;

    TotalExcess *excess; /* beside the cluster's totals */
    Claims claims;
    size_t bound;
    int32_t lowest_priority; /* of any pod since none was bound */
};

NodeTable *node_table_new(uint64_t seed);
void node_table_free(NodeTable *table); /* frees the nodes too */

void node_table_add(NodeTable *table, Node *node);
void node_table_remove(NodeTable *table, Node *node); /* the table frees it */
void node_table_note_change(NodeTable *table, Node *node);
void node_table_forget(NodeTable *table); /* ends the epoch, and makes every reader start anew */
Node *const *node_table_in_order(NodeTable *table);

void node_table_give_slots(NodeTable *table); /* only for the next function */

static inline NodeSlots node_table_slots(NodeTable *table)
{
    if (G_UNLIKELY(!table->slots.at))
        node_table_give_slots(table);
    return table->slots;
}

int node_compare_ties(const Node *a, const Node *b); /* negative if `a` wins a tie */

/* The same, but faster. The nodes must have slots. */
static inline bool node_wins_tie(const Node *a, const Node *b)
{
    if (G_LIKELY(MAX(a->slot, b->slot) < a->cluster->table->slots.ordered))
        return a->slot < b->slot;
    return node_compare_ties(a, b) < 0;
}

Resident *node_table_resident(NodeTable *table, const Shape *shape);

static inline void node_table_record(NodeTable *table, PodChange change)
{
    table->journal[table->changes++ & (table->journal_size - 1)] = change;
    change.node->changed_at = table->changes;
}

/* Whether the slots and the catalog are still those of change number `since`. */
static inline bool node_table_keeps_slots(const NodeTable *table, uint64_t since)
{
    return since >= table->first_remembered;
}

/* Whether all changes from number `since` on can still be read. */
static inline bool node_table_remembers(const NodeTable *table, uint64_t since)
{
    return node_table_keeps_slots(table, since) && table->changes - since <= table->journal_size;
}

static inline const PodChange *node_table_change(const NodeTable *table, uint64_t number)
{
    return &table->journal[number & (table->journal_size - 1)];
}

static inline PodChange pod_change(const Pod *pod, int32_t count)
{
    return (PodChange){pod->shape, pod->node, count, pod->state == POD_TERMINATING};
}

static inline int64_t sum_clamp(Sum sum)
{
    return G_UNLIKELY(sum > INT64_MAX) ? INT64_MAX : (int64_t)sum;
}

/* Its place among a node's common stocks and a cluster's totals, or COMMON_STOCKS. */
static inline size_t common_stock(Sym resource)
{
    if (resource == SYM_CPU)
        return STOCK_CPU;
    if (resource == SYM_MEMORY)
        return STOCK_MEMORY;
    if (resource == SYM_PODS)
        return STOCK_PODS;
    return resource == SYM_STORAGE ? STOCK_STORAGE : COMMON_STOCKS;
}

/* A resource, looked up once for many nodes. */
typedef struct {
    Sym resource;
    size_t place;
} StockKey;

static inline StockKey stock_key(Sym resource)
{
    return (StockKey){resource, common_stock(resource)};
}

/* Never NULL: a resource that the node lacks has an empty stock. */
static inline const Stock *node_stock_at(const Node *node, StockKey key)
{
    static const Stock none;
    if (G_LIKELY(key.place < COMMON_STOCKS))
        return &node->common[key.place];
    for (uint32_t i = 0; i < node->other_count; i++)
        if (node->others[i].resource == key.resource)
            return &node->others[i];
    return &none;
}

static inline const Stock *node_stock(const Node *node, Sym resource)
{
    return node_stock_at(node, stock_key(resource));
}

static inline int64_t stock_free(const Stock *stock)
{
    return stock->allocatable - sum_clamp(stock->charged);
}

/* What NodeResourcesFit's score takes to be in use. */
static inline int64_t node_scored(const Node *node, StockKey key)
{
    return sum_clamp(key.place <= STOCK_MEMORY ? node->scored[key.place]
                                               : node_stock_at(node, key)->charged);
}

/* Charges the node as if the change had happened, and tells nobody: the caller must undo it, with
 * the opposite count, before anything else looks at the cluster. */
void node_suppose(const PodChange *change);
#endif
