#include "queue/wait_line.h"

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
    heap_clear(&((WaitGroup *)group)->bindings);
    g_free(group);
}

void wait_line_init(WaitLine *line)
{
    /* A group begins with its demand, so it is its own key. */
    *line =
        (WaitLine){.groups = g_hash_table_new_full(hash_demand, demands_equal, free_group, NULL)};
}

void wait_line_clear(WaitLine *line)
{
    g_hash_table_unref(line->groups);
    heap_clear(&line->active);
}

static bool is_parked(const WaitGroup *group)
{
    return group->link.previous != NULL;
}

static void take_turn(WaitLine *line, WaitGroup *group)
{
    heap_put_like(&line->active, &group->turn, heap_first(&group->bindings));
}

void wait_line_add(WaitLine *line, Binding *binding, const Demand *demand)
{
    WaitGroup *group = g_hash_table_lookup(line->groups, demand);
    if (!group) {
        group = g_new0(WaitGroup, 1);
        group->demand = *demand;
        g_hash_table_add(line->groups, group);
    }
    binding->group = group;
    heap_put(&group->bindings, &binding->turn);
    if (!is_parked(group))
        take_turn(line, group);
}

void wait_line_remove(WaitLine *line, Binding *binding)
{
    WaitGroup *group = g_steal_pointer(&binding->group);
    if (!group)
        return;
    heap_remove(&group->bindings, &binding->turn);
    if (group->bindings.count > 0) {
        if (!is_parked(group))
            take_turn(line, group);
        return;
    }
    if (is_parked(group))
        links_remove(&line->parked[group->waits_for], &group->link);
    heap_remove(&line->active, &group->turn);
    g_hash_table_remove(line->groups, group);
}

Binding *wait_line_first(const WaitLine *line)
{
    HeapKey *turn = heap_first(&line->active);
    if (!turn)
        return NULL;
    return HEAP_ITEM(heap_first(&HEAP_ITEM(turn, WaitGroup, turn)->bindings), Binding, turn);
}

void wait_line_park(WaitLine *line, WaitGroup *group, WaitsFor waits_for)
{
    if (is_parked(group))
        return;
    heap_remove(&line->active, &group->turn);
    group->waits_for = waits_for;
    links_append(&line->parked[waits_for], &group->link);
}

void wait_line_wake(WaitLine *line, WaitsFor cause, bool (*may_gain)(const Demand *, void *),
                    void *context)
{
    for (WaitsFor waits_for = cause; waits_for < WAITS_FOR_COUNT; waits_for++) {
        bool for_room = may_gain && waits_for == WAITS_FOR_ROOM;
        LINKS_FOR_EACH (group, line->parked[waits_for], WaitGroup, link) {
            if (for_room && !may_gain(&group->demand, context))
                continue;
            links_remove(&line->parked[waits_for], &group->link);
            group->woken_for_room = for_room;
            take_turn(line, group);
        }
    }
}
