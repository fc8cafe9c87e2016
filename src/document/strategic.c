/* strategic.c - follows k8s.io/apimachinery/pkg/util/strategicpatch. Go's struct tags are replaced
 * by a table of field names. */
#include "document/strategic.h"

#include "document/words.h"
#include "util/error.h"

#include <string.h>

#define ORDER_PREFIX "$setElementOrder/"
#define DELETE_PREFIX "$deleteFromPrimitiveList/"

const char *strategic_merge_key(const Value *list)
{
    static const struct {
        const char *fields, *key;
    } keys[] = {
        {"containers initContainers ephemeralContainers env volumes imagePullSecrets "
         "schedulingGates resourceClaims secrets webhooks matchConditions",
         "name"},
        {"volumeMounts", "mountPath"},
        {"volumeDevices", "devicePath"},
        {"hostAliases", "ip"},
        {"topologySpreadConstraints", "topologyKey"},
        {"conditions", "type"},
        {"ownerReferences", "uid"},
        {"finalizers podCIDRs", ""},
    };
    if (!list->key)
        return NULL;
    const Value *owner = list->parent;
    if (g_str_equal(list->key, "ports") && g_strcmp0(owner->key, "spec") == 0)
        return "port";
    if (g_str_equal(list->key, "ports") && owner->parent && owner->parent->key &&
        word_position(owner->parent->key, "containers initContainers ephemeralContainers") >= 0)
        return "containerPort";
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (word_position(list->key, keys[i].fields) >= 0)
            return keys[i].key;
    return NULL;
}

typedef struct {
    Arena *arena;
    GError **error;
} Merging;

static int by_text(const void *a, const void *b)
{
    return strcmp(a, b);
}

const char *strategic_identity(const Value *item, const char *key)
{
    const char *text = value_text(*key ? value_get(item, key) : item);
    return text ? text : "";
}

GTree *strategic_index(const Value *list, const char *key)
{
    GTree *index = g_tree_new(by_text);
    VALUE_FOR_EACH (item, list)
        if (!g_tree_lookup(index, strategic_identity(item, key)))
            g_tree_insert(index, (char *)strategic_identity(item, key), item);
    return index;
}

/* Positions from 1; looking up what is absent gives 0. */
static GTree *index_positions(const Value *list, const char *key)
{
    GTree *index = g_tree_new(by_text);
    size_t position = 0;
    VALUE_FOR_EACH (item, list)
        if (++position && !g_tree_lookup(index, strategic_identity(item, key)))
            g_tree_insert(index, (char *)strategic_identity(item, key), GSIZE_TO_POINTER(position));
    return index;
}

typedef struct {
    GTree *positions;
    const char *key;
} Order;

static size_t position_in(const Order *order, const Value *item)
{
    return GPOINTER_TO_SIZE(g_tree_lookup(order->positions, strategic_identity(item, order->key)));
}

static int by_position(const void *left, const void *right, void *order)
{
    size_t a = position_in(order, *(Value *const *)left);
    size_t b = position_in(order, *(Value *const *)right);
    return (a > b) - (a < b);
}

/* Items that the patch names take its order. Each of the others stays before those that it stood
 * before. */
static void arrange(Value *list, const Value *wanted, const Order *before)
{
    g_autoptr(GTree) positions = index_positions(wanted, before->key);
    Order order = {positions, before->key};
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (Value *item = value_take_children(list); item; item = item->next)
        g_ptr_array_add(position_in(&order, item) ? named : others, item);
    g_ptr_array_sort_with_data(named, by_position, &order);
    for (guint n = 0, o = 0; n < named->len || o < others->len;) {
        bool takes_other =
            n == named->len || (o < others->len && position_in(before, others->pdata[o]) <
                                                       position_in(before, named->pdata[n]));
        value_append(list, takes_other ? others->pdata[o++] : named->pdata[n++]);
    }
}

static void remove_items(Value *list, GTree *unwanted, const char *key)
{
    for (Value *item = value_take_children(list), *next; item; item = next) {
        next = item->next;
        if (!g_tree_lookup(unwanted, strategic_identity(item, key)))
            value_append(list, item);
    }
}

static bool has_directive(const Value *map, const char *directive)
{
    return g_strcmp0(value_text(value_get(map, "$patch")), directive) == 0;
}

static bool merge_map(const Merging *merging, Value *target, const Value *patch);

static bool obey_list_directives(const Merging *merging, Value *list, const Value *patch,
                                 const char *key)
{
    g_autoptr(GTree) deleted = g_tree_new(by_text);
    VALUE_FOR_EACH (item, patch) {
        if (has_directive(item, "replace"))
            value_take_children(list);
        else if (*key && !value_text(value_get(item, key)))
            return refuse(merging->error, ERROR_MALFORMED,
                          "%s: an item does not contain declared merge key: %s", patch->key, key);
        else if (has_directive(item, "delete"))
            g_tree_insert(deleted, (char *)strategic_identity(item, key), item);
    }
    remove_items(list, deleted, key);
    return true;
}

