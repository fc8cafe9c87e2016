#include "document/patch.h"

#include "document/limits.h"
#include "util/error.h"

#include <string.h>

static const char *copy_key(Arena *arena, const char *key)
{
    return arena_text(arena, key, strlen(key));
}

Value *patch_merge(Arena *arena, Value *target, const Value *patch)
{
    if (!patch)
        return target;
    if (patch->type != VALUE_MAP)
        return value_copy(arena, patch);
    if (!value_is(target, VALUE_MAP)) {
        target = value_new(arena, VALUE_MAP);
        target->line = patch->line;
        target->column = patch->column;
    }
    g_autoptr(GTree) changes = value_index(patch);
    for (Value *child = value_take_children(target), *next; child; child = next) {
        next = child->next;
        const char *key = child->key;
        const Value *change = g_tree_lookup(changes, key);
        g_tree_remove(changes, key);
        if (!value_is(change, VALUE_NULL))
            value_add(target, key, patch_merge(arena, child, change));
    }
    VALUE_FOR_EACH (change, patch)
        if (change->type != VALUE_NULL && g_tree_lookup(changes, change->key))
            value_add(target, copy_key(arena, change->key), patch_merge(arena, NULL, change));
    return target;
}

/* Where a JSON pointer leads. */
typedef struct {
    Value *container;
    Value *value;  /* NULL if there is nothing yet */
    Value *before; /* in a list, the item before it */
    const char *key;
    size_t depth;
} Slot;

typedef struct {
    Arena *arena;
    Value *holder; /* a map with the document under "", so that the root has a slot too */
    size_t bytes_added;
    GError **error;
} Patching;

static const char *scan_token(Arena *arena, const char **pointer)
{
    size_t length = strcspn(++*pointer, "/");
    char *token = arena_alloc(arena, length + 1), *out = token;
    for (const char *end = *pointer + length; *pointer < end; ++*pointer) {
        const char *at = *pointer;
        bool escaped = at[0] == '~' && (at[1] == '0' || at[1] == '1');
        *out++ = escaped ? "~/"[at[1] - '0'] : at[0];
        *pointer += escaped;
    }
    return token;
}

static bool find_item(Slot *slot)
{
    guint64 index = slot->container->length;
    bool padded = slot->key[0] == '0' && slot->key[1];
    if (padded || (strcmp(slot->key, "-") != 0 &&
                   !g_ascii_string_to_unsigned(slot->key, 10, 0, index, &index, NULL)))
        return false;
    for (slot->value = slot->container->first; index; index--) {
        slot->before = slot->value;
        slot->value = slot->value->next;
    }
    return true;
}

static bool find_slot(Patching *patching, const char *pointer, bool must_exist, Slot *slot)
{
    *slot = (Slot){.container = patching->holder, .value = patching->holder->first, .key = ""};
    if (!pointer || (*pointer && *pointer != '/'))
        return refuse(patching->error, ERROR_MALFORMED, "a path is required, and starts with /");
    bool found = true;
    for (const char *rest = pointer; found && *rest;) {
        const char *key = scan_token(patching->arena, &rest);
        *slot = (Slot){slot->value, value_get(slot->value, key), NULL, key, slot->depth + 1};
        found = value_is(slot->container, VALUE_MAP) ||
                (value_is(slot->container, VALUE_LIST) && find_item(slot));
    }
    if (found && (slot->value || !must_exist))
        return true;
    return refuse(patching->error, ERROR_INVALID, "path %s does not exist", pointer);
}

/* Copies of copies could otherwise grow a document without bound. */
static bool within_limits(Patching *patching, const Value *value, size_t depth)
{
    patching->bytes_added += 4 + (value->text ? value->length : 0);
    patching->bytes_added += value->key ? strlen(value->key) : 0;
    if (depth > NESTING_LIMIT)
        return refuse(patching->error, ERROR_INVALID, NESTING_LIMIT_MESSAGE);
    if (patching->bytes_added > OBJECT_SIZE_LIMIT)
        return refuse(patching->error, ERROR_INVALID, OBJECT_SIZE_LIMIT_MESSAGE);
    VALUE_FOR_EACH (child, value)
        if (!within_limits(patching, child, depth + 1))
            return false;
    return true;
}

static bool put(Patching *patching, const Slot *slot, const Value *source, bool replace)
{
    if (!within_limits(patching, source, slot->depth))
        return false;
    Value *value = value_copy(patching->arena, source), *list = slot->container;
    if (list->type == VALUE_MAP) {
        value_set(slot->container, slot->key, value);
        return true;
    }
    if (replace)
        value_remove(slot->value);
    Value **link = slot->before ? &slot->before->next : &list->first;
    value->parent = list;
    value->next = *link;
    *link = value;
    if (!value->next)
        list->last = value;
    list->length++;
    return true;
}

static bool transfer(Patching *patching, const char *from, const char *path, bool move)
{
    Slot source, slot;
    if (!find_slot(patching, from, true, &source))
        return false;
    if (move)
        value_remove(source.value);
    return find_slot(patching, path, false, &slot) && put(patching, &slot, source.value, false);
}

static bool apply_operation(Patching *patching, const Value *operation)
{
    const char *name = value_text(value_get(operation, "op"));
    const char *path = value_text(value_get(operation, "path"));
    const Value *value = value_get(operation, "value");
    bool move = !g_strcmp0(name, "move"), remove = !g_strcmp0(name, "remove");
    bool add = !g_strcmp0(name, "add"), test = !g_strcmp0(name, "test");
    if (move || !g_strcmp0(name, "copy"))
        return transfer(patching, value_text(value_get(operation, "from")), path, move);
    if (!remove && !add && !test && g_strcmp0(name, "replace") != 0)
        return refuse(patching->error, ERROR_MALFORMED,
                      "op must be add, remove, replace, move, copy or test");
    if (!remove && !value)
        return refuse(patching->error, ERROR_MALFORMED, "%s needs a value", name);
    Slot slot;
    if (!find_slot(patching, path, !add, &slot))
        return false;
    if (test)
        return value_equal(slot.value, value) ||
               refuse(patching->error, ERROR_INVALID, "the test of %s failed", path);
    if (!remove)
        return put(patching, &slot, value, !add);
    value_remove(slot.value);
    return *path || refuse(patching->error, ERROR_INVALID, "the whole document cannot be removed");
}

Value *patch_json(Arena *arena, Value *target, const Value *operations, GError **error)
{
    enum { MOST_OPERATIONS = 10000 }; /* as in the API server */
    if (!value_is(operations, VALUE_LIST) || operations->length > MOST_OPERATIONS) {
        refuse(error, ERROR_MALFORMED, "a JSON patch is a list, with a limit of %d operations",
               MOST_OPERATIONS);
        return NULL;
    }
    Patching patching = {arena, value_new(arena, VALUE_MAP), 0, error};
    value_add(patching.holder, "", target->parent ? value_copy(arena, target) : target);
    VALUE_FOR_EACH (operation, operations)
        if (!apply_operation(&patching, operation))
            return NULL;
    Value *result = patching.holder->first;
    result->parent = NULL;
    result->key = NULL;
    return result;
}
