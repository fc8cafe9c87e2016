/* line.c - a treap. A transition of a whole subtree stays at its top until someone looks beneath.
 */
#include "queue/quota/line.h"

#include "util/random.h"

static uint32_t queued_in(const LinePlace *subtree)
{
    return subtree ? subtree->counts[CLASS_QUEUED] : 0;
}

static bool is_all_queued(const Line *line)
{
    for (ClassState state = CLASS_QUEUED + 1; state < CLASS_STATE_COUNT; state++)
        if (line_count(line, state) > 0)
            return false;
    return true;
}

/* Two requests of one binding have the same key. */
static LineSide side_of(const LinePlace *place, const LinePlace *other)
{
    int order = heap_key_compare(&place->key, &other->key);
    return (order ? order < 0 : (uintptr_t)place < (uintptr_t)other) ? SIDE_AHEAD : SIDE_BEHIND;
}

static bool change(LinePlace *subtree, const Transition *transition)
{
    if (!subtree)
        return false;
    uint32_t moving[CLASS_STATE_COUNT], any = 0;
#pragma GCC unroll 8
    for (unsigned state = 0; state < CLASS_STATE_COUNT; state++)
        any |= moving[state] = transition->from[state] != state ? subtree->counts[state] : 0;
    if (!any)
        return false;
#pragma GCC unroll 8
    for (unsigned state = 0; state < CLASS_STATE_COUNT; state++) {
        subtree->counts[state] -= moving[state];
        subtree->counts[transition->from[state]] += moving[state];
        subtree->owed.from[state] =
            transition->from[subtree->owes ? subtree->owed.from[state] : state];
    }
    subtree->state = transition->from[subtree->state];
    return subtree->owes = true;
}

static void hand_down(LinePlace *place)
{
    if (!place->owes)
        return;
    change(place->sides[SIDE_AHEAD], &place->owed);
    change(place->sides[SIDE_BEHIND], &place->owed);
    place->owes = false;
}

static LinePlace *recount(LinePlace *place)
{
    static const LinePlace none;
    const LinePlace *ahead = place->sides[SIDE_AHEAD] ? place->sides[SIDE_AHEAD] : &none;
    const LinePlace *behind = place->sides[SIDE_BEHIND] ? place->sides[SIDE_BEHIND] : &none;
    for (int state = 0; state < CLASS_STATE_COUNT; state++)
        place->counts[state] = ahead->counts[state] + behind->counts[state];
    place->counts[place->state]++;
    return place;
}

/* These two return the subtree's new top. */
static LinePlace *add(LinePlace *top, LinePlace *place)
{
    if (!top)
        return recount(place);
    hand_down(top);
    LineSide side = side_of(place, top);
    LinePlace *below = top->sides[side] = add(top->sides[side], place);
    if (below->weight <= top->weight)
        return recount(top);
    top->sides[side] = below->sides[!side];
    below->sides[!side] = recount(top);
    return recount(below);
}

static LinePlace *join(LinePlace *ahead, LinePlace *behind)
{
    if (!ahead || !behind)
        return ahead ? ahead : behind;
    LinePlace *top = ahead->weight > behind->weight ? ahead : behind;
    hand_down(top);
    if (top == ahead)
        top->sides[SIDE_BEHIND] = join(top->sides[SIDE_BEHIND], behind);
    else
        top->sides[SIDE_AHEAD] = join(ahead, top->sides[SIDE_AHEAD]);
    return recount(top);
}

void line_add(Line *line, LinePlace *place, ClassState state)
{
    *place =
        (LinePlace){.key = place->key,
                    .weight = (uint32_t)hash_bytes(0, &place->key.order, sizeof place->key.order),
                    .state = state};
    line->root = add(line->root, place);
    line->head = NULL;
    if (!line->first || side_of(place, line->first) == SIDE_AHEAD)
        line->first = place;
}

/* Brings the place's state up to date, and returns the pointer that leads to it. */
static LinePlace **reach(Line *line, const LinePlace *place)
{
    LinePlace **link = &line->root;
    for (; hand_down(*link), *link != place; link = &(*link)->sides[side_of(place, *link)])
        continue;
    return link;
}

