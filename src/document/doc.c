#include "document/doc.h"

#include "document/reader.h"

#include <string.h>

Doc doc_new(Arena *arena)
{
    return (Doc){arena, value_new(arena, VALUE_MAP)};
}

Doc doc_typed(Arena *arena, const char *api_version, const char *kind)
{
    Doc doc = doc_new(arena);
    doc_text(doc, "kind", kind);
    doc_text(doc, "apiVersion", api_version);
    return doc;
}

static Value *set(Doc doc, const char *path, Value *value)
{
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1)
        doc.map =
            value_ensure_map(doc.arena, doc.map, arena_text(doc.arena, path, (size_t)(dot - path)));
    return value_set(doc.map, arena_text(doc.arena, path, strlen(path)), value);
}

static Value *ensure(Doc doc, const char *path, ValueType type)
{
    Value *value = value_at(doc.map, path);
    return value_is(value, type) ? value : set(doc, path, value_new(doc.arena, type));
}

Doc doc_in(Doc doc, const char *path)
{
    return (Doc){doc.arena, ensure(doc, path, VALUE_MAP)};
}

Value *doc_list(Doc doc, const char *path)
{
    return ensure(doc, path, VALUE_LIST);
}

Doc doc_append(Doc doc, const char *path)
{
    return (Doc){doc.arena, value_append(doc_list(doc, path), value_new(doc.arena, VALUE_MAP))};
}

void doc_append_text(Doc doc, const char *path, const char *text)
{
    value_append(doc_list(doc, path), value_new_string(doc.arena, text));
}

void doc_put(Doc doc, const char *path, const Value *copied)
{
    if (copied)
        set(doc, path, value_copy(doc.arena, copied));
    else
        drop_at(doc.map, path);
}

void doc_text(Doc doc, const char *path, const char *text)
{
    if (text && *text)
        set(doc, path, value_new_string(doc.arena, text));
    else
        drop_at(doc.map, path);
}

void doc_time(Doc doc, const char *path, Time unix_time)
{
    doc_text(doc, path,
             unix_time == NO_TIME ? NULL : timestamp_text(unix_time - unix_time % SECOND).text);
}

void doc_integer(Doc doc, const char *path, int64_t number)
{
    set(doc, path, value_new_integer(doc.arena, number));
}

void doc_bool(Doc doc, const char *path, bool truth)
{
    set(doc, path, value_new_bool(doc.arena, truth));
}

void doc_words(Doc doc, const char *path, const char *separated_by_spaces)
{
    g_auto(GStrv) words = g_strsplit(separated_by_spaces, " ", -1);
    for (char **word = words; *word; word++)
        doc_append_text(doc, path, *word);
}

static void fill(Arena *arena, Value *map, const Value *defaults)
{
    VALUE_FOR_EACH (fallback, defaults) {
        Value *given = value_get(map, fallback->key);
        if (!given || given->type == VALUE_NULL)
            value_set(map, fallback->key, value_copy(arena, fallback));
        else if (given->type == VALUE_MAP && fallback->type == VALUE_MAP)
            fill(arena, given, fallback);
    }
}

void doc_default(Doc doc, const char *json)
{
    fill(doc.arena, doc.map, read_json(doc.arena, json));
}

const char *text_at(const Value *root, const char *path)
{
    return value_text(value_at(root, path));
}

int64_t integer_at(const Value *root, const char *path)
{
    int64_t number;
    return value_integer(value_at(root, path), &number) ? number : 0;
}

bool text_is(const Value *root, const char *path, const char *text)
{
    return g_strcmp0(text_at(root, path), text) == 0;
}

void drop_at(Value *root, const char *path)
{
    value_remove(value_at(root, path));
}

void drop_if_empty(Value *map, const char *path)
{
    Value *field = value_at(map, path);
    if (value_is(field, VALUE_MAP) && !field->first)
        value_remove(field);
}

bool has_finalizers(const Value *object)
{
    const Value *finalizers = value_at(object, "metadata.finalizers");
    return value_is(finalizers, VALUE_LIST) && finalizers->first;
}

Value *item_with(const Value *list, const char *key, const char *text)
{
    VALUE_FOR_EACH (item, list)
        if (g_strcmp0(value_text(value_get(item, key)), text) == 0)
            return item;
    return NULL;
}
