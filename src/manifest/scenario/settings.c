#include "manifest/scenario/settings.h"

#include "document/reader.h"

#include <string.h>

enum { MOST_PARTS = 32 };

#define DEFAULT_PREFIX "Scenario default: spec."

Value *default_scenario_document(Arena *arena)
{
    Value *document = value_new(arena, VALUE_MAP);
    value_add(document, "apiVersion", value_new_string(arena, "berth.sim/v1"));
    value_add(document, "kind", value_new_string(arena, "Scenario"));
    value_add(value_ensure_map(arena, document, "metadata"), "name",
              value_new_string(arena, "default"));
    value_ensure_map(arena, document, "spec");
    return document;
}

static bool refuse_setting(Decoder *decoder, const char *setting, const char *why)
{
    problems_error(decoder->problems, (Place){0}, "--set %.200s: %s", setting, why);
    return false;
}

static void forget_positions(Value *value)
{
    value->line = value->column = 0;
    VALUE_FOR_EACH (child, value)
        forget_positions(child);
}

static bool is_index(const char *part)
{
    return !part[strspn(part, "0123456789")];
}

/* Gives the list's item the content of `value`; one past the end is added. */
static Value *set_item(Value *list, guint64 index, Value *value)
{
    if (index == list->length)
        return value_append(list, value);
    for (Value *item = value_take_children(list), *next; item; item = next) {
        next = item->next;
        value_append(list, list->length == index ? value : item);
    }
    return value;
}

static Value *item_at(const Value *list, guint64 index)
{
    Value *item = list->first;
    while (item && index--)
        item = item->next;
    return item;
}

/* Containers on the way are made. False if a list has no such item. */
static bool set_path(Arena *arena, Value *container, char **parts, Value *value)
{
    guint64 index = 0;
    bool in_list = container->type == VALUE_LIST;
    if (in_list && !g_ascii_string_to_unsigned(*parts, 10, 0, container->length, &index, NULL))
        return false;
    Value *child = in_list ? item_at(container, index) : value_get(container, *parts);
    if (!parts[1] || !(value_is(child, VALUE_MAP) || value_is(child, VALUE_LIST))) {
        child = parts[1] ? value_new(arena, is_index(parts[1]) ? VALUE_LIST : VALUE_MAP) : value;
        if (in_list)
            set_item(container, index, child);
        else
            value_set(container, arena_text(arena, *parts, strlen(*parts)), child);
    }
    return !parts[1] || set_path(arena, child, parts + 1, value);
}

/* NULL unless the setting starts with a path and "=". */
static char **path_of(const char *setting)
{
    setting += g_str_has_prefix(setting, "spec.") ? strlen("spec.") : 0;
    g_autofree char *field = g_strndup(setting, strcspn(setting, "="));
    g_auto(GStrv) parts = g_strsplit(field, ".", MOST_PARTS);
    bool valid = *parts && strchr(setting, '=') && g_utf8_validate(field, -1, NULL) &&
                 !g_strv_contains((const char *const *)parts, "");
    return valid ? g_steal_pointer(&parts) : NULL;
}

static bool apply_setting(Decoder *decoder, Arena *arena, const char *setting, Value *spec)
{
    g_auto(GStrv) parts = path_of(setting);
    if (!parts)
        return refuse_setting(decoder, setting,
                              "expected FIELD=VALUE, such as checkRetry.delay=30s");
    const char *text = strchr(setting, '=') + 1;
    g_autofree char *name = g_strdup_printf("--set %.200s", setting);
    Value *value = read_value(arena, name, text, strlen(text), decoder->problems);
    if (!value)
        return false;
    forget_positions(value);
    return set_path(arena, spec, parts, value) ||
           refuse_setting(decoder, setting, "the list has no such item; they count from 0");
}

/* The first error or warning in a Scenario with only this field, or NULL. The caller frees it. */
static char *find_fault(const Decoder *decoder, const Value *spec, const char *key)
{
    if (!value_get(spec, key))
        return NULL;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Problems) problems = problems_new(PROBLEMS_STRICT);
    Value *probe = default_scenario_document(arena);
    value_add(value_get(probe, "spec"), key, value_copy(arena, value_get(spec, key)));
    Decoder prober = *decoder;
    prober.problems = problems;
    prober.file = NULL;
    prober.state = NULL;
    prober.stores_workloads = true; /* their definitions may be yet to come */
    decode_object(&prober, probe);
    decoder_clear(&prober);

    g_autofree char *errors = problems_take_errors(problems);
    if (!errors)
        return NULL;
    const char *fault =
        errors + (g_str_has_prefix(errors, DEFAULT_PREFIX) ? strlen(DEFAULT_PREFIX) : 0);
    GString *line = g_string_new_len(fault, (gssize)strcspn(fault, "\n"));
    g_string_replace(line, "unknown field, ignored", "unknown field", 1); /* here it is refused */
    return g_string_free(line, FALSE);
}

static char *first_part_of(const char *setting)
{
    g_auto(GStrv) parts = path_of(setting);
    return parts ? g_strdup(parts[0]) : NULL;
}

/* Judges a field once all settings are in, as two may only be right together. */
static bool set_field(Decoder *decoder, Arena *arena, const char *const *settings, const char *key,
                      Value *spec)
{
    g_autofree char *fault_before = key ? find_fault(decoder, spec, key) : NULL;
    g_autoptr(GString) applied = g_string_new(NULL);
    for (; *settings; settings++) {
        g_autofree char *first = first_part_of(*settings);
        if (g_strcmp0(first, key) != 0)
            continue;
        if (!apply_setting(decoder, arena, *settings, spec))
            return false;
        g_string_append_printf(applied, "%s%s", applied->len ? " --set " : "", *settings);
    }
    g_autofree char *fault = key && !fault_before ? find_fault(decoder, spec, key) : NULL;
    return !fault || refuse_setting(decoder, applied->str, fault);
}

bool settings_apply(Decoder *decoder, Arena *arena, const char *const *settings, Value *document)
{
    const Value *written = value_get(document, "spec");
    if (!settings || (written && written->type != VALUE_NULL && written->type != VALUE_MAP))
        return true; /* the decoder will refuse such a spec */
    Value *spec = value_ensure_map(arena, document, "spec");
    g_autoptr(GHashTable) done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool valid = true;
    for (; *settings; settings++) {
        g_autofree char *key = first_part_of(*settings);
        if (g_hash_table_add(done, g_strdup(key ? key : "")))
            valid &= set_field(decoder, arena, settings, key, spec);
    }
    return valid;
}