static bool merge_items(const Merging *merging, Value *list, const Value *patch, const char *key)
{
    g_autoptr(GTree) index = strategic_index(list, key);
    VALUE_FOR_EACH (item, patch) {
        if (has_directive(item, "replace") || has_directive(item, "delete"))
            continue;
        Value *match = g_tree_lookup(index, strategic_identity(item, key));
        if (!match) {
            match = value_append(list, *key ? value_new(merging->arena, VALUE_MAP)
                                            : value_copy(merging->arena, item));
            g_tree_insert(index, (char *)strategic_identity(item, key), match);
        }
        if (*key && value_is(match, VALUE_MAP) && !merge_map(merging, match, item))
            return false;
    }
    return true;
}

/* Either of `patch` and `order` may be NULL. */
static bool merge_list(const Merging *merging, Value *list, const Value *patch, const Value *order)
{
    const char *key = strategic_merge_key(list);
    if (!key)
        return true;
    if (!obey_list_directives(merging, list, patch, key))
        return false;
    g_autoptr(GTree) positions = index_positions(list, key);
    if (!merge_items(merging, list, patch, key))
        return false;
    arrange(list, order ? order : patch, &(Order){positions, key});
    return true;
}

static Value *ensure(const Merging *merging, Value *target, const Value *like)
{
    Value *child = value_get(target, like->key);
    return value_is(child, like->type)
               ? child
               : value_set(target, like->key, value_new(merging->arena, like->type));
}

static bool merge_field(const Merging *merging, Value *target, const Value *field)
{
    if (field->type == VALUE_NULL) {
        value_remove(value_get(target, field->key));
    } else if (field->type == VALUE_MAP) {
        return merge_map(merging, ensure(merging, target, field), field);
    } else if (field->type == VALUE_LIST && strategic_merge_key(field)) {
        g_autofree char *order = g_strconcat(ORDER_PREFIX, field->key, NULL);
        return merge_list(merging, ensure(merging, target, field), field,
                          value_get(field->parent, order));
    } else {
        value_set(target, field->key, value_copy(merging->arena, field));
    }
    return true;
}

static bool obey_directive(const Merging *merging, Value *target, const Value *directive)
{
    const char *slash = strchr(directive->key, '/');
    Value *list = slash ? value_get(target, slash + 1) : NULL;
    if (directive->type != VALUE_LIST)
        return refuse(merging->error, ERROR_MALFORMED, "%s must be a list", directive->key);
    g_autoptr(GTree) named = strategic_index(directive, "");
    if (!slash) {
        VALUE_FOR_EACH (field, target)
            if (!g_tree_lookup(named, field->key))
                value_remove(field);
    } else if (value_is(list, VALUE_LIST) && g_str_has_prefix(directive->key, DELETE_PREFIX)) {
        remove_items(list, named, "");
    } else if (value_is(list, VALUE_LIST) && !value_get(directive->parent, slash + 1)) {
        return merge_list(merging, list, NULL, directive);
    }
    return true;
}

static bool is_list_directive(const char *key)
{
    return g_str_equal(key, "$retainKeys") || g_str_has_prefix(key, ORDER_PREFIX) ||
           g_str_has_prefix(key, DELETE_PREFIX);
}

static bool merge_map(const Merging *merging, Value *target, const Value *patch)
{
    if (value_get(patch, "$patch")) {
        if (!has_directive(patch, "replace") && !has_directive(patch, "delete"))
            return refuse(merging->error, ERROR_MALFORMED, "$patch must be replace or delete");
        value_take_children(target);
        if (has_directive(patch, "delete"))
            return true;
    }
    VALUE_FOR_EACH (field, patch)
        if (is_list_directive(field->key) && !obey_directive(merging, target, field))
            return false;
    VALUE_FOR_EACH (field, patch)
        if (!is_list_directive(field->key) && !g_str_equal(field->key, "$patch") &&
            !merge_field(merging, target, field))
            return false;
    return true;
}

Value *patch_strategic(Arena *arena, Value *target, const Value *patch, GError **error)
{
    return merge_map(&(Merging){arena, error}, target, patch) ? target : NULL;
}

Value *patch_between(Arena *arena, const Value *before, const Value *after)
{
    Value *patch = value_new(arena, VALUE_MAP);
    g_autoptr(GTree) left = value_index(before);
    VALUE_FOR_EACH (field, after) {
        if (field->type == VALUE_NULL)
            continue;
        const Value *old = g_tree_lookup(left, field->key);
        g_tree_remove(left, field->key);
        if (value_is(old, VALUE_MAP) && field->type == VALUE_MAP) {
            Value *inner = patch_between(arena, old, field);
            if (inner->first)
                value_add(patch, field->key, inner);
        } else if (!value_equal(old, field)) {
            value_add(patch, field->key, value_copy(arena, field));
        }
    }
    VALUE_FOR_EACH (field, before)
        if (field->type != VALUE_NULL && g_tree_lookup(left, field->key))
            value_add(patch, field->key, value_new(arena, VALUE_NULL));
    return patch;
}
