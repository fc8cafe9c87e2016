/* three_way.c - follows CreateThreeWayMergePatch, but deletes and merges in place of making a
 * patch. */
#include "document/three_way.h"

#include "document/doc.h"
#include "document/patch.h"
#include "document/reader.h"
#include "document/strategic.h"
#include "util/json_writer.h"

static const char *merge_key(const Value *list, bool strategic)
{
    return strategic && value_is(list, VALUE_LIST) ? strategic_merge_key(list) : NULL;
}

/* Go's `retainKeys` marks the maps that are one of several forms, which must not be mixed. */
static bool is_union(const Value *map)
{
    const char *owner = map->parent ? map->parent->key : NULL;
    if (!owner)
        return false;
    return map->key ? g_str_equal(map->key, "strategy") && g_str_equal(owner, "spec")
                    : g_str_equal(owner, "volumes") || g_str_equal(owner, "resourceClaims");
}

static bool changes(const Value *wanted, const Value *live)
{
    if (wanted->type != VALUE_MAP)
        return !value_equal(wanted, live);
    VALUE_FOR_EACH (field, wanted)
        if (changes(field, value_get(live, field->key)))
            return true;
    return !live;
}

/* Takes out of a map or a merged list what the manifest no longer has. `last` may be NULL. */
static void prune(Value *live, const Value *last, const Value *wanted, bool strategic)
{
    const char *key = merge_key(live, strategic);
    if (live->type != wanted->type || (live->type != VALUE_MAP && !key))
        return;
    if (!value_is(last, live->type))
        last = NULL;
    g_autoptr(GTree) had = !last ? NULL : key ? strategic_index(last, key) : value_index(last);
    g_autoptr(GTree) has = key ? strategic_index(wanted, key) : value_index(wanted);
    bool keeps_only_named = strategic && !key && is_union(live) && changes(wanted, live);
    for (Value *part = value_take_children(live), *next; part; part = next) {
        next = part->next;
        const char *name = key ? strategic_identity(part, key) : part->key;
        const Value *before = had ? g_tree_lookup(had, name) : NULL;
        const Value *after = g_tree_lookup(has, name);
        if (!after && (before || keeps_only_named))
            continue;
        value_add(live, part->key, part);
        if (after)
            prune(part, before, after, strategic);
    }
}

bool three_way_apply(Arena *arena, Value *live, const Value *manifest, bool strategic,
                     GError **error)
{
    const char *text =
        value_text(value_get(value_at(live, "metadata.annotations"), LAST_APPLIED_ANNOTATION));
    Doc wanted = {arena, value_copy(arena, manifest)};
    Value *annotations = doc_in(wanted, "metadata.annotations").map;
    value_remove(value_get(annotations, LAST_APPLIED_ANNOTATION));
    g_autofree char *json = value_to_json(wanted.map);
    value_set(annotations, LAST_APPLIED_ANNOTATION, value_new_string(arena, json));
    prune(live, text ? read_json(arena, text) : NULL, wanted.map, strategic);
    return strategic ? patch_strategic(arena, live, wanted.map, error) != NULL
                     : patch_merge(arena, live, wanted.map) != NULL;
}
