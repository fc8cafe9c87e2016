#include "queue/queue.h"

void queue_init(Queue *queue)
{
    *queue = (Queue){.parked = g_array_new(FALSE, TRUE, sizeof(Links[WAITS_FOR_COUNT]))};
}

void queue_clear(Queue *queue)
{
    g_array_unref(queue->parked);
    heap_clear(&queue->active);
}

static Links *parked_in(const Queue *queue, uint32_t scope, WaitsFor waits_for)
{
    return &g_array_index(queue->parked, Links, (size_t)scope * WAITS_FOR_COUNT + waits_for);
}

static bool is_parked(const QueueGroup *group)
{
    return group->link.previous != NULL;
}

void queue_set_head(Queue *queue, QueueGroup *group, const HeapKey *head)
{
    if (is_parked(group))
        group->turn = (HeapKey){head->time, head->order, head->priority, 0};
    else
        heap_put_like(&queue->active, &group->turn, head);
}

void queue_remove(Queue *queue, QueueGroup *group)
{
    if (is_parked(group))
        links_remove(parked_in(queue, group->scope, group->waits_for), &group->link);
    heap_remove(&queue->active, &group->turn);
}

void queue_park(Queue *queue, QueueGroup *group, WaitsFor waits_for)
{
    if (is_parked(group))
        return;
    if (group->scope >= queue->parked->len)
        g_array_set_size(queue->parked, group->scope + 1);
    heap_remove(&queue->active, &group->turn);
    group->waits_for = waits_for;
    links_append(parked_in(queue, group->scope, waits_for), &group->link);
}

void queue_wake(Queue *queue, uint32_t scope, WaitsFor cause, QueueingHint *hint, void *context)
{
    if (scope >= queue->parked->len)
        return;
    for (WaitsFor waits_for = cause; waits_for < WAITS_FOR_COUNT; waits_for++) {
        bool for_room = hint && waits_for == WAITS_FOR_ROOM;
        Links *parked = parked_in(queue, scope, waits_for);
        LINKS_FOR_EACH (group, *parked, QueueGroup, link) {
            if (for_room && !hint(group, context))
                continue;
            links_remove(parked, &group->link);
            group->woken_for_room = for_room;
            heap_put(&queue->active, &group->turn);
        }
    }
}
