#include "intake/definitions.h"

#include "intake/redecode.h"
#include "manifest/decoder.h"
#include "manifest/fields/definitions.h"
#include "manifest/fields/referents.h"
#include "manifest/scenario/awaiting.h"
#include "state/lookup.h"
#include "state/state.h"
#include "util/error.h"

static bool is_outdone(const Draft *draft, const Entry *entry)
{
    const Object *object = entry->stored.object;
    Target target = object_target(object, lookup_member_name(draft->engine, object));
    const Entry *change = catalog_find(draft_changes(draft), &target);
    return change && (change != entry || entry->removed);
}

static void gather(const Draft *draft, const Catalog *catalog, Kind kind, GPtrArray *objects)
{
    if (catalog)
        FOR_EACH_ENTRY (entry, catalog, kind)
            if (!is_outdone(draft, entry))
                g_ptr_array_add(objects, (void *)entry->stored.object);
}

/* All that are there or yet to arrive, as the transaction has left them so far. */
static GPtrArray *objects_of_kind(const Transaction *transaction, Kind kind)
{
    const Engine *engine = transaction->draft.engine;
    GPtrArray *objects = g_ptr_array_new();
    gather(&transaction->draft, &engine->catalog, kind, objects);
    gather(&transaction->draft, transaction_changes(transaction), kind, objects);
    g_autoptr(GPtrArray) arriving = g_ptr_array_new();
    const Heap *timers = &engine->timers[TIMERS_OF_ARRIVALS];
    for (uint32_t slot = 1; slot <= timers->count; slot++) {
        Entry *entry = HEAP_ITEM(timers->keys[slot], Entry, timer);
        if (entry->stored.object->kind == kind && !is_outdone(&transaction->arrivals, entry))
            g_ptr_array_add(arriving, &entry->stored);
    }
    g_ptr_array_sort(arriving, stored_objects_by_serial);
    FOR_EACH_IN (const StoredObject, stored, arriving)
        g_ptr_array_add(objects, (void *)stored->object);
    gather(&transaction->arrivals, draft_changes(&transaction->arrivals), kind, objects);
    return objects;
}

static bool is_read_by(const Object *workload, const Object *workload_kind)
{
    if (workload->definitions)
        FOR_EACH (definition, *workload->definitions)
            if ((*definition)->spec == workload_kind->spec)
                return true;
    return false;
}

static bool check_unused(const Transaction *transaction, const Object *workload_kind,
                         const char *deed, GError **error)
{
    g_autoptr(GPtrArray) workloads = objects_of_kind(transaction, KIND_WORKLOAD);
    FOR_EACH_IN (const Object, workload, workloads)
        if (is_read_by(workload, workload_kind))
            return refuse(error, ERROR_CONFLICT,
                          OBJECT_FORMAT
                          " cannot be %s while its kind has objects, such as " OBJECT_FORMAT
                          ": delete those first",
                          OBJECT_ARGS(workload_kind), deed, OBJECT_ARGS(workload));
    return true;
}

/* A TrainJob keeps the runtime that it was made with, so a runtime is free to change or to go. */
bool transaction_undefine(Transaction *transaction, const Object *definition, GError **error)
{
    if (definition->kind == KIND_WORKLOAD_KIND &&
        !check_unused(transaction, definition, "deleted", error))
        return false;
    definitions_forget(transaction->draft.engine->decoder, definition);
    return true;
}

static const Object *earlier_version(const Transaction *transaction, const Object *object,
                                     Kind kind)
{
    Target target = object_target(object, object->cluster);
    target.kind = kind;
    target.ns = kind == KIND_WORKLOAD && !object->ns ? SYM_DEFAULT : object->ns;
    const Entry *known =
        lookup_entry(transaction->draft.engine, transaction_changes(transaction), &target, NULL);
    return known ? known->stored.object : NULL;
}

static bool learn(Transaction *transaction, const Object *definition, GError **error)
{
    Decoder *decoder = transaction->draft.engine->decoder;
    const char *conflict = definitions_conflict(decoder, definition);
    if (conflict)
        return refuse(error, ERROR_INVALID, OBJECT_FORMAT ": %s", OBJECT_ARGS(definition),
                      conflict);
    const Object *old = earlier_version(transaction, definition, KIND_WORKLOAD_KIND);
    if (old && definition->kind == KIND_WORKLOAD_KIND && old->spec != definition->spec &&
        !check_unused(transaction, old, "changed", error))
        return false;
    definitions_learn(decoder, definition);
    return true;
}

static const Object *find_referent(const Target *target, void *context)
{
    const Transaction *transaction = context;
    const Entry *known =
        lookup_entry(transaction->draft.engine, transaction_changes(transaction), target, NULL);
    return known ? known->stored.object : NULL;
}

