#include "manifest/operators/paths.h"

#include "manifest/fields/decoder_state.h"
#include "util/text.h"

#include <string.h>

/* NULL if it is no map. Many paths may lead through it, and only the first reports that. */
static Value *step_into(Decoder *decoder, Value *map, const char *key)
{
    Value *field = value_get(map, key);
    if (!field || field->type == VALUE_NULL || field->type == VALUE_MAP)
        return field_section(decoder, map, key);
    return field->read && decoder->state->frame->errors > 0 ? NULL
                                                            : field_map(decoder, field, NULL);
}

/* The map that holds the last key, or a stand-in for it. `path` is left at that key. */
static Value *holder_of(Decoder *decoder, Value *map, const char **path)
{
    for (const char *dot; map && (dot = strchr(*path, '.')); *path = dot + 1)
        map = step_into(decoder, map, pool_sym_sized(decoder->pool, *path, (size_t)(dot - *path)));
    return map;
}

Value *path_get(Decoder *decoder, Value *root, const char *path)
{
    if (!path)
        return NULL;
    Value *holder = holder_of(decoder, root, &path);
    return field_any(holder, path);
}

Value *path_require(Decoder *decoder, Value *root, const char *path)
{
    Value *holder = holder_of(decoder, root, &path);
    return holder ? field_require(decoder, holder, path) : NULL;
}

int64_t path_count(Decoder *decoder, Value *root, const char *path, int64_t fallback)
{
    return field_integer(decoder, path_get(decoder, root, path), NULL, 0, INT32_MAX, fallback);
}

void path_warn_of_near_miss(Decoder *decoder, const Value *root, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    char **key = keys;
    for (; *key && value_get(root, *key); key++)
        root = value_get(root, *key);
    if (!*key || !value_is(root, VALUE_MAP))
        return;
    Guess guess = {.word = *key};
    VALUE_FOR_EACH (field, root)
        if (!field->read)
            guess_offer(&guess, field->key);
    if (guess.best)
        field_warn(decoder, path, root, guess.best,
                   "ignored, as its WorkloadKind has the path %.100s; did that mean \"%s\"?", path,
                   guess.best);
}
