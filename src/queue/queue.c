#include "queue/queue.h"

#include "util/random.h"

#include <string.h>

enum { FAMILY_IDENTITY = offsetof(QueueFamily, groups) };

typedef struct {
    Links groups, families;
} Parked;

static guint hash_family(const void *family)
{
    return (guint)hash_quickly(0, family, FAMILY_IDENTITY);
}

static gboolean same_family(const void *a, const void *b)
{
    return memcmp(a, b, FAMILY_IDENTITY) == 0;
}

static void free_family(void *family)
{
    fit_tree_clear(&((QueueFamily *)family)->groups);
    g_free(family);
}

void queue_init(Queue *queue)
{
    *queue =
        (Queue){.parked = g_array_new(FALSE, TRUE, sizeof(Parked[WAITS_FOR_COUNT])),
                .families = g_hash_table_new_full(hash_family, same_family, free_family, NULL)};
}

void queue_clear(Queue *queue)
{
    g_array_unref(queue->parked);
    g_hash_table_unref(queue->families);
    heap_clear(&queue->active);
    heap_clear(&queue->awake);
}

static Parked *parked_in(const Queue *queue, uint32_t scope, WaitsFor waits_for)
{
    return &g_array_index(queue->parked, Parked, (size_t)scope * WAITS_FOR_COUNT + waits_for);
}

static void add_to_tree(QueueGroup *group)
{
    group->need.turn = fit_turn_of(&group->turn);
    fit_tree_add(&group->family->groups, &group->need);
}

static void join_family(Queue *queue, QueueGroup *group)
{
    QueueFamily wanted = {group->family_key, group->scope, .waits_for = group->waits_for};
    group->family = g_hash_table_lookup(queue->families, &wanted);
    if (!group->family) {
        g_hash_table_add(queue->families, group->family = g_memdup2(&wanted, sizeof wanted));
        links_append(&parked_in(queue, group->scope, group->waits_for)->families,
                     &group->family->link);
    }
    add_to_tree(group);
}

static void leave_family(Queue *queue, QueueGroup *group)
{
    QueueFamily *family = g_steal_pointer(&group->family);
    fit_tree_remove(&family->groups, &group->need);
    if (family->groups.root)
        return;
    heap_remove(&queue->awake, &family->turn);
    links_remove(&parked_in(queue, family->scope, family->waits_for)->families, &family->link);
    g_hash_table_remove(queue->families, family);
}

static void unpark(Queue *queue, QueueGroup *group)
{
    if (group->family)
        leave_family(queue, group);
    else
        links_remove(&parked_in(queue, group->scope, group->waits_for)->groups, &group->link);
}

static void activate(Queue *queue, QueueGroup *group, bool for_room)
{
    unpark(queue, group);
    group->woken_for_room = for_room;
    heap_put(&queue->active, &group->turn);
}

void queue_activate(Queue *queue, QueueGroup *group)
{
    if (queue_is_parked(group))
        activate(queue, group, false);
    group->woken_for_room = false;
}

void queue_set_head(Queue *queue, QueueGroup *group, const HeapKey *head)
{
    if (!queue_is_parked(group)) {
        heap_put_like(&queue->active, &group->turn, head);
        return;
    }
    bool has_moved = heap_key_compare(&group->turn, head) != 0;
    group->turn = (HeapKey){head->time, head->order, head->priority, 0};
    QueueFamily *family = group->family;
    if (!family || !has_moved)
        return;
    fit_tree_remove(&family->groups, &group->need);
    add_to_tree(group);
    if (family->turn.slot && heap_key_precedes(head, &family->turn))
        heap_put_like(&queue->awake, &family->turn, head);
}

void queue_remove(Queue *queue, QueueGroup *group)
{
    if (queue_is_parked(group))
        unpark(queue, group);
    heap_remove(&queue->active, &group->turn);
    queue->with_family_keys -= group->family_key != NULL;
}

void queue_name_family(Queue *queue, QueueGroup *group, const void *key, const FitPoint *need)
{
    queue->with_family_keys += (key != NULL) - (group->family_key != NULL);
    group->family_key = key;
    if (key)
        group->need.point = *need;
}

void queue_change_family(Queue *queue, QueueGroup *group, const void *key, const FitPoint *need)
{
    leave_family(queue, group);
    queue_name_family(queue, group, key, need);
    queue_park(queue, group, group->waits_for);
}

void queue_park(Queue *queue, QueueGroup *group, WaitsFor waits_for)
{
    if (queue_is_parked(group))
        return;
    if (group->scope >= queue->parked->len)
        g_array_set_size(queue->parked, group->scope + 1);
    heap_remove(&queue->active, &group->turn);
    group->waits_for = waits_for;
    links_append(&parked_in(queue, group->scope, waits_for)->groups, &group->link);
}

static QueueGroup *group_of_need(const FitItem *need)
{
    return HEAP_ITEM(need, QueueGroup, need);
}

static void wake_family(Queue *queue, QueueFamily *family)
{
    HeapKey first = fit_turn_key(&family->groups.root->turn);
    heap_put_like(&queue->awake, &family->turn, &first);
}

/* What its groups wait for, and which family is theirs, may have changed with the fleet. */
static void dissolve_family(Queue *queue, QueueFamily *family)
{
    for (bool is_last = false; !is_last;) {
        QueueGroup *group = group_of_need(fit_tree_any(&family->groups));
        is_last = family->groups.root == &group->need;
        activate(queue, group, false);
    }
}

void queue_wake(Queue *queue, uint32_t scope, WaitsFor cause, QueueingHint *hint, void *context)
{
    if (scope >= queue->parked->len)
        return;
    for (WaitsFor waits_for = cause; waits_for < WAITS_FOR_COUNT; waits_for++) {
        bool for_room = hint && waits_for == WAITS_FOR_ROOM;
        Parked *parked = parked_in(queue, scope, waits_for);
        LINKS_FOR_EACH (group, parked->groups, QueueGroup, link) {
            if (group->family_key && cause != WAITS_FOR_FLEET) {
                unpark(queue, group);
                join_family(queue, group);
            } else if (!for_room || hint(group, context)) {
                activate(queue, group, for_room);
            }
        }
        LINKS_FOR_EACH (family, parked->families, QueueFamily, link)
            (cause == WAITS_FOR_FLEET ? dissolve_family : wake_family)(queue, family);
    }
}

void queue_search(Queue *queue, QueueFamily *family, FitTest *test, QueueingHint *hint,
                  void *context)
{
    bool for_room = family->waits_for == WAITS_FOR_ROOM;
    fit_tree_search(&family->groups);
    for (FitItem *need; (need = fit_tree_next(&family->groups, test, context));) {
        QueueGroup *group = group_of_need(need);
        if (for_room && !hint(group, context))
            continue;
        heap_put_like(&queue->awake, &family->turn, &group->turn);
        activate(queue, group, for_room);
        return;
    }
    heap_remove(&queue->awake, &family->turn);
}
