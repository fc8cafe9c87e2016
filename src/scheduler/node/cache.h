/* cache.h - what a member's scheduler keeps between decisions, under a bound on memory.
 * The reference path keeps nothing: each shape that is asked for is prepared from the cluster. */
#ifndef BERTH_SCHEDULER_NODE_CACHE_H
#define BERTH_SCHEDULER_NODE_CACHE_H
#include "scheduler/node/ranking.h"

/* What shapes with the same rules share. */
typedef struct {
    NodeRules rules;      /* without images, if no node has any of them */
    Partition *partition; /* NULL until it is needed */
} View;

/* Something for each node, which the journal outdates node by node. */
typedef struct {
    void *entries; /* NULL until it is needed */
    size_t bytes;
    uint64_t seen;
} NodeMemo;

/* Shapes that no tally concerns are alike if their rules and requests are. */
typedef struct {
    const Shape *shape; /* only with tallies */
    View *view;
    const Amount *request, *scored;
    StageSet stages;
} ShapeKey;

/* What the nodes' offers of victims hold for. */
typedef struct {
    int32_t priority;
    bool local; /* no filter looks beyond the node */
} OfferTerms;

/* All that is known of one shape, or of several that are alike. */
typedef struct {
    ShapeKey key;
    CycleState cycle_state;
    Ranking ranking;

    NodeMemo rooms; /* int32_t */
    int64_t room;   /* their sum */

    NodeMemo offers; /* of victims */
    OfferTerms offer_terms;

    bool recurs; /* its key had been asked for before */
    Arena *arena;
    size_t bytes; /* as last measured */
    Link by_use;
} ShapeCache;

/* The keys that were asked for lately, a bit for each hash. */
typedef struct {
    uint64_t bits[256];
    uint32_t count;
} RecentKeys;

typedef struct {
    Cluster *cluster;
    const Registry *registry;
    bool reference;
    ResidentIndex *residents;

    const SchedulerConfig *config;
    Arena *config_arena;
    Framework *frameworks; /* by profile */

    uint64_t epoch;
    NodeFacts *facts;
    Arena *view_arena;
    GHashTable *views, *shape_caches;
    Links by_use; /* shape caches, the longest unused first */
    size_t shape_cache_bytes;
    ShapeCache *spare;
    RecentKeys recent;

    const Shape *last_shape;
    ShapeCache *last_shape_cache;
    size_t last_affinity_residents;
} NodeCache;

void node_cache_init(NodeCache *cache, Cluster *cluster, const Registry *registry, bool reference);
void node_cache_clear(NodeCache *cache);

const Framework *node_cache_framework(NodeCache *cache, Sym scheduler_name); /* or NULL */

/* With its cycle state up to date, and valid until the next call. NULL without a profile or a node.
 */
ShapeCache *node_cache_for_shape(NodeCache *cache, const Shape *shape);

/* Brings the shape's ranking up to date. False if every node must be asked instead. */
bool node_cache_rank(NodeCache *cache, ShapeCache *shape_cache);

/* Makes the memo's entries. Returns true if they are new or the journal has moved on too far: they
 * are then zeroed, and the caller need read no change. */
bool node_memo_restart(NodeMemo *memo, const NodeFacts *facts, size_t entry_size, bool outdated);
#endif
