/* score_index.h - each node's class and penalty, and each class's leader.
 *
 * The leader is the node with the lowest penalty, and the winner of ties among equals. This file
 * knows nodes by slot, and nothing of plugins. */
#ifndef BERTH_SCHEDULER_NODE_SCORE_INDEX_H
#define BERTH_SCHEDULER_NODE_SCORE_INDEX_H
#include "scheduler/node/partition.h"

#define NO_NODE UINT32_MAX

enum { FEW_CLASSES = 16 }; /* up to here, a vector pass for each beats one plain pass for all */

typedef struct {
    uint16_t class, penalty;
} IndexEntry;

typedef enum {
    LEADER_UNSEARCHED, /* no block has been searched; `leader` is merely its first node */
    LEADER_OUTDATED,
    LEADER_FOUND,
    LEADER_CHECKED, /* set by the caller, and holds until the leader may have changed */
} LeaderState;

typedef struct {
    uint32_t leader; /* NO_NODE for an empty class */
    LeaderState state;
    uint32_t population; /* only if score_index_fill() was told to count */

    /* These are for the caller, and start at 0. */
    uint32_t next;
    bool has_won;
} NodeClass;

/* Zeroed, it is ready for score_index_start(). */
typedef struct {
    const NodeSnapshot *snapshot;
    uint16_t *penalties;      /* by node */
    const uint16_t *class_of; /* by node: the partition's, or `own_class_of` */
    uint16_t *own_class_of;
    uint16_t *least; /* by class, then block: its least penalty there */
    size_t blocks, stride;
    NodeClass *classes;
    uint32_t class_count, class_capacity;
} ScoreIndex;

void score_index_clear(ScoreIndex *score_index); /* frees its memory */
size_t score_index_bytes(const ScoreIndex *score_index);

/* Starts with the partition's classes. Its snapshot must be the same each time. The caller then
 * writes `penalties`, may move nodes to other classes, and ends with score_index_fill(). */
void score_index_start(ScoreIndex *score_index, const Partition *partition);
/* Copies `class_of`, so that nodes can change their class, and returns the copy. */
uint16_t *score_index_own_classes(ScoreIndex *score_index);
uint32_t score_index_add_class(ScoreIndex *score_index); /* at any time; moves `classes` */
void score_index_fill(ScoreIndex *score_index, bool counts_population);

void score_index_set(ScoreIndex *score_index, size_t index, IndexEntry entry);
uint32_t score_index_leader(ScoreIndex *score_index, uint32_t id);
/* Returns the next node with the leader's class and penalty, or else the leader. */
uint32_t score_index_next_equal(const ScoreIndex *score_index, uint32_t leader);

/* Returns the leader, or a node of the class that wins a tie against it; or NO_NODE. */
static inline uint32_t score_index_member(ScoreIndex *score_index, uint32_t id)
{
    const NodeClass *class = &score_index->classes[id];
    return class->state == LEADER_OUTDATED ? score_index_leader(score_index, id) : class->leader;
}

static inline IndexEntry score_index_at(const ScoreIndex *score_index, size_t index)
{
    return (IndexEntry){score_index->class_of[index], score_index->penalties[index]};
}
#endif
