/* fit_tree.c - a crit-bit tree over the interleaved bits of the coordinates, as floats.
 *
 * So it is a k-d tree whose cells halve on a logarithmic scale, and it needs no balancing. Points
 * that are equal as floats are told apart by their addresses. */
#include "util/fit_tree.h"

#include <glib.h>
#include <string.h>

/* A split numbers the bits from 1: first those of the address, then those of the coordinates. */
enum { ADDRESS_BITS = 64, AXES = FIT_DIMENSIONS + 1 };

typedef struct FitBranch {
    FitItem summary; /* the corner and the first turn of all beneath it */
    FitItem *sides[2];
} FitBranch;

/* The first part of the turn is an axis too, as a test may well depend on it. */
static uint32_t bits_of(const FitItem *item, uint32_t axis)
{
    float rounded = (float)(axis < FIT_DIMENSIONS ? item->point.at[axis] : item->turn.at[0]);
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return bits;
}

static unsigned side_of(const FitItem *item, int32_t split)
{
    if (split <= ADDRESS_BITS)
        return (uintptr_t)item >> (split - 1) & 1;
    uint32_t place = (uint32_t)(split - ADDRESS_BITS - 1);
    return bits_of(item, place % AXES) >> place / AXES & 1;
}

static int32_t highest_split(const FitItem *a, const FitItem *b)
{
    int32_t split = ADDRESS_BITS - __builtin_clzll((uintptr_t)a ^ (uintptr_t)b);
    for (int32_t axis = 0; axis < AXES; axis++) {
        uint32_t differing = bits_of(a, axis) ^ bits_of(b, axis);
        int32_t bit = differing ? 31 - __builtin_clz(differing) : -1;
        if (bit >= 0)
            split = MAX(split, ADDRESS_BITS + 1 + bit * AXES + axis);
    }
    return split;
}

static bool precedes(const FitItem *a, const FitItem *b)
{
    return fit_turn_compare(&a->turn, &b->turn) < 0;
}

/* These two return whether that changed the summary. */
static bool take_in(FitItem *summary, const FitItem *item)
{
    bool changed = precedes(item, summary);
    if (changed)
        summary->turn = item->turn;
    for (size_t i = 0; i < FIT_DIMENSIONS; i++) {
        changed |= item->point.at[i] < summary->point.at[i];
        summary->point.at[i] = MIN(summary->point.at[i], item->point.at[i]);
    }
    return changed;
}

static bool summarize(FitBranch *branch)
{
    FitItem anew = *branch->sides[0];
    take_in(&anew, branch->sides[1]);
    bool changed = memcmp(&branch->summary, &anew, FIT_ITEM_VALUE) != 0;
    memcpy(&branch->summary, &anew, FIT_ITEM_VALUE);
    return changed;
}

/* Returns their parent. */
static FitBranch *replace(FitTree *tree, const FitItem *old, FitItem *heir)
{
    FitBranch *parent = heir->parent = old->parent;
    *(parent ? &parent->sides[parent->sides[1] == old] : &tree->root) = heir;
    return parent;
}

void fit_tree_add(FitTree *tree, FitItem *item)
{
    item->is_held = true;
    item->parent = NULL;
    FitItem *sibling = tree->root;
    if (!sibling) {
        tree->root = item;
        return;
    }
    while (sibling->split)
        sibling = ((FitBranch *)sibling)->sides[side_of(item, sibling->split)];
    int32_t split = highest_split(item, sibling);
    while (sibling->parent && sibling->parent->summary.split < split)
        sibling = &sibling->parent->summary;

    if (!tree->branches.arena)
        tree->branches.arena = arena_new();
    FitBranch *branch = slab_take(&tree->branches, sizeof *branch);
    unsigned side = side_of(item, split);
    branch->summary = (FitItem){.split = split};
    branch->sides[side] = item;
    branch->sides[!side] = sibling;
    summarize(branch);
    FitBranch *above = replace(tree, sibling, &branch->summary);
    while (above && take_in(&above->summary, item))
        above = above->summary.parent;
    item->parent = sibling->parent = branch;
}

