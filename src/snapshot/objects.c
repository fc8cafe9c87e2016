/* objects.c - the catalog, what is yet to arrive in it, and the Scenario. */
#include "intake/objects.h"
#include "intake/refresh.h"
#include "manifest/decoder.h"
#include "member/members.h"
#include "snapshot/saved.h"

#include <string.h>

enum { SCENARIO_ID = 0 }; /* no entry has this serial number */

static const Entry usual_entry = {.timer.time = NEVER, .present = true};

/* clang-format off */
SAVED_FORM(entry_form, Entry,
    OPTIONAL("present", Entry, present, FLAG),
    OPTIONAL("position", Entry, position, COUNT),
    OPTIONAL("revision", Entry, stored.revision, COUNT),
    OPTIONAL("createdAt", Entry, stored.created, TIME),
    OPTIONAL("member", Entry, cluster, TEXT),
    OPTIONAL("timerAt", Entry, timer.time, TIME),
    OPTIONAL("heedsStatus", Entry, heeds_status, FLAG),
    OPTIONAL("leeway", Entry, leeway, INTEGER));
SAVED_FORM(object_form, Object,
    OPTIONAL("cluster", Object, cluster, TEXT),
    OPTIONAL("file", Object, place.file, TEXT),
    OPTIONAL("line", Object, place.line, COUNT),
    OPTIONAL("column", Object, place.column, COUNT));
SAVED_FORM(scenario_form, Scenario,
    OPTIONAL("estimator", Scenario, estimator, WORD, .words = ESTIMATOR_NAMES));
SAVED_FORM(place_form, Place,
    OPTIONAL("file", Place, file, TEXT),
    OPTIONAL("line", Place, line, COUNT),
    OPTIONAL("column", Place, column, COUNT));
/* clang-format on */

static int64_t child_index(const Object *child)
{
    if (child->parent->kind != KIND_KARMADA)
        return g_ascii_strtoll(strrchr(child->name, '-') + 1, NULL, 10);
    const ObjectList *components = child->parent->spec;
    size_t index = 0;
    while (components->at[index]->name != child->name || components->at[index]->kind != child->kind)
        index++;
    return (int64_t)index;
}

/* Without `isWorkload`, a manifest was only stored, whatever berth knows of its kind by now. */
static void save_manifest(Saving *saving, const Object *object)
{
    json_value(&saving->json, "manifest", object_source(saving->arena, object));
    if (object->kind == KIND_WORKLOAD)
        json_bool(&saving->json, "isWorkload", true);
    if (!object->definitions)
        return;
    json_begin_list(&saving->json, "definitions");
    FOR_EACH (definition, *object->definitions)
        json_integer(&saving->json, NULL, shared_save(saving, RECORD_MANIFEST, *definition));
    json_end_list(&saving->json);
}

void object_save(Saving *saving, const Object *object)
{
    fields_save(saving, &object_form, object, object->parent);
    if (object->parent) {
        json_integer(&saving->json, "parent", shared_save(saving, RECORD_MANIFEST, object->parent));
        json_integer(&saving->json, "index", child_index(object));
    } else {
        save_manifest(saving, object);
    }
}

static const Object *restore_child(Restoring *restoring, const Value *saved)
{
    int64_t id = 0, index = -1;
    value_integer(value_get(saved, "parent"), &id);
    value_integer(value_get(saved, "index"), &index);
    const Object *parent = shared_restore(restoring, RECORD_MANIFEST, id);
    if (parent && index >= 0 && (size_t)index < object_child_count(parent))
        return object_child(restoring->engine->pool, parent, (size_t)index);
    saved_check(restoring, false, "the object that made it is missing");
    return NULL;
}

