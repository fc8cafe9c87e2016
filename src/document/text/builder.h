/* builder.h - what the YAML and JSON parsers share: making values, within the limits. */
#ifndef BERTH_DOCUMENT_TEXT_BUILDER_H
#define BERTH_DOCUMENT_TEXT_BUILDER_H
#include "document/text/stream.h"
#include "util/value.h"

#include <string.h>

/* For the few functions that every value of a gigabyte passes through. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef struct {
    uint32_t line, column;
} Position;

typedef struct {
    const char *file;
    Problems *problems; /* NULL for berth's own JSON: nothing is reported */
    const TextStream *stream;
    size_t size_limit;
    int nesting_limit;
    size_t scenario_size_limit; /* if not 0, for the spec of a Scenario in JSON */
    struct Splitter *splitter;  /* takes the items of a List, or NULL */

    Arena *arena;
    char *slab; /* zeroed memory from the arena, so that most values need no call */
    size_t slab_size;
    size_t size; /* of the object so far: about that of its compact JSON */
    int duplicates_shown;
    bool malformed; /* an error was reported */
    bool gave_up;   /* and it is not worth reading on */
} Builder;

Builder builder_start(const char *file, const TextStream *stream, Problems *problems);
void builder_use_arena(Builder *builder, Arena *arena); /* also after a reset of it */

/* These report an error and return NULL. */
void *builder_fail(Builder *builder, Position position, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void *builder_give_up(Builder *builder, Position position, const char *message);

void *builder_alloc_slowly(Builder *builder, size_t size);

static inline void *builder_alloc(Builder *builder, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (G_UNLIKELY(size > builder->slab_size))
        return builder_alloc_slowly(builder, size);
    builder->slab += size;
    builder->slab_size -= size;
    return builder->slab - size;
}

static inline const char *builder_text(Builder *builder, const char *text, size_t length)
{
    builder->size += length + 2;
    return memcpy(builder_alloc(builder, length + 1), text, length);
}

/* Likewise for text that may hold NUL, which becomes U+FFFD; updates the length. */
const char *builder_unsafe_text(Builder *builder, Position position, const char *text,
                                size_t *length);

void *builder_refuse_excess(Builder *builder, Position position);

/* NULL past a limit. `depth` counts the containers around the value; `text` is not copied. */
static inline Value *builder_value(Builder *builder, Position position, int depth, ValueType type,
                                   const char *text, size_t length)
{
    builder->size += 2;
    if (G_UNLIKELY(builder->size > builder->size_limit ||
                   (type >= VALUE_LIST && depth >= builder->nesting_limit)))
        return builder_refuse_excess(builder, position);
    Value *value = builder_alloc(builder, sizeof *value);
    value->type = type;
    value->text = text;
    value->length = (uint32_t)length;
    value->line = position.line;
    value->column = position.column;
    return value;
}

/* A map while it is filled. Start with the map and zeros. */
typedef struct {
    Value *map;
    uint64_t key_bits; /* one bit for each key: most new keys are known to be new at once */
    GTree *index;      /* once the map is wide */
} OpenMap;

static inline void open_map_clear(OpenMap *open)
{
    if (open->index)
        g_tree_unref(open->index);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OpenMap, open_map_clear)

typedef struct {
    const char *text;
    size_t length;
    Position position;
} Key;

void builder_put_slowly(Builder *builder, OpenMap *open, Key key, Value *value);

/* Of two equal keys the last wins: with a warning, unless either is marked as `read`. */
ALWAYS_INLINE void builder_put(Builder *builder, OpenMap *open, Key key, Value *value)
{
    if (!value->text) { /* a block starts below its key, where nobody would look for it */
        value->line = key.position.line;
        value->column = key.position.column;
    }
    size_t hash = key.length * 11 + key.text[0] + key.text[key.length / 2] * 5;
    uint64_t bit = UINT64_C(1) << hash % 64;
    if (G_LIKELY(!(open->key_bits & bit)))
        value_add(open->map, key.text, value);
    else
        builder_put_slowly(builder, open, key, value);
    open->key_bits |= bit;
}
#endif
