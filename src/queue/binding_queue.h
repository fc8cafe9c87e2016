/* binding_queue.h - the bindings that wait for a scheduling pass, in groups by what they ask for.
 * The queue knows a binding by its turn alone. */
#ifndef BERTH_QUEUE_BINDING_QUEUE_H
#define BERTH_QUEUE_BINDING_QUEUE_H
#include "model/cluster.h"
#include "queue/queue.h"

BEGIN_SHARED
/* All that decides whether a pass succeeds. */
typedef struct {
    const void *alone; /* the binding, if it has a past that makes it like no other */
    const Placement *placement;
    const Cluster *home;
    const Shape *shape;    /* of its first pod set; NULL if it needs no room, only its member */
    const void *source;    /* what its members make their shapes from */
    const void *overrides; /* the policies that select it, or NULL */
    ApiKind api;
    int32_t replicas, priority;
    int16_t may_preempt, has_checks;
    int16_t is_held, has_several_sets;
} Demand;
END_SHARED

typedef struct {
    Demand demand;
    Heap turns;
    QueueGroup queued;
} BindingGroup;

typedef struct {
    GHashTable *groups;
    Queue queue;
} BindingQueue;

void binding_queue_init(BindingQueue *bindings);
void binding_queue_clear(BindingQueue *bindings);

BindingGroup *binding_queue_add(BindingQueue *bindings, HeapKey *turn, const Demand *demand);
void binding_queue_remove(BindingQueue *bindings, BindingGroup *group, HeapKey *turn);

static inline BindingGroup *binding_group_of(const QueueGroup *group)
{
    return HEAP_ITEM(group, BindingGroup, queued);
}

/* The first turn in the groups that are not parked, or NULL. */
static inline HeapKey *binding_queue_first(const BindingQueue *bindings)
{
    const QueueGroup *group = queue_first(&bindings->queue);
    return group ? heap_first(&binding_group_of(group)->turns) : NULL;
}
#endif