ClassState line_state(Line *line, const LinePlace *place)
{
    return is_all_queued(line) ? CLASS_QUEUED : (*reach(line, place))->state;
}

static void count_above(const Line *line, const LinePlace *place, int difference)
{
    for (LinePlace *at = line->root; at != place; at = at->sides[side_of(place, at)])
        at->counts[place->state] += difference;
}

static LinePlace *first_in(LinePlace *subtree)
{
    while (subtree && subtree->sides[SIDE_AHEAD])
        subtree = subtree->sides[SIDE_AHEAD];
    return subtree;
}

void line_remove(Line *line, LinePlace *place)
{
    LinePlace **link = reach(line, place);
    count_above(line, place, -1);
    *link = join(place->sides[SIDE_AHEAD], place->sides[SIDE_BEHIND]);
    line->head = NULL;
    if (line->first == place)
        line->first = first_in(line->root);
}

static void set_state(LinePlace *top, const LinePlace *place, ClassState state)
{
    hand_down(top);
    if (top == place)
        top->state = state;
    else
        set_state(top->sides[side_of(place, top)], place, state);
    recount(top);
}

void line_set_state(Line *line, LinePlace *place, ClassState state)
{
    set_state(line->root, place, state);
    line->head = NULL;
}

bool line_change_all(Line *line, Transition transition)
{
    uint32_t queued = queued_in(line->root);
    bool changes = change(line->root, &transition);
    if (queued_in(line->root) != queued || transition.from[CLASS_QUEUED] != CLASS_QUEUED)
        line->head = NULL;
    return changes;
}

static void change_side(LinePlace *top, const LinePlace *place, LineSide side,
                        Transition transition)
{
    hand_down(top);
    if (top == place) {
        change(top->sides[side], &transition);
    } else if (side_of(place, top) == side) {
        change_side(top->sides[side], place, side, transition);
    } else {
        change(top->sides[side], &transition);
        top->state = transition.from[top->state];
        change_side(top->sides[!side], place, side, transition);
    }
    recount(top);
}

void line_change_side(Line *line, const LinePlace *place, LineSide side, Transition transition)
{
    change_side(line->root, place, side, transition);
    line->head = NULL;
}

/* From 0; NULL if there are too few. */
static LinePlace *queued_at(const Line *line, uint32_t rank)
{
    for (LinePlace *at = line->root; rank < queued_in(at);) {
        hand_down(at);
        uint32_t ahead = queued_in(at->sides[SIDE_AHEAD]);
        if (rank == ahead && at->state == CLASS_QUEUED)
            return at;
        LineSide side = rank < ahead ? SIDE_AHEAD : SIDE_BEHIND;
        if (side == SIDE_BEHIND)
            rank -= ahead + (at->state == CLASS_QUEUED);
        at = at->sides[side];
    }
    return NULL;
}

LinePlace *line_head(Line *line)
{
    if (!line->head)
        line->head = is_all_queued(line) ? line->first : queued_at(line, 0);
    return line->head;
}

void line_set_aside(Line *line, uint32_t count, ClassState state)
{
    Transition set_aside = {
        {state, CLASS_INADMISSIBLE, CLASS_DECLINED, CLASS_WAS_INADMISSIBLE, CLASS_WAS_DECLINED}};
    line->head = queued_at(line, count);
    if (line->head)
        change_side(line->root, line->head, SIDE_AHEAD, set_aside);
    else
        change(line->root, &set_aside);
}

uint32_t line_queued_before(Line *line, const HeapKey *key)
{
    uint32_t count = 0;
    for (LinePlace *at = line->root; queued_in(at) > 0;) {
        hand_down(at);
        LineSide side = heap_key_precedes(&at->key, key) ? SIDE_BEHIND : SIDE_AHEAD;
        if (side == SIDE_BEHIND)
            count += queued_in(at->sides[SIDE_AHEAD]) + (at->state == CLASS_QUEUED);
        at = at->sides[side];
    }
    return count;
}
