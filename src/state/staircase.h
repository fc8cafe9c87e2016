/* staircase.h - a node's free room, and then its room after each further exit, in the order of the
 * victims' ranks. A step is a FitItem: the room, negated, and the rank of the last to go for it. */
#ifndef BERTH_STATE_STAIRCASE_H
#define BERTH_STATE_STAIRCASE_H
#include "model/node_table.h"
#include "state/room_key.h"
#include "state/victim_rank.h"

/* The coordinate of a step that has the first part of the next one's rank, negated. By it a count
 * meets only the highest step that it may take on each node. */
enum { STEP_UNTIL = ROOM_RESOURCES };

typedef struct {
    Exits exits;
    int64_t top;                     /* no step's rank begins with more */
    StockKey stocks[ROOM_RESOURCES]; /* without a resource if it does not limit */
    GArray *leavers;                 /* scratch */
    GArray *steps;                   /* of the last node, the lowest first; each has some room */
} StairBuilder;

StairBuilder stair_builder_new(Exits exits);
void stair_builder_clear(StairBuilder *builder);

void staircase_build(StairBuilder *builder, const Node *node);
#endif
