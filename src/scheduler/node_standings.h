/* node_standings.h - each node's class and demerit, and the leader of each class: its node with the
 * least demerit, the first among equals. Nodes are known by index, and plugins not at all. */
#ifndef BERTH_SCHEDULER_NODE_STANDINGS_H
#define BERTH_SCHEDULER_NODE_STANDINGS_H
#include "scheduler/node_partition.h"

#define NO_NODE UINT32_MAX

typedef struct {
    uint16_t class, demerit;
} Standing;

typedef enum {
    LEADER_UNSOUGHT, /* no block has been searched; `leader` is merely its first node */
    LEADER_OUTDATED,
    LEADER_FOUND,
    LEADER_CHECKED, /* set by the caller, and holds until the leader may have changed */
} LeaderState;

typedef struct {
    uint32_t leader; /* NO_NODE for an empty class */
    LeaderState state;
    uint32_t population; /* only if standings_fill() was told to count */

    /* The caller's own, and at first 0. */
    uint32_t next;
    bool has_won;
} NodeClass;

/* Zeroed, it is ready for standings_start(). */
typedef struct {
    uint16_t *demerits;       /* by node */
    const uint16_t *class_of; /* by node: the partition's, or `own_class_of` */
    uint16_t *own_class_of;
    uint16_t *least; /* by class, then block: its least demerit there */
    size_t blocks, stride;
    NodeClass *classes;
    uint32_t class_count, class_room;
} Standings;

void standings_clear(Standings *standings); /* frees its memory */
size_t standings_bytes(const Standings *standings);

/* With the partition's classes. `padded` is the same each time. The caller then writes `demerits`,
 * may move nodes to other classes, and ends with standings_fill(). */
void standings_start(Standings *standings, const Partition *partition, size_t padded);
uint16_t *standings_own_classes(Standings *standings); /* without this, no node changes its class */
uint32_t standings_add_class(Standings *standings);    /* at any time; moves `classes` */
void standings_fill(Standings *standings, bool counts_population);

void standings_set(Standings *standings, size_t index, Standing standing);
uint32_t standings_leader(Standings *standings, uint32_t id);
uint32_t standings_next_equal(const Standings *standings,
                              uint32_t leader); /* or the leader itself */

static inline Standing standing_at(const Standings *standings, size_t index)
{
    return (Standing){standings->class_of[index], standings->demerits[index]};
}
#endif
