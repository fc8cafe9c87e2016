#include "state/unsaved.h"

#include "state/record.h"

void unsaved_init(Unsaved *unsaved)
{
    *unsaved = (Unsaved){.deleted = g_array_new(FALSE, FALSE, sizeof(Record)),
                         .waits = g_ptr_array_new(),
                         .shared = g_hash_table_new(NULL, NULL)};
}

void unsaved_clear(Unsaved *unsaved)
{
    g_array_unref(unsaved->deleted);
    g_ptr_array_unref(unsaved->waits);
    g_hash_table_unref(unsaved->shared);
    if (unsaved->restoring)
        unsaved->free_restoring(unsaved->restoring);
}

static void list(const Unsaved *unsaved, Links *links, Link *link)
{
    if (unsaved->tracking && !link->previous)
        links_append(links, link);
}

static void list_deletion(Unsaved *unsaved, Links *links, Link *link, Record record)
{
    if (link->previous)
        links_remove(links, link);
    if (unsaved->tracking)
        g_array_append_val(unsaved->deleted, record);
}

void unsaved_entry(Engine *engine, Entry *entry)
{
    list(&engine->unsaved, &engine->unsaved.entries, &entry->as_unsaved);
}

void unsaved_binding(Engine *engine, Binding *binding)
{
    list(&engine->unsaved, &engine->unsaved.bindings, &binding->as_unsaved);
}

void unsaved_entry_freed(Engine *engine, Entry *entry)
{
    list_deletion(&engine->unsaved, &engine->unsaved.entries, &entry->as_unsaved,
                  (Record){.type = RECORD_OBJECT, .id = (int64_t)entry->stored.serial});
}

void unsaved_binding_freed(Engine *engine, Binding *binding)
{
    list_deletion(&engine->unsaved, &engine->unsaved.bindings, &binding->as_unsaved,
                  (Record){.type = RECORD_BINDING, .id = (int64_t)binding->timer.order});
}
