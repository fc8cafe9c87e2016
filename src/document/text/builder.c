#include "document/text/builder.h"

#include "document/text/limits.h"

enum { SLAB_SIZE = 1024, WIDE_MAP = 32, MOST_DUPLICATES_SHOWN = 20 };

Builder builder_start(const char *file, const TextStream *stream, Problems *problems)
{
    return (Builder){.file = file,
                     .problems = problems,
                     .stream = stream,
                     .size_limit = OBJECT_SIZE_LIMIT,
                     .nesting_limit = NESTING_LIMIT};
}

void builder_use_arena(Builder *builder, Arena *arena)
{
    builder->arena = arena;
    builder->slab_size = 0;
}

void *builder_alloc_slowly(Builder *builder, size_t size)
{
    if (size > SLAB_SIZE / 4)
        return arena_alloc(builder->arena, size);
    builder->slab = arena_alloc(builder->arena, SLAB_SIZE);
    builder->slab_size = SLAB_SIZE;
    return builder_alloc(builder, size);
}

static Place place_of(const Builder *builder, Position position)
{
    return (Place){builder->file, position.line, position.column};
}

void *builder_fail(Builder *builder, Position position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* A stream that ended early would cause syntax errors that are not in the file. */
    if (builder->problems && !builder->stream->error)
        problems_error(builder->problems, place_of(builder, position), "%s", text);
    builder->malformed = true;
    return NULL;
}

void *builder_give_up(Builder *builder, Position position, const char *message)
{
    builder->gave_up = true;
    return builder_fail(builder, position, "%s", message);
}

void *builder_refuse_excess(Builder *builder, Position position)
{
    if (builder->size <= builder->size_limit)
        return builder_give_up(builder, position, NESTING_LIMIT_MESSAGE);
    return builder_give_up(builder, position,
                           builder->size_limit == SCENARIO_SIZE_LIMIT ? SCENARIO_SIZE_LIMIT_MESSAGE
                                                                      : OBJECT_SIZE_LIMIT_MESSAGE);
}

const char *builder_unsafe_text(Builder *builder, Position position, const char *text,
                                size_t *length)
{
    if (!memchr(text, '\0', *length))
        return builder_text(builder, text, *length);
    if (builder->problems)
        problems_warn(builder->problems, "NUL in a string", place_of(builder, position),
                      "a NUL character in a string is read as U+FFFD");
    g_autoptr(GString) safe = g_string_new(NULL);
    for (size_t i = 0; i < *length; i++) {
        if (text[i])
            g_string_append_c(safe, text[i]);
        else
            g_string_append_unichar(safe, 0xfffd);
    }
    *length = safe->len;
    return builder_text(builder, safe->str, safe->len);
}

static Value *find_duplicate(OpenMap *open, const char *key)
{
    if (open->map->length < WIDE_MAP)
        return value_get(open->map, key);
    open->index = open->index ? open->index : value_index(open->map);
    open->key_bits = UINT64_MAX; /* so that every new key reaches the index */
    return g_tree_lookup(open->index, key);
}

static void warn_of_duplicate(Builder *builder, const Key *key)
{
    if (!builder->problems || builder->duplicates_shown == MOST_DUPLICATES_SHOWN)
        return;
    g_autofree char *cause = g_strconcat("duplicate key ", key->text, NULL);
    bool starts_object = strcmp(key->text, "apiVersion") == 0;
    builder->duplicates_shown +=
        problems_warn(builder->problems, cause, place_of(builder, key->position),
                      "duplicate key \"%.100s\": the last one wins%s", key->text,
                      starts_object ? " (is a \"---\" missing before it?)" : "");
}

static void overwrite(Value *old, const Value *value)
{
    Value links = *old;
    *old = *value;
    old->key = links.key;
    old->parent = links.parent;
    old->next = links.next;
    VALUE_FOR_EACH (child, old)
        child->parent = old;
}

void builder_put_slowly(Builder *builder, OpenMap *open, Key key, Value *value)
{
    Value *old = find_duplicate(open, key.text);
    if (!old) {
        value_add(open->map, key.text, value);
        if (open->index)
            g_tree_insert(open->index, (char *)key.text, value);
        return;
    }
    if (!old->read && !value->read)
        warn_of_duplicate(builder, &key);
    overwrite(old, value);
}
