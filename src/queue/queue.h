/* queue.h - the scheduling queue that pods and bindings have in common. It follows kube-scheduler's
 * PriorityQueue, with its activeQ and its unschedulable pods, but holds groups of entries that ask
 * for the same. When a group's head fails, the whole group is parked until something happens that
 * could help it, so a backlog costs one attempt and not one for each entry.
 *
 * Groups that differ only in how much room they need form a family, which keeps them in a FitTree.
 * Freed room wakes the family, and it gives up only the groups that the room can help, in turn. */
#ifndef BERTH_QUEUE_QUEUE_H
#define BERTH_QUEUE_QUEUE_H
#include "util/fit_tree.h"
#include "util/links.h"

#include <glib.h>

/* What a parked group waits for. Each also wakes for what the ones before it wait for. */
typedef enum {
    WAITS_FOR_FLEET, /* a change of members or settings */
    WAITS_FOR_ROOM,  /* an exit, or a change of a node */
    WAITS_FOR_PODS,  /* the arrival of a pod, as with pod affinity */
    WAITS_FOR_COUNT
} WaitsFor;

typedef struct {
    const void *key; /* what its groups have in common */
    uint32_t scope;
    WaitsFor waits_for;
    FitTree groups;
    HeapKey turn; /* while it is awake: no group that can gain comes earlier */
    Link link;
} QueueFamily;

/* The queue's part of a group. It starts zeroed, but for its scope. */
typedef struct {
    HeapKey turn;   /* of its head */
    Link link;      /* while it is parked, and in no family */
    uint32_t scope; /* groups are woken by scope, which for pods is their member */
    WaitsFor waits_for;
    bool woken_for_room; /* and for nothing else, and nobody has tried since */

    /* With a key it joins that family when it is next woken. */
    const void *family_key;
    FitItem need;
    QueueFamily *family; /* while it is in one */
} QueueGroup;

typedef struct {
    Heap active;
    GArray *parked;          /* for each scope and each WaitsFor */
    GHashTable *families;    /* a set of QueueFamily; none is empty */
    Heap awake;              /* QueueFamily */
    size_t with_family_keys; /* groups */
} Queue;

/* Whether the room that has opened could help the group: a QueueingHintFn. */
typedef bool QueueingHint(const QueueGroup *group, void *context);

void queue_init(Queue *queue);
void queue_clear(Queue *queue); /* before its groups are freed */

/* The group is new, or has a new head. One that is parked stays so. */
void queue_set_head(Queue *queue, QueueGroup *group, const HeapKey *head);
void queue_remove(Queue *queue, QueueGroup *group);

/* The first of the groups that are not parked, or NULL. No family may be due. */
static inline QueueGroup *queue_first(const Queue *queue)
{
    HeapKey *turn = heap_first(&queue->active);
    return turn ? HEAP_ITEM(turn, QueueGroup, turn) : NULL;
}

/* For an active group: where it is to wait from now on. A NULL key is no family. */
void queue_name_family(Queue *queue, QueueGroup *group, const void *key, const FitPoint *need);
/* The same for one that is in a family. It sleeps until it is next woken. */
void queue_change_family(Queue *queue, QueueGroup *group, const void *key, const FitPoint *need);

static inline bool queue_is_parked(const QueueGroup *group)
{
    return group->link.previous || group->family;
}

void queue_park(Queue *queue, QueueGroup *group, WaitsFor waits_for);
void queue_activate(Queue *queue, QueueGroup *group); /* whatever it waits for */
/* Wakes the groups and families that wait for `cause`. A hint, if given, picks among the groups
 * that wait for room and have no family. WAITS_FOR_FLEET makes every group active. */
void queue_wake(Queue *queue, uint32_t scope, WaitsFor cause, QueueingHint *hint, void *context);

/* Whether an index of the nodes costs less to keep than the attempts that it saves. */
static inline bool queue_is_long(const Queue *queue)
{
    return queue->with_family_keys >= 8;
}

/* A family that is awake, and may have a group that comes before all active ones; or NULL. */
static inline QueueFamily *queue_due_family(const Queue *queue)
{
    HeapKey *turn = heap_first(&queue->awake), *active = heap_first(&queue->active);
    bool is_due = turn && (!active || heap_key_precedes(turn, active));
    return is_due ? HEAP_ITEM(turn, QueueFamily, turn) : NULL;
}

static inline int32_t queue_family_priority(const QueueFamily *family) /* the highest */
{
    return fit_turn_key(&family->groups.root->turn).priority;
}

/* Activates the family's first group that passes the test and, if it waits for room, the hint. If
 * there is none, the family goes back to sleep. */
void queue_search(Queue *queue, QueueFamily *family, FitTest *test, QueueingHint *hint,
                  void *context);
#endif