static bool restore_definitions(Restoring *restoring, const Value *ids, ObjectList *definitions)
{
    ObjectRef *all = ARENA_NEW(restoring->arena, ObjectRef, ids ? ids->length : 0);
    *definitions = (ObjectList){all, 0};
    VALUE_FOR_EACH (item, ids) {
        int64_t id = 0;
        value_integer(item, &id);
        const Object *definition = shared_restore(restoring, RECORD_MANIFEST, id);
        if (!definition ||
            !(kind_is_definition(definition->kind) || definition->kind == KIND_DEPLOYMENT))
            return saved_check(restoring, false, "a definition that it was read by is missing");
        all[definitions->count++] = definition;
    }
    return true;
}

static const Object *decode(Restoring *restoring, const Value *saved)
{
    Decoder *decoder = restoring->engine->decoder;
    Object origin = {0};
    ObjectList definitions;
    if (!fields_restore(restoring, saved, &object_form, &origin) ||
        !restore_definitions(restoring, value_get(saved, "definitions"), &definitions))
        return NULL;
    decoder->pinned = &definitions;
    decoder->stores_workloads = !value_get(saved, "isWorkload");
    decoder->cluster = origin.cluster;
    decoder->restores = true;
    const Object *object = decode_object(decoder, value_get(saved, "manifest"));
    decoder->restores = decoder->stores_workloads = false;
    decoder->pinned = NULL;
    decoder->cluster = NULL;
    if (!object) {
        g_autofree char *errors = problems_take_errors(decoder->problems);
        saved_check(restoring, false, "%s", errors ? g_strchomp(errors) : "manifest: not kept");
        return NULL;
    }
    ((Object *)object)->place = origin.place;
    return object;
}

const Object *object_restore(Restoring *restoring, const Value *saved)
{
    const Object *object =
        value_get(saved, "parent") ? restore_child(restoring, saved) : decode(restoring, saved);
    /* It is new, so nothing else has seen it. */
    return object && fields_restore(restoring, saved, &object_form, (Object *)object) ? object
                                                                                      : NULL;
}

void reference_save(Saving *saving, const char *key, const Object *object)
{
    const Entry *entry = catalog_entry_of(&saving->engine->catalog, object);
    if (entry) {
        json_integer(&saving->json, key, (int64_t)entry->stored.serial);
        return;
    }
    json_begin_object(&saving->json, key);
    object_save(saving, object);
    json_end_object(&saving->json);
}

const Object *reference_restore(Restoring *restoring, const Value *saved)
{
    int64_t serial;
    if (!value_integer(saved, &serial))
        return object_restore(restoring, saved);
    const Entry *entry = g_hash_table_lookup(restoring->entries, saved_key(serial));
    return entry ? entry->stored.object : NULL;
}

void scenario_save(Saving *saving)
{
    const Engine *engine = saving->engine;
    size_t count = engine->scenario->steps.count;
    Place *places = ARENA_NEW(saving->arena, Place, count);
    for (size_t i = 0; i < count; i++)
        places[i] = engine->scenario->steps.at[i].command.place;
    record_begin(saving);
    object_save(saving, engine->scenario_object);
    fields_save(saving, &scenario_form, engine->scenario, NULL);
    items_save(saving, "steps", &place_form, places, count);
    record_end(
        saving,
        (Record){.type = RECORD_OBJECT, .id = SCENARIO_ID, .object = engine->scenario_object});
}

static void restore_scenario(Restoring *restoring, const Object *object, const Value *saved)
{
    Engine *engine = restoring->engine;
    const Scenario *scenario = object->spec;
    g_autoptr(GArray) places = items_restore(restoring, saved, "steps", &place_form);
    size_t count = places ? places->len : 0;
    if (!saved_check(restoring,
                     object->kind == KIND_SCENARIO && scenario->steps.count == count &&
                         engine->steps_done <= count,
                     "not the Scenario that was run"))
        return;
    for (size_t i = 0; i < count; i++)
        ((Step *)scenario->steps.at)[i].command.place = g_array_index(places, Place, i);
    fields_restore(restoring, saved, &scenario_form, (Scenario *)scenario);
    engine->scenario_object = object;
    engine->scenario = scenario;
}

