/* wait_line.h - the bindings that wait for a scheduling pass, in the queue's order.
 *
 * Bindings that ask for the same stand in one group. When its head fails, the whole group is parked
 * until something happens that could help, so a backlog costs one attempt and not one each. */
#ifndef BERTH_QUEUE_WAIT_LINE_H
#define BERTH_QUEUE_WAIT_LINE_H
#include "model/binding.h"

BEGIN_SHARED
/* All that decides whether a pass succeeds. */
typedef struct {
    const Binding *alone; /* set if it has a past, which makes it like no other */
    const Placement *placement;
    const Cluster *home;
    const Shape *shape; /* NULL if it needs no room, only its member */
    const PodTemplate *template;
    ApiKind api;
    int32_t replicas, priority;
    int16_t may_preempt, has_checks;
    int32_t is_held;
} Demand;
END_SHARED

/* What a parked group waits for. Each also wakes for what the ones before it wait for. */
typedef enum {
    WAITS_FOR_FLEET, /* a change of members or settings */
    WAITS_FOR_ROOM,  /* an exit, or a change of a node */
    WAITS_FOR_PODS,  /* the arrival of a pod, as with pod affinity */
    WAITS_FOR_COUNT
} WaitsFor;

struct WaitGroup {
    Demand demand;
    Heap bindings; /* by `turn` */
    HeapKey turn;  /* of its head; in the line's heap unless it is parked */
    Link link;     /* while it is parked */
    WaitsFor waits_for;
    bool woken_for_room; /* and for nothing else, and nobody has tried since */
};

typedef struct {
    GHashTable *groups;
    Heap active;
    Links parked[WAITS_FOR_COUNT];
} WaitLine;

void wait_line_init(WaitLine *line);
void wait_line_clear(WaitLine *line);

void wait_line_add(WaitLine *line, Binding *binding, const Demand *demand);
void wait_line_remove(WaitLine *line, Binding *binding); /* no effect if it is not there */

Binding *wait_line_first(const WaitLine *line); /* of those not parked; or NULL */
void wait_line_park(WaitLine *line, WaitGroup *group, WaitsFor waits_for);

/* Wakes those that wait for `cause`. With `may_gain`, only those waiting for room that it passes.
 */
void wait_line_wake(WaitLine *line, WaitsFor cause, bool (*may_gain)(const Demand *, void *),
                    void *context);
#endif