void fit_tree_remove(FitTree *tree, FitItem *item)
{
    if (!item->is_held)
        return;
    item->is_held = false;
    FitBranch *branch = item->parent;
    if (!branch) {
        tree->root = NULL;
        return;
    }
    FitBranch *above = replace(tree, &branch->summary, branch->sides[branch->sides[0] == item]);
    while (above && summarize(above))
        above = above->summary.parent;
    slab_give(&tree->branches, branch);
}

void fit_tree_clear(FitTree *tree)
{
    /* Each branch is emptied side by side, and freed on the way back up. */
    for (FitItem *at = tree->root; at;) {
        FitBranch *branch = at->split ? (FitBranch *)at : NULL, *parent = at->parent;
        if (branch && branch->sides[1]) {
            at = g_steal_pointer(&branch->sides[!branch->sides[0]]);
            continue;
        }
        at->is_held = false;
        if (branch)
            slab_give(&tree->branches, branch);
        at = (FitItem *)parent;
    }
    arena_free(tree->branches.arena);
    g_free(tree->frontier);
    *tree = (FitTree){0};
}

FitItem *fit_tree_any(const FitTree *tree)
{
    FitItem *at = tree->root;
    while (at && at->split)
        at = ((FitBranch *)at)->sides[0];
    return at;
}

void fit_tree_visit(const FitTree *tree, const FitBounds *bounds, FitVisit *visit, void *context)
{
    const FitItem *waiting[ADDRESS_BITS + 32 * AXES + 1]; /* one for each split on the way down */
    size_t count = tree->root != NULL;
    for (waiting[0] = tree->root; count > 0;) {
        const FitItem *at = waiting[--count];
        if (!fit_is_within(&at->point, &at->turn, bounds))
            continue;
        if (at->split) {
            waiting[count++] = ((const FitBranch *)at)->sides[0];
            waiting[count++] = ((const FitBranch *)at)->sides[1];
        } else if (!visit(at, context)) {
            return;
        }
    }
}

static void put_off(FitTree *tree, FitItem *subtree)
{
    if (tree->count == tree->room) {
        tree->room = MAX(2 * tree->room, 64);
        tree->frontier = g_renew(FitItem *, tree->frontier, tree->room);
    }
    size_t at = tree->count++;
    for (; at > 0 && precedes(subtree, tree->frontier[(at - 1) / 2]); at = (at - 1) / 2)
        tree->frontier[at] = tree->frontier[(at - 1) / 2];
    tree->frontier[at] = subtree;
}

static FitItem *take_first(FitTree *tree)
{
    FitItem **frontier = tree->frontier, *first = frontier[0], *last = frontier[--tree->count];
    size_t at = 0;
    for (size_t below; (below = 2 * at + 1) < tree->count; at = below) {
        below += below + 1 < tree->count && precedes(frontier[below + 1], frontier[below]);
        if (!precedes(frontier[below], last))
            break;
        frontier[at] = frontier[below];
    }
    frontier[at] = last;
    return first;
}

void fit_tree_search(FitTree *tree)
{
    tree->count = 0;
    if (tree->root)
        put_off(tree, tree->root);
}

FitItem *fit_tree_next(FitTree *tree, FitTest *test, void *context)
{
    while (tree->count > 0) {
        /* The side that has a subtree's first turn is still the first of all. */
        for (FitItem *at = take_first(tree); test(&at->point, &at->turn, context);) {
            if (!at->split)
                return at;
            FitItem **sides = ((FitBranch *)at)->sides;
            bool first = precedes(sides[1], sides[0]);
            put_off(tree, sides[!first]);
            at = sides[first];
        }
    }
    return NULL;
}
