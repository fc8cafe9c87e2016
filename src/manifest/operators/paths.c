#include "manifest/operators/paths.h"

#include <string.h>

/* The map that holds the last key, or a stand-in for it. `path` is left at that key. */
static Value *holder_of(Decoder *decoder, Value *map, const char **path)
{
    for (const char *dot; (dot = strchr(*path, '.')); *path = dot + 1)
        map = field_section(decoder, map,
                            pool_sym_sized(decoder->pool, *path, (size_t)(dot - *path)));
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
    size_t errors = fields_error_count(decoder);
    Value *holder = holder_of(decoder, root, &path);
    return fields_error_count(decoder) == errors ? field_require(decoder, holder, path) : NULL;
}

int64_t path_count(Decoder *decoder, Value *root, const char *path, int64_t fallback)
{
    return field_integer(decoder, path_get(decoder, root, path), NULL, 0, INT32_MAX, fallback);
}
