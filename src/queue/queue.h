/* queue.h - the scheduling queue that pods and bindings have in common. It follows kube-scheduler's
 * PriorityQueue, with its activeQ and its unschedulable pods, but holds groups of entries that ask
 * for the same. When a group's head fails, the whole group is parked until something happens that
 * could help it, so a backlog costs one attempt and not one for each entry. */
#ifndef BERTH_QUEUE_QUEUE_H
#define BERTH_QUEUE_QUEUE_H
#include "util/heap.h"
#include "util/links.h"

#include <glib.h>

/* What a parked group waits for. Each also wakes for what the ones before it wait for. */
typedef enum {
    WAITS_FOR_FLEET, /* a change of members or settings */
    WAITS_FOR_ROOM,  /* an exit, or a change of a node */
    WAITS_FOR_PODS,  /* the arrival of a pod, as with pod affinity */
    WAITS_FOR_COUNT
} WaitsFor;

/* The queue's part of a group. It starts zeroed, but for its scope. */
typedef struct {
    HeapKey turn;   /* of its head */
    Link link;      /* while it is parked */
    uint32_t scope; /* groups are woken by scope, which for pods is their member */
    WaitsFor waits_for;
    bool woken_for_room; /* and for nothing else, and nobody has tried since */
} QueueGroup;

typedef struct {
    Heap active;
    GArray *parked; /* Links, for each scope and each WaitsFor */
} Queue;

/* Whether the room that has opened could help the group: a QueueingHintFn. */
typedef bool QueueingHint(const QueueGroup *group, void *context);

void queue_init(Queue *queue);
void queue_clear(Queue *queue);

/* The group is new, or has a new head. One that is parked stays so. */
void queue_set_head(Queue *queue, QueueGroup *group, const HeapKey *head);
void queue_remove(Queue *queue, QueueGroup *group);

/* The first of the groups that are not parked, or NULL. */
static inline QueueGroup *queue_first(const Queue *queue)
{
    HeapKey *turn = heap_first(&queue->active);
    return turn ? HEAP_ITEM(turn, QueueGroup, turn) : NULL;
}

void queue_park(Queue *queue, QueueGroup *group, WaitsFor waits_for);
/* Wakes the groups that wait for `cause`. A hint, if given, picks among those that wait for room.
 */
void queue_wake(Queue *queue, uint32_t scope, WaitsFor cause, QueueingHint *hint, void *context);
#endif
