/* arrivals.c - a heap by time. Few runs ask by name, so that index is made when one first does. */
#include "state/arrivals.h"

#include "state/state.h"

static void file_by_name(Engine *engine, Entry *entry)
{
    void *name = (void *)entry->stored.object->name;
    Links namesakes = {g_hash_table_lookup(engine->arrivals_by_name, name)};
    links_append(&namesakes, &entry->of_kind);
    g_hash_table_insert(engine->arrivals_by_name, name, namesakes.first);
}

void arrivals_add(Engine *engine, Entry *entry)
{
    timer_set(engine, TIMERS_OF_ARRIVALS, &entry->timer,
              entry->stored.object->annotations->arrive_at);
    if (engine->arrivals_by_name)
        file_by_name(engine, entry);
}

void arrivals_remove(Engine *engine, Entry *entry)
{
    timer_set(engine, TIMERS_OF_ARRIVALS, &entry->timer, NEVER);
    if (!engine->arrivals_by_name)
        return;
    void *name = (void *)entry->stored.object->name;
    Links namesakes = {g_hash_table_lookup(engine->arrivals_by_name, name)};
    links_remove(&namesakes, &entry->of_kind);
    if (namesakes.first)
        g_hash_table_insert(engine->arrivals_by_name, name, namesakes.first);
    else
        g_hash_table_remove(engine->arrivals_by_name, name);
}

GPtrArray *arrivals_named(Engine *engine, const Target *target)
{
    if (!engine->arrivals_by_name) {
        engine->arrivals_by_name = g_hash_table_new(NULL, NULL);
        const Heap *timers = &engine->timers[TIMERS_OF_ARRIVALS];
        for (uint32_t slot = 1; slot <= timers->count; slot++)
            file_by_name(engine, HEAP_ITEM(timers->keys[slot], Entry, timer));
    }
    GPtrArray *found = g_ptr_array_new();
    Links namesakes = {g_hash_table_lookup(engine->arrivals_by_name, target->name)};
    LINKS_FOR_EACH (entry, namesakes, Entry, of_kind)
        if (target_names(target, entry->stored.object))
            g_ptr_array_add(found, entry);
    return found;
}
