/* fit_tree.h - points, such as requests, each with a turn. It finds those that pass a test, in the
 * order of their turns, without visiting the rest.
 *
 * Near points share a subtree, which keeps the least of each coordinate and the first turn beneath
 * it. A test that refuses a point must refuse all that are nowhere less, so one look at that corner
 * rules out the subtree. To search by the most, as for free room, negate the coordinates. */
#ifndef BERTH_UTIL_FIT_TREE_H
#define BERTH_UTIL_FIT_TREE_H
#include "util/heap.h"
#include "util/slab.h"

enum { FIT_DIMENSIONS = 6, FIT_TURN_PARTS = 4 };

typedef struct {
    int64_t at[FIT_DIMENSIONS];
} FitPoint;

typedef struct {
    int64_t at[FIT_TURN_PARTS]; /* the lowest goes first, part by part */
} FitTurn;

/* It lives inside its owner, and starts zeroed. Set these two only while it is in no tree. */
typedef struct FitItem {
    FitPoint point;
    FitTurn turn;

    struct FitBranch *parent;
    int32_t split; /* see fit_tree.c; 0 for an item */
    bool is_held;  /* by a tree */
} FitItem;
enum { FIT_ITEM_VALUE = offsetof(FitItem, parent) }; /* the bytes of its point and turn */

typedef struct {
    FitItem *root;
    Slab branches;
    FitItem **frontier; /* of the search: a binary heap by turn */
    size_t count, room;
} FitTree; /* zeroed is empty */

/* Asked of an item, or of a subtree's corner and first turn. */
typedef bool FitTest(const FitPoint *least, const FitTurn *first, void *context);

void fit_tree_add(FitTree *tree, FitItem *item);
void fit_tree_remove(FitTree *tree, FitItem *item); /* no effect if it is in no tree */
void fit_tree_clear(FitTree *tree);                 /* frees the tree's memory; touches its items */

FitItem *fit_tree_any(const FitTree *tree); /* NULL if it is empty */

/* A tree has one search at a time, which any change of the tree ends. */
void fit_tree_search(FitTree *tree);
FitItem *fit_tree_next(FitTree *tree, FitTest *test, void *context); /* NULL at the end */

/* The simplest of tests. */
typedef struct {
    FitPoint most;
    int64_t last; /* first part of a turn */
} FitBounds;

static inline bool fit_is_within(const FitPoint *point, const FitTurn *turn,
                                 const FitBounds *bounds)
{
    bool is_within = turn->at[0] <= bounds->last;
#pragma GCC unroll 8
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        is_within &= point->at[i] <= bounds->most.at[i];
    return is_within;
}

/* Visits the items within the bounds, for as long as `visit` returns true. It is much quicker than
 * a search, and keeps no order but that it tends to begin far from zero. */
typedef bool FitVisit(const FitItem *item, void *context);
void fit_tree_visit(const FitTree *tree, const FitBounds *bounds, FitVisit *visit, void *context);

/* For sorting: negative if `a` goes first. */
static inline int fit_turn_compare(const FitTurn *a, const FitTurn *b)
{
    for (size_t i = 0; i < FIT_TURN_PARTS; i++)
        if (a->at[i] != b->at[i])
            return a->at[i] < b->at[i] ? -1 : 1;
    return 0;
}

static inline FitTurn fit_turn_of(const HeapKey *key)
{
    return (FitTurn){{-(int64_t)key->priority, key->time, (int64_t)key->order}};
}

static inline HeapKey fit_turn_key(const FitTurn *turn) /* the reverse */
{
    return (HeapKey){turn->at[1], (uint64_t)turn->at[2], (int32_t)-turn->at[0], 0};
}
#endif