void entry_save(Saving *saving, const Entry *entry)
{
    const Object *object = entry->stored.object;
    Entry saved = *entry, usual = usual_entry;
    usual.cluster = object->cluster;
    if (!entry->timer.slot)
        saved.timer.time = NEVER;
    record_begin(saving);
    fields_save(saving, &entry_form, &saved, &usual);
    if (status_form_of(object->kind))
        fields_save(saving, status_form_of(object->kind), entry, NULL);
    if (entry->present && object->kind == KIND_NODE && entry->node)
        node_save(saving, entry->node);
    object_save(saving, object);
    record_end(
        saving,
        (Record){.type = RECORD_OBJECT, .id = (int64_t)entry->stored.serial, .object = object});
}

static bool is_possible(const Engine *engine, const Entry *entry)
{
    Target target = object_target(entry->stored.object, entry->cluster);
    Sym member = target.kind == KIND_CLUSTER ? target.name : entry->cluster;
    if (entry->present && member && !members_find(engine, member))
        return false;
    return entry->stored.serial <= engine->serial && target.kind != KIND_SCENARIO &&
           status_is_possible(entry) &&
           (entry->present ? !catalog_find(&engine->catalog, &target) : entry->timer.time != NEVER);
}

void entry_restore(Restoring *restoring, int64_t id, const Value *saved)
{
    Engine *engine = restoring->engine;
    const Object *object = object_restore(restoring, saved);
    if (object && id == SCENARIO_ID)
        restore_scenario(restoring, object, saved);
    if (!object || id == SCENARIO_ID)
        return;
    Entry read = usual_entry;
    read.stored = (StoredObject){.object = object, .serial = (uint64_t)id};
    read.timer.order = (uint64_t)id;
    read.cluster = object->cluster;
    const SavedForm *status_form = status_form_of(object->kind);
    if (!fields_restore(restoring, saved, &entry_form, &read) ||
        (status_form && !fields_restore(restoring, saved, status_form, &read)) ||
        !saved_check(restoring, status_form || !value_get(saved, "status"),
                     OBJECT_FORMAT " is no longer valid; is its time zone installed?",
                     OBJECT_ARGS(object)) ||
        !saved_check(restoring, is_possible(engine, &read), "it contradicts itself or the rest"))
        return;
    Entry *entry = catalog_new_entry(&restoring->engine->catalog, &read);
    timer_set(engine, entry->present ? TIMERS_OF_DEPARTURES : TIMERS_OF_ARRIVALS, &entry->timer,
              read.timer.time);
    if (!entry->present)
        return;
    entry->installed = object;
    catalog_add(&engine->catalog, entry);
    g_hash_table_insert(restoring->entries, saved_key(id), entry);
    if (object->kind == KIND_NODE)
        node_restore(restoring, entry, saved);
}

static int by_position(const void *left, const void *right)
{
    uint64_t a = (*(Entry *const *)left)->position, b = (*(Entry *const *)right)->position;
    return (a > b) - (a < b);
}

/* The catalog lists them as they came, and an object is numbered before it comes. */
static void enter_in_order(Engine *engine, Kind kind)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    FOR_EACH_ENTRY (entry, &engine->catalog, kind) {
        g_ptr_array_add(entries, entry);
        catalog_remove(&engine->catalog, entry);
    }
    g_ptr_array_sort(entries, by_position);
    FOR_EACH_IN (Entry, entry, entries)
        objects_enter(engine, entry);
}

void entries_finish(Restoring *restoring)
{
    Engine *engine = restoring->engine;
    if (!saved_check(restoring, engine->scenario != NULL, "the Scenario is missing"))
        return;
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        enter_in_order(engine, kind);
    members_finish(restoring);
    refresh_indexes(engine);
}

void entries_check_bindings(Restoring *restoring)
{
    pod_groups_finish(restoring);
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (kind_has_binding(kind))
            FOR_EACH_ENTRY (entry, &restoring->engine->catalog, kind)
                saved_check(restoring, entry->binding != NULL, OBJECT_FORMAT " has no binding",
                            OBJECT_ARGS(entry->stored.object));
}
