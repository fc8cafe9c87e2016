#include "queue/binding_queue.h"

#include "util/random.h"

#include <string.h>

static guint hash_demand(const void *demand)
{
    return (guint)hash_quickly(0, demand, sizeof(Demand));
}

static gboolean demands_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Demand)) == 0;
}

static void free_group(void *group)
{
    heap_clear(&((BindingGroup *)group)->turns);
    g_free(group);
}

void binding_queue_init(BindingQueue *bindings)
{
    /* A group begins with its demand, so it is its own key. */
    bindings->groups = g_hash_table_new_full(hash_demand, demands_equal, free_group, NULL);
    queue_init(&bindings->queue);
}

void binding_queue_clear(BindingQueue *bindings)
{
    queue_clear(&bindings->queue);
    g_hash_table_unref(bindings->groups);
}

BindingGroup *binding_queue_add(BindingQueue *bindings, HeapKey *turn, const Demand *demand)
{
    BindingGroup *group = g_hash_table_lookup(bindings->groups, demand);
    if (!group) {
        group = g_new0(BindingGroup, 1);
        group->demand = *demand;
        g_hash_table_add(bindings->groups, group);
    }
    heap_put(&group->turns, turn);
    queue_set_head(&bindings->queue, &group->queued, heap_first(&group->turns));
    return group;
}

void binding_queue_remove(BindingQueue *bindings, BindingGroup *group, HeapKey *turn)
{
    heap_remove(&group->turns, turn);
    if (group->turns.count > 0) {
        queue_set_head(&bindings->queue, &group->queued, heap_first(&group->turns));
        return;
    }
    queue_remove(&bindings->queue, &group->queued);
    g_hash_table_remove(bindings->groups, group);
}
