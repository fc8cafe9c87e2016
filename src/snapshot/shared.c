/* shared.c - records that many others point to: shapes, and some manifests.
 * Each is written when first used, and decoded when first used again; the rest are deleted. */
#include "document/reader.h"
#include "snapshot/saved.h"
#include "snapshot/shapes.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    RecordType type;
    const char *body; /* NULL once its decoding has begun, which ends any circle */
    const void *value;
} Shared;

int64_t shared_save(Saving *saving, RecordType type, const void *value)
{
    Unsaved *unsaved = &saving->engine->unsaved;
    int64_t id = (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(unsaved->shared, value));
    if (id)
        return id;
    id = ++unsaved->last_shared_id;
    g_hash_table_insert(unsaved->shared, (void *)value, saved_key(id));
    g_autoptr(GString) body = g_string_new(NULL);
    Saving nested = *saving;
    nested.json = (JsonWriter){.out = body};
    if (type == RECORD_SHAPE) {
        shape_write(&nested.json, value);
    } else {
        json_begin_object(&nested.json, NULL);
        object_save(&nested, value);
        json_end_object(&nested.json);
    }
    saving->write(&(Record){.type = type, .id = id, .body = body->str}, saving->context);
    return id;
}

void shared_keep(Restoring *restoring, const Record *record)
{
    if (!saved_check(restoring, record->id > 0 && record->id < LARGEST_SAVED, "no such id"))
        return;
    Shared *shared = ARENA_NEW(restoring->kept, Shared, 1);
    shared->type = record->type;
    shared->body = arena_text(restoring->kept, record->body, strlen(record->body));
    g_hash_table_insert(restoring->shared, saved_key(record->id), shared);
    Unsaved *unsaved = &restoring->engine->unsaved;
    unsaved->last_shared_id = MAX(unsaved->last_shared_id, record->id);
}

static bool terms_select_namespaces(PodTerms terms)
{
    FOR_EACH (term, terms)
        if (term->namespace_selector)
            return true;
    return false;
}

static bool shape_selects_namespaces(const Shape *shape)
{
    const PodAffinity *terms = shape ? shape->affinity : NULL;
    return terms &&
           (terms_select_namespaces(terms->required) || terms_select_namespaces(terms->forbidden) ||
            terms_select_namespaces(terms->preferred));
}

const void *shared_restore(Restoring *restoring, RecordType type, int64_t id)
{
    Engine *engine = restoring->engine;
    Shared *shared = g_hash_table_lookup(restoring->shared, saved_key(id));
    if (!shared || shared->type != type)
        return NULL;
    if (!shared->body)
        return shared->value;
    const Value *saved = read_json(restoring->arena, g_steal_pointer(&shared->body));
    if (type == RECORD_SHAPE)
        shared->value = shape_read(engine->pool, saved);
    else
        shared->value = object_restore(restoring, saved);
    if (!saved_check(restoring, shared->value != NULL, "%s %" PRId64 " is damaged",
                     record_type_name(type), id))
        return NULL;
    /* A pod may have outlived the template that told the decoder of its terms. */
    if (type == RECORD_SHAPE && shape_selects_namespaces(shared->value))
        engine->decoder->selects_namespaces = true;
    g_hash_table_insert(engine->unsaved.shared, (void *)shared->value, saved_key(id));
    return shared->value;
}

void shared_finish(Restoring *restoring)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, restoring->shared);
    for (void *id, *value; g_hash_table_iter_next(&each, &id, &value);) {
        const Shared *shared = value;
        Record deletion = {.type = shared->type, .id = (int64_t)GPOINTER_TO_SIZE(id)};
        if (!shared->value)
            g_array_append_val(restoring->engine->unsaved.deleted, deletion);
    }
}
