/* managers.c - a set of fields is a tree in Kubernetes' form FieldsV1: "f:NAME" is a field of a
 * map, "k:{KEY}" an item of a list, "v:JSON" a member of a set, and "." the item itself. */
#include "server/kube/managers.h"

#include "document/patch.h"
#include "document/reader.h"
#include "document/strategic.h"
#include "util/error.h"
#include "util/json_writer.h"

static const char *step_to_item(Arena *arena, const Value *item, const char *key)
{
    Doc identity = doc_new(arena);
    if (*key)
        doc_put(identity, key, value_get(item, key));
    g_autofree char *json = value_to_json(*key ? identity.map : item);
    return arena_printf(arena, "%s:%s", *key ? "k" : "v", json);
}

static Value *fields_of(Arena *arena, const Value *value, bool merges_lists)
{
    Value *set = value_new(arena, VALUE_MAP);
    const char *key = value->type == VALUE_LIST && merges_lists ? strategic_merge_key(value) : NULL;
    if (value->type != VALUE_MAP && !key)
        return set;
    VALUE_FOR_EACH (child, value) {
        Value *inner = fields_of(arena, child, merges_lists);
        if (key && *key)
            value_add(inner, ".", value_new(arena, VALUE_MAP));
        if (key)
            value_set(set, step_to_item(arena, child, key), inner);
        else
            value_add(set, arena_printf(arena, "f:%s", child->key), inner);
    }
    return set;
}

static Value *owned_fields(Arena *arena, const Application *application)
{
    static const char *const unowned[] = {"apiVersion",
                                          "kind",
                                          "metadata.name",
                                          "metadata.namespace",
                                          "metadata.uid",
                                          "metadata.resourceVersion",
                                          "metadata.creationTimestamp"};
    Value *config = value_copy(arena, application->config);
    for (size_t i = 0; i < G_N_ELEMENTS(unowned); i++)
        drop_at(config, unowned[i]);
    drop_if_empty(config, "metadata");
    return fields_of(arena, config, application->merges_lists);
}

static Value *follow(Arena *arena, const Value *value, const char *step)
{
    if (!step)
        return NULL;
    if (g_str_has_prefix(step, "f:"))
        return value_get(value, step + 2);
    bool is_keyed = g_str_has_prefix(step, "k:");
    const Value *wanted =
        is_keyed || g_str_has_prefix(step, "v:") ? read_json(arena, step + 2) : NULL;
    if (!wanted || !value_is(value, VALUE_LIST) ||
        (is_keyed && !(wanted->first && wanted->first->key)))
        return NULL;
    VALUE_FOR_EACH (item, value)
        if (is_keyed ? value_equal(value_get(item, wanted->first->key), wanted->first)
                     : value_equal(item, wanted))
            return item;
    return NULL;
}

typedef struct {
    Arena *arena;
    const char *rival;
    GString *conflicts;
} Contest;

/* Takes from `theirs` the fields that the configuration changes, and lists them. */
static void contest(Contest *with, Value *theirs, const Value *live, const Value *config,
                    const char *path)
{
    VALUE_FOR_EACH (step, theirs) {
        const Value *wanted = follow(with->arena, config, step->key);
        const Value *present = follow(with->arena, live, step->key);
        if (!wanted || !present)
            continue;
        const char *here = arena_printf(with->arena, step->key[0] == 'f' ? "%s.%s" : "%s[%s]", path,
                                        step->key + 2);
        if (step->first) {
            contest(with, step, present, wanted, here);
            if (!step->first)
                value_remove(step);
        } else if (wanted->type != VALUE_MAP && !value_equal(wanted, present)) {
            value_remove(step);
            g_string_append_printf(with->conflicts, "; conflict with \"%s\": %s", with->rival,
                                   here);
        }
    }
}

/* Removes what was in the set `had`, and is in no set of `kept`. */
static void prune(Arena *arena, Value *live, const Value *had, const Value *kept)
{
    VALUE_FOR_EACH (step, had) {
        Value *present = follow(arena, live, step->key);
        if (!present)
            continue;
        const Value *still = value_get(kept, step->key);
        bool is_item = step->key[0] != 'f';
        if (still || !is_item)
            prune(arena, present, step, still);
        bool is_container =
            present->type == VALUE_MAP || (present->type == VALUE_LIST && step->first);
        if (!still && (is_item || !is_container || !present->first))
            value_remove(present);
    }
}

static bool is_applier(const Value *entry)
{
    return text_is(entry, "operation", "Apply") && text_at(entry, "manager") &&
           value_is(value_get(entry, "fieldsV1"), VALUE_MAP);
}

bool managers_apply(Doc object, const Application *application, GError **error)
{
    Arena *arena = object.arena;
    Value *fields = owned_fields(arena, application), *kept = value_copy(arena, fields);
    const Value *had = NULL;
    g_autoptr(GString) conflicts = g_string_new(NULL);
    VALUE_FOR_EACH (entry, doc_list(object, "metadata.managedFields")) {
        Value *theirs = is_applier(entry) ? value_get(entry, "fieldsV1") : NULL;
        if (theirs && text_is(entry, "manager", application->manager)) {
            had = theirs;
            value_remove(entry);
        } else if (theirs) {
            contest(&(Contest){arena, text_at(entry, "manager"), conflicts}, theirs, object.map,
                    application->config, "");
            patch_merge(arena, kept, theirs);
        }
    }
    if (conflicts->len > 0 && !application->force)
        return refuse(error, ERROR_CONFLICT, "Apply failed:%s", conflicts->str + 1);

    prune(arena, object.map, had, kept);
    if (!application->merges_lists)
        patch_merge(arena, object.map, application->config);
    else if (!patch_strategic(arena, object.map, application->config, error))
        return false;
    Doc entry = doc_append(object, "metadata.managedFields");
    doc_text(entry, "manager", application->manager);
    doc_text(entry, "operation", "Apply");
    doc_text(entry, "apiVersion", text_at(application->config, "apiVersion"));
    doc_text(entry, "fieldsType", "FieldsV1");
    value_set(entry.map, "fieldsV1", fields);
    return true;
}
