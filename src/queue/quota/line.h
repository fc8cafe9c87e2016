/* line.h - a ClusterQueue's equivalence classes in queue order, each with its state.
 *
 * It counts the queued classes before any place, and changes the states of all on one side of a
 * place, in logarithmic time. */
#ifndef BERTH_QUEUE_QUOTA_LINE_H
#define BERTH_QUEUE_QUOTA_LINE_H
#include "util/heap.h"

typedef enum {
    CLASS_QUEUED,       /* a cycle may pop it */
    CLASS_INADMISSIBLE, /* it lacks quota: Kueue's inadmissibleWorkloads */
    CLASS_DECLINED,     /* it has quota, but the engine found no room */
    /* These two are outdated: the cohort tree has changed since they were tried. */
    CLASS_WAS_INADMISSIBLE,
    CLASS_WAS_DECLINED,
    CLASS_STATE_COUNT
} ClassState;

typedef struct {
    uint8_t from[CLASS_STATE_COUNT]; /* the ClassState that each becomes */
} Transition;

/* It lives inside its class. Set the key only while it is in no line. */
typedef struct LinePlace {
    HeapKey key;

    struct LinePlace *sides[2];
    uint32_t counts[CLASS_STATE_COUNT]; /* of its subtree */
    uint32_t weight;
    uint8_t state;
    bool owes;
    Transition owed; /* to the places beneath it */
} LinePlace;

typedef struct {
    LinePlace *root, *first;
    LinePlace *head; /* the first that is queued; NULL if that is not known */
} Line;              /* zeroed is empty */

typedef enum { SIDE_AHEAD, SIDE_BEHIND } LineSide;

void line_add(Line *line, LinePlace *place, ClassState state);
void line_remove(Line *line, LinePlace *place);

ClassState line_state(Line *line, const LinePlace *place);
void line_set_state(Line *line, LinePlace *place, ClassState state);
bool line_change_all(Line *line, Transition transition); /* returns whether any state changed */
void line_change_side(Line *line, const LinePlace *place, LineSide side, Transition transition);
void line_set_aside(Line *line, uint32_t count, ClassState state); /* so many heads, or all */

LinePlace *line_head(Line *line); /* the first that is queued, or NULL */
uint32_t line_queued_before(Line *line, const HeapKey *key);

static inline uint32_t line_count(const Line *line, ClassState state)
{
    return line->root ? line->root->counts[state] : 0;
}
#endif
