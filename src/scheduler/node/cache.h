/* cache.h - what a member's scheduler keeps between scheduling cycles, within a memory limit.
 *
 * kube-scheduler makes a new CycleState for each pod. Here pods of one shape share one, which
 * follows the cluster's journal of changes. The reference path keeps nothing. */
#ifndef BERTH_SCHEDULER_NODE_CACHE_H
#define BERTH_SCHEDULER_NODE_CACHE_H
#include "scheduler/node/ranking.h"

/* The state that all shapes with the same node rules share. */
typedef struct {
    NodeRules rules;      /* without images, if no node has any of them */
    Partition *partition; /* NULL until a second use */
    uint64_t epoch;       /* of the partition */
    bool was_partitioned;
} RulesCache;

/* How many more pods of a shape fit on each node: see node_rooms.h. */
typedef struct {
    int32_t *by_node; /* NULL until it is needed */
    int64_t sum;
    uint64_t seen;  /* the journal has been read up to here */
    bool are_local; /* a change in the journal bears on its own node alone */
} NodeRooms;

/* Shapes with equal rules and requests share a cache, unless a plugin counts other pods for
 * them. */
typedef struct {
    const Shape *shape; /* NULL unless a plugin counts other pods */
    uint64_t services;  /* with a shape: the version of those that may select it */
    RulesCache *rules_cache;
    const Amount *request, *scored;
    StageSet stages;
} ShapeKey;

/* The cached state of one shape, or of several with the same key. */
typedef struct {
    ShapeKey key;
    CycleState cycle_state;
    uint64_t epoch;       /* whose nodes the cycle state knows */
    Partition *partition; /* NULL until it is needed */
    Ranking ranking;
    NodeRooms rooms;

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
    ExistingPodIndex *existing_pods;

    const SchedulerConfig *config;
    Arena *config_arena;
    Framework *frameworks; /* by profile */

    uint64_t epoch;
    NodeSnapshot *snapshot;
    Arena *rules_arena, *partition_arena;
    GPtrArray *victim_tables; /* see victim_table.h */
    GHashTable *rules_caches, *shape_caches;
    Links by_use; /* shape caches, the longest unused first */
    size_t shape_cache_bytes;
    ShapeCache *spare;
    RecentKeys recent;

    const Shape *last_shape;
    bool last_was_for_filters;
    ShapeCache *last_shape_cache;
    size_t last_affinity_residents;
    uint64_t last_services; /* their version */
} NodeCache;

void node_cache_init(NodeCache *cache, Cluster *cluster, const Registry *registry, bool reference);
void node_cache_clear(NodeCache *cache);

const Framework *node_cache_framework(NodeCache *cache, Sym scheduler_name); /* or NULL */

/* Returns the shape's cache, with its cycle state up to date. It is valid until the next call.
 * Returns NULL if no profile has the shape's schedulerName, or there are no nodes. */
ShapeCache *node_cache_for_shape(NodeCache *cache, const Shape *shape);

/* The same, but without the scores that count pods if no filter does. It then serves more shapes.
 */
ShapeCache *node_cache_for_filters(NodeCache *cache, const Shape *shape);

/* The partition of the shape's rules. NULL if every node must be asked instead. */
Partition *node_cache_partition(NodeCache *cache, ShapeCache *shape_cache);

/* Brings the shape's ranking up to date. False if every node must be asked instead. */
bool node_cache_rank(NodeCache *cache, ShapeCache *shape_cache);
#endif
