/* score_index.h - each node's class and penalty, and the leader of each class: its node with the
 * least penalty, the first among equals. Nodes are known by index, and plugins not at all. */
#ifndef BERTH_SCHEDULER_NODE_SCORE_INDEX_H
#define BERTH_SCHEDULER_NODE_SCORE_INDEX_H
#include "scheduler/node/partition.h"

#define NO_NODE UINT32_MAX

typedef struct {
    uint16_t class, penalty;
} IndexEntry;

typedef enum {
    LEADER_UNSOUGHT, /* no block has been searched; `leader` is merely its first node */
    LEADER_OUTDATED,
    LEADER_FOUND,
    LEADER_CHECKED, /* set by the caller, and holds until the leader may have changed */
} LeaderState;

typedef struct {
    uint32_t leader; /* NO_NODE for an empty class */
    LeaderState state;
    uint32_t population; /* only if score_index_fill() was told to count */

    /* The caller's own, and at first 0. */
    uint32_t next;
    bool has_won;
} NodeClass;

/* Zeroed, it is ready for score_index_start(). */
typedef struct {
    uint16_t *penalties;      /* by node */
    const uint16_t *class_of; /* by node: the partition's, or `own_class_of` */
    uint16_t *own_class_of;
    uint16_t *least; /* by class, then block: its least penalty there */
    size_t blocks, stride;
    NodeClass *classes;
    uint32_t class_count, class_room;
} ScoreIndex;

void score_index_clear(ScoreIndex *score_index); /* frees its memory */
size_t score_index_bytes(const ScoreIndex *score_index);

/* With the partition's classes. `padded` is the same each time. The caller then writes `penalties`,
 * may move nodes to other classes, and ends with score_index_fill(). */
void score_index_start(ScoreIndex *score_index, const Partition *partition, size_t padded);
uint16_t *
score_index_own_classes(ScoreIndex *score_index); /* without this, no node changes its class */
uint32_t score_index_add_class(ScoreIndex *score_index); /* at any time; moves `classes` */
void score_index_fill(ScoreIndex *score_index, bool counts_population);

void score_index_set(ScoreIndex *score_index, size_t index, IndexEntry entry);
uint32_t score_index_leader(ScoreIndex *score_index, uint32_t id);
uint32_t score_index_next_equal(const ScoreIndex *score_index,
                                uint32_t leader); /* or the leader itself */

static inline IndexEntry score_index_at(const ScoreIndex *score_index, size_t index)
{
    return (IndexEntry){score_index->class_of[index], score_index->penalties[index]};
}
#endif
