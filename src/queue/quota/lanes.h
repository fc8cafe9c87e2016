/* lanes.h - what lanes.c, which keeps and searches the lanes, shares with lane_filters.c. */
#ifndef BERTH_QUEUE_QUOTA_LANES_H
#define BERTH_QUEUE_QUOTA_LANES_H
#include "queue/quota/cache.h"

/* A flavor that suits a lane. */
typedef struct {
    const ResourceGroup *group;
    Sym flavor;
    ResourceNode *resource_nodes[FIT_DIMENSIONS]; /* NULL for a resource of another group */
} FlavorChoice;

typedef struct {
    FitTree tree;
    Links outside;        /* Listing: those that are not in the tree yet */
    FitItem *found;       /* by the search so far; NULL at its end */
    uint64_t searched_at; /* when that began; 0 if it cannot go on */
} LaneIndex;

struct Lane {
    QuotaNode *queue;
    const void *room_key;
    Sym resources[FIT_DIMENSIONS]; /* NULL after the last. Any further ones go unheeded */
    bool is_never_viable;
    GArray *choices; /* FlavorChoice, group by group */

    LaneIndex indexes[SOUGHT_COUNT];
};

typedef struct {
    const Lane *lane;
    const QuotaHandlers *handlers;
} LaneSearch;

/* lane_filters.c */
FitPoint lane_point(const EquivalenceClass *class, Sought sought);
FitTest *lane_filter(Sought sought); /* its context is a LaneSearch */
#endif
