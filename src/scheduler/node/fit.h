/* fit.h - tells from the columns which nodes have what a pod needs, and for how many pods. */
#ifndef BERTH_SCHEDULER_NODE_FIT_H
#define BERTH_SCHEDULER_NODE_FIT_H
#include "scheduler/node/plugin.h"

/* These arrays have `snapshot->padded` entries. */
void fit_refuse_nodes(NodeSnapshot *snapshot, Needs needs, uint16_t *penalties);
void fit_limit_rooms(NodeSnapshot *snapshot, Needs needs, int32_t *rooms);

enum { LONGEST_SHORTLIST = 64 };

/* A few nodes that may have what is needed. */
typedef struct {
    Node *at[LONGEST_SHORTLIST];
    size_t count;
    bool is_complete; /* no other node has */
} Shortlist;

/* It skips the blocks of nodes that are full, and stops at `most` nodes. */
void fit_shortlist(NodeSnapshot *snapshot, Needs needs, size_t most, Shortlist *list);
#endif
