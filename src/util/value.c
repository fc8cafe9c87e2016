#include "util/value.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

Value *value_get(const Value *map, const char *key)
{
    if (!value_is(map, VALUE_MAP))
        return NULL;
    /* Many keys share a first letter, and few a second. */
    size_t second = key[0] != '\0';
    VALUE_FOR_EACH (child, map)
        if (child->key[0] == key[0] && child->key[second] == key[second] &&
            strcmp(child->key, key) == 0)
            return child;
    return NULL;
}

static Value *get_sized(const Value *map, const char *key, size_t length)
{
    if (!value_is(map, VALUE_MAP))
        return NULL;
    VALUE_FOR_EACH (child, map)
        if (child->key[0] == key[0] && strncmp(child->key, key, length) == 0 && !child->key[length])
            return child;
    return NULL;
}

Value *value_at(const Value *root, const char *path)
{
    for (const char *dot; root && (dot = strchr(path, '.')); path = dot + 1)
        root = get_sized(root, path, (size_t)(dot - path));
    return value_get(root, path);
}

const char *value_text(const Value *value)
{
    return value && value->type != VALUE_NULL ? value->text : NULL;
}

static bool parse_digits(const char *text, int64_t *number)
{
    bool negative = *text == '-';
    text += negative || *text == '+';
    int64_t sum = 0; /* counted downwards, so that INT64_MIN fits */
    do {
        if (!g_ascii_isdigit(*text) || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_sub_overflow(sum, *text - '0', &sum))
            return false;
    } while (*++text);
    if (!negative && sum == INT64_MIN)
        return false;
    *number = negative ? sum : -sum;
    return true;
}

static bool parse_whole_float(const char *text, int64_t *number)
{
    if (text[strspn(text, "0123456789+-.eE")])
        return false;
    char *end;
    double real = g_ascii_strtod(text, &end);
    if (*end || end == text || real != trunc(real) || fabs(real) >= 0x1p63)
        return false;
    *number = (int64_t)real;
    return true;
}

bool value_integer(const Value *value, int64_t *number)
{
    if (!value_is(value, VALUE_NUMBER) && !(value_is(value, VALUE_STRING) && value->flexible))
        return false;
    return parse_digits(value->text, number) || parse_whole_float(value->text, number);
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(a, b);
}

bool value_contains(const Value *list, const Value *item)
{
    VALUE_FOR_EACH (each, list)
        if (value_equal(each, item))
            return true;
    return false;
}

GTree *value_index(const Value *map)
{
    GTree *index = g_tree_new(compare_keys);
    VALUE_FOR_EACH (child, map)
        g_tree_insert(index, (char *)child->key, child);
    return index;
}

static bool numbers_equal(const Value *a, const Value *b)
{
    int64_t x, y;
    if (value_integer(a, &x) && value_integer(b, &y))
        return x == y;
    return g_ascii_strtod(a->text, NULL) == g_ascii_strtod(b->text, NULL);
}

static bool children_equal(const Value *a, const Value *b)
{
    g_autoptr(GTree) index = NULL; /* made only when the keys come in different orders */
    for (const Value *x = a->first, *y = b->first; x; x = x->next, y = y->next) {
        const Value *partner = y;
        if (a->type == VALUE_MAP && strcmp(x->key, y->key) != 0) {
            index = index ? index : value_index(b);
            partner = g_tree_lookup(index, x->key);
        }
        if (!value_equal(x, partner))
            return false;
    }
    return true;
}

bool value_equal(const Value *a, const Value *b)
{
    if (!a || !b)
        return a == b;
    if (a->type != b->type)
        return false;
    switch (a->type) {
    case VALUE_NULL:
        return true;
    case VALUE_NUMBER:
        return numbers_equal(a, b);
    case VALUE_LIST:
    case VALUE_MAP:
        return a->length == b->length && children_equal(a, b);
    default:
        return strcmp(a->text, b->text) == 0;
    }
}

Value *value_new(Arena *arena, ValueType type)
{
    Value *value = ARENA_NEW(arena, Value, 1);
    value->type = type;
    return value;
}

static Value *new_scalar(Arena *arena, ValueType type, const char *text)
{
    Value *value = value_new(arena, type);
    value->length = (uint32_t)strlen(text);
    value->text = arena_text(arena, text, value->length);
    return value;
}

Value *value_new_string(Arena *arena, const char *text)
{
    return new_scalar(arena, VALUE_STRING, text);
}

Value *value_new_integer(Arena *arena, int64_t number)
{
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, number);
    return new_scalar(arena, VALUE_NUMBER, text);
}

Value *value_new_bool(Arena *arena, bool truth)
{
    return new_scalar(arena, VALUE_BOOL, truth ? "true" : "false");
}

Value *value_copy(Arena *arena, const Value *value)
{
    if (!value)
        return NULL;
    Value *copy = value_new(arena, value->type);
    copy->line = value->line;
    copy->column = value->column;
    copy->flexible = value->flexible;
    if (value->text) {
        copy->length = (uint32_t)strlen(value->text);
        copy->text = arena_text(arena, value->text, copy->length);
    }
    bool keyed = value->type == VALUE_MAP;
    VALUE_FOR_EACH (child, value) {
        const char *key = keyed ? arena_text(arena, child->key, strlen(child->key)) : NULL;
        value_add(copy, key, value_copy(arena, child));
    }
    return copy;
}

Value *value_append(Value *list, Value *child)
{
    return value_add(list, NULL, child);
}

Value *value_set(Value *map, const char *key, Value *child)
{
    Value **link = &map->first;
    while (*link && strcmp((*link)->key, key) != 0)
        link = &(*link)->next;
    if (!*link)
        return value_add(map, key, child);
    if (map->last == *link)
        map->last = child;
    child->key = key;
    child->parent = map;
    child->next = (*link)->next;
    return *link = child;
}

Value *value_ensure_map(Arena *arena, Value *map, const char *key)
{
    Value *child = value_get(map, key);
    return value_is(child, VALUE_MAP) ? child : value_set(map, key, value_new(arena, VALUE_MAP));
}

/* The child keeps its `next`, so that a loop may remove the child that it stands on. */
void value_remove(Value *child)
{
    if (!child || !child->parent)
        return;
    Value *parent = g_steal_pointer(&child->parent), *before = NULL;
    for (Value *sibling = parent->first; sibling != child; sibling = sibling->next)
        before = sibling;
    *(before ? &before->next : &parent->first) = child->next;
    if (parent->last == child)
        parent->last = before;
    parent->length--;
}

Value *value_take_children(Value *container)
{
    container->last = NULL;
    container->length = 0;
    return g_steal_pointer(&container->first);
}
