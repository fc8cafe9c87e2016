/* value.h - a YAML or JSON document as a tree that remembers where each part was written.
 * Values live in an arena. Every reading function accepts NULL, as an absent value. */
#ifndef BERTH_UTIL_VALUE_H
#define BERTH_UTIL_VALUE_H
#include "util/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    VALUE_NULL,
    VALUE_BOOL,
    VALUE_NUMBER,
    VALUE_STRING,
    VALUE_LIST,
    VALUE_MAP
} ValueType;

typedef struct Value {
    const char *key;  /* in a map; keys are unique there */
    const char *text; /* scalars: valid UTF-8, a number in JSON's form, "true" or "false" */
    struct Value *parent, *next;
    struct Value *first, *last; /* of a list or a map */
    uint32_t length;            /* bytes of text, or number of children */
    uint32_t line, column;      /* from 1; 0 for a value that nobody wrote */
    uint8_t type;
    bool flexible; /* a string made from a trace's cell: it takes the type that its field wants */
    bool read;     /* a decoder has used it */
} Value;

#define VALUE_FOR_EACH(child, container)                                                           \
    for (Value *child = (container) ? (container)->first : NULL; child; child = child->next)

static inline bool value_is(const Value *value, ValueType type)
{
    return value && value->type == type;
}

Value *value_get(const Value *map, const char *key);
Value *value_at(const Value *root, const char *path); /* "spec.template.spec" */
const char *value_text(const Value *value);           /* NULL unless a scalar other than null */
/* Whole numbers only, 3.0 and 1e3 among them, and flexible strings that spell one. */
bool value_integer(const Value *value, int64_t *number);
bool value_equal(const Value *a, const Value *b); /* numbers by value, maps in any order */
bool value_contains(const Value *list, const Value *item);
/* A map's children by key, for many look-ups in a map that may be wide. The caller frees it. */
GTree *value_index(const Value *map);

Value *value_new(Arena *arena, ValueType type);
Value *value_new_string(Arena *arena, const char *text); /* copies it */
Value *value_new_integer(Arena *arena, int64_t number);
Value *value_new_bool(Arena *arena, bool truth);
Value *value_copy(Arena *arena, const Value *value);

/* These return the child. The key is not copied. */
Value *value_append(Value *list, Value *child);
Value *value_set(Value *map, const char *key, Value *child);
Value *value_ensure_map(Arena *arena, Value *map, const char *key);
void value_remove(Value *child);              /* from its parent */
Value *value_take_children(Value *container); /* empties it; returns the first, linked by `next` */

/* As value_set, for a key that is known to be new. */
static inline Value *value_add(Value *map, const char *key, Value *child)
{
    child->key = key;
    child->parent = map;
    child->next = NULL;
    *(map->last ? &map->last->next : &map->first) = child;
    map->last = child;
    map->length++;
    return child;
}
#endif