const Object *transaction_read_patched(Transaction *transaction, const Object *old, Value *source,
                                       Sym cluster, GError **error)
{
    Engine *engine = transaction->draft.engine;
    g_auto(Referents) referents = {.find_other = find_referent, .context = transaction};
    Referents *outer = referents_lend(engine->decoder, &referents);
    engine->decoder->pinned = old ? old->definitions : NULL;
    const Object *decoded = redecode(engine, source, cluster, error);
    engine->decoder->pinned = NULL;
    referents_lend(engine->decoder, outer);
    return decoded;
}

/* A new version of a workload is read as the one that it replaces was. */
static const Object *up_to_date(Transaction *transaction, const Object *object, GError **error)
{
    if (!object->definitions && object->kind != KIND_OTHER)
        return object;
    Engine *engine = transaction->draft.engine;
    const Object *old = earlier_version(transaction, object, KIND_WORKLOAD);
    engine->decoder->pinned = old ? old->definitions : NULL;
    if (object_is_outdated(engine->decoder, object))
        object = redecode_unchanged(engine, object, error);
    engine->decoder->pinned = NULL;
    if (!object || !old || object->kind != KIND_OTHER)
        return object;
    refuse(error, ERROR_INVALID,
           OBJECT_FORMAT ": spec: Forbidden: an update cannot take away its pod sets",
           OBJECT_ARGS(old));
    return NULL;
}

bool transaction_define(Transaction *transaction, ObjectList *objects, GError **error)
{
    FOR_EACH (object, *objects)
        if (kind_is_definition((*object)->kind) && !learn(transaction, *object, error))
            return false;
    ObjectRef *read = ARENA_NEW(transaction_arena(transaction), ObjectRef, objects->count);
    Decoder *decoder = transaction->draft.engine->decoder;
    g_auto(Referents) referents = {*objects, find_referent, .context = transaction};
    Referents *outer = referents_lend(decoder, &referents);
    size_t done = 0;
    while (done < objects->count &&
           (read[done] = up_to_date(transaction, objects->at[done], error)))
        done++;
    referents_lend(decoder, outer);
    objects->at = read;
    return done == objects->count;
}

static void drop(Transaction *transaction, const Object *stored)
{
    Engine *engine = transaction->draft.engine;
    Target target = object_target(stored, lookup_member_name(engine, stored));
    bool is_there = stored->annotations->arrive_at <= engine->now;
    draft_remove(is_there ? &transaction->draft : &transaction->arrivals, stored, target.cluster);
    transaction_add_item(transaction, COMMAND_DELETE, target, is_there ? NULL : stored);
}

void transaction_drop_stored(Transaction *transaction, const Object *object)
{
    const Engine *engine = transaction->draft.engine;
    Target target = object_target(object, object->cluster);
    for (const Entry *entry;
         (entry = lookup_stored_version(engine, transaction_changes(transaction), &target)) &&
         (entry->cluster == object->cluster || engine->fleet.clusters->len == 1);)
        drop(transaction, entry->stored.object);
}

/* A trace's cell takes the type that its field wants, which nothing knew when it was stored. */
static void loosen_strings(Value *value)
{
    value->flexible = value->type == VALUE_STRING;
    VALUE_FOR_EACH (child, value)
        loosen_strings(child);
}

static const Object *read_stored(Engine *engine, const Object *stored, Value *source,
                                 GError **error)
{
    loosen_strings(source);
    engine->decoder->origin = stored->place;
    const Object *object = redecode(engine, source, stored->cluster, error);
    engine->decoder->origin = (Place){0};
    if (object)
        return object_at_place(engine->pool, object, stored->place);
    g_prefix_error(error,
                   "an object that is stored does not fit; correct one of the two, or delete it: ");
    return NULL;
}

bool transaction_awaken(Transaction *transaction, ObjectList applied, ObjectList *workloads,
                        GError **error)
{
    Engine *engine = transaction->draft.engine;
    g_autoptr(GHashTable) keys = NULL;
    *workloads = (ObjectList){0};
    FOR_EACH (object, applied) {
        if (!kind_is_definition((*object)->kind))
            continue;
        keys = keys ? keys : g_hash_table_new(NULL, NULL);
        g_hash_table_add(keys, (void *)definition_key(engine->pool, *object));
    }
    if (!keys)
        return true;
    Arena *arena = transaction_arena(transaction);
    g_autoptr(GPtrArray) all = objects_of_kind(transaction, KIND_OTHER);
    ObjectRef *read = ARENA_NEW(arena, ObjectRef, all->len);
    workloads->at = read;
    FOR_EACH_IN (const Object, stored, all) {
        Value *source =
            object_is_outdated(engine->decoder, stored) ? object_source(arena, stored) : NULL;
        if (!source || !manifest_needs_any(engine->pool, source, keys))
            continue;
        if (!(read[workloads->count++] = read_stored(engine, stored, source, error)))
            return false;
        drop(transaction, stored);
    }
    return true;
}
