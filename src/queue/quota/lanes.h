/* lanes.h - what lanes.c, which keeps and searches the lanes, shares with lane_layout.c,
 * lane_filters.c and room_points.c. */
#ifndef BERTH_QUEUE_QUOTA_LANES_H
#define BERTH_QUEUE_QUOTA_LANES_H
#include "queue/quota/assignment.h"

/* The quota from which one coordinate of a point would be taken. */
typedef struct {
    size_t coordinate;
    ResourceNode *resource_node;
} FlavorAxis;

/* A flavor that can meet a need. */
typedef struct {
    Sym flavor;
    FlavorAxis at[FIT_DIMENSIONS]; /* one for each coordinate of the need */
    size_t count;
} FlavorChoice;

/* Some coordinates of a point, which must all be had from one of these flavors. */
typedef struct {
    const ResourceGroup *group;
    FlavorMask flavors;
    Sym resources[FIT_DIMENSIONS]; /* by coordinate; NULL for one of another need */
    int64_t is_total; /* it is instead the sum of all sets, which may be spread over the flavors */

    LIST(FlavorChoice) choices; /* follows from the above; only a lane has them */
} FlavorNeed;
typedef LIST(FlavorNeed) FlavorNeeds;

/* What the classes of a lane have in common. Each search has its own coordinates. */
typedef struct {
    FlavorNeeds needs[SOUGHT_COUNT]; /* for SOUGHT_VIABLE, by group, each with any total first */
    bool is_never_viable;
    const void *room_key;               /* without it, only SOUGHT_VIABLE has needs */
    Sym room_resources[FIT_DIMENSIONS]; /* by coordinate of SOUGHT_ROOM; NULL after the last */
} LaneLayout;

typedef struct {
    FitTree tree;
    Links outside;        /* Listing: those that are not in the tree yet */
    FitItem *found;       /* by the search so far; NULL at its end */
    uint64_t searched_at; /* when that began; 0 if it cannot go on */
} LaneIndex;

struct Lane {
    QuotaNode *queue;
    LaneLayout layout;
    LaneIndex indexes[SOUGHT_COUNT];
};

typedef struct {
    const Lane *lane;
    const QuotaHandlers *handlers;
} LaneSearch;

/* lane_layout.c */
/* Also sets the points of the class's listings. The result is in the scratch arena. */
LaneLayout layout_of(Quota *quota, EquivalenceClass *class);
bool layouts_agree(const LaneLayout *a, const LaneLayout *b);
LaneLayout layout_copy(const LaneLayout *layout, const QuotaNode *queue); /* with the choices */
void layout_clear(LaneLayout *copy);

/* room_points.c */
FitPoint room_point_of(const QuotaSet *set); /* one pod's request, and the count of pods */
/* Finds a point for SOUGHT_ROOM that the class needs and that is not met now. False if all are. */
bool room_point_lacking(const EquivalenceClass *class, const QuotaHandlers *handlers, Arena *arena,
                        FitPoint *lacking);

/* lane_filters.c */
FitTest *lane_filter(Sought sought); /* its context is a LaneSearch */
#endif
