#include "manifest/workload_kind_hint.h"

#include "document/words.h"
#include "manifest/fields/kind.h"
#include "model/kubernetes.h"
#include "model/workload_kind.h"

#include <string.h>

#define COUNT_KEYS "replicas replicaCount instances numNodes parallelism count size"
#define NAME_KEYS "name groupName role"
#define NAMELESS_KEYS "spec template podTemplate podTemplateSpec jobTemplate"

enum { LONGEST_NAME = 40 }; /* it leaves room for two numbers */

typedef struct {
    Pool *pool;
    const Value *document;
    GString *rules;
    GHashTable *names; /* Sym */
    unsigned count;
} Hint;

static bool is_template(const Value *value)
{
    return value_is(value_at(value, "spec.containers"), VALUE_LIST);
}

/* A path can name it, and YAML needs no quotes around it. */
static bool is_plain(const char *key)
{
    return g_ascii_isalpha(*key) && !key[strspn(key, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_")];
}

/* Those that a path leads to, as no list is on the way. */
static void find_templates(const Value *map, GPtrArray *found)
{
    VALUE_FOR_EACH (child, value_is(map, VALUE_MAP) ? map : NULL)
        if (is_plain(child->key) && is_template(child))
            g_ptr_array_add(found, child);
        else if (is_plain(child->key))
            find_templates(child, found);
}

static size_t count_templates(const Value *value)
{
    size_t count = is_template(value);
    VALUE_FOR_EACH (child, count ? NULL : value)
        count += count_templates(child);
    return count;
}

static Sym path_of(Pool *pool, const Value *value, const Value *root)
{
    if (value->parent == root)
        return pool_sym(pool, value->key);
    return pool_sym_printf(pool, "%s.%s", path_of(pool, value->parent, root), value->key);
}

/* The nearest number that can be meant for this template alone. */
static const Value *find_count(const Value *template, const Value *root)
{
    for (const Value *map = template; map != root->parent && count_templates(map) == 1;
         map = map->parent) {
        const Value *best = NULL;
        VALUE_FOR_EACH (field, map) {
            int64_t number;
            int rank = word_position(field->key, COUNT_KEYS);
            if (rank >= 0 && value_integer(field, &number) && number >= 0 &&
                (!best || rank < word_position(best->key, COUNT_KEYS)))
                best = field;
        }
        if (best)
            return best;
    }
    return NULL;
}

/* After the nearest key that says something. */
static Sym new_name(Hint *hint, const Value *value)
{
    while (value && (!value->key || word_position(value->key, NAMELESS_KEYS) >= 0))
        value = value->parent;
    g_autofree char *word = g_ascii_strdown(value ? value->key : "main", -1);
    const char *stem =
        strlen(word) > LONGEST_NAME || name_fault(NAME_DNS_LABEL, word) ? "set" : word;
    Sym name = pool_sym(hint->pool, stem);
    for (unsigned number = 2; !g_hash_table_add(hint->names, (void *)name); number++)
        name = pool_sym_printf(hint->pool, "%s%u", stem, number);
    return name;
}

static void append_field(GString *out, const char *key, const char *value)
{
    if (!value)
        return;
    g_autofree char *lower = g_ascii_strdown(value, -1);
    const char *quote = word_position(lower, "y n yes no on off true false null") >= 0 ? "\"" : "";
    g_string_append_printf(out, "%s%s: %s%s%s", g_str_has_suffix(out->str, "{") ? "" : ", ", key,
                           quote, value, quote);
}

/* `naming` has the rule's other fields. */
static void add_rule(Hint *hint, const Value *template, const Value *root, PodSetRule naming)
{
    if (hint->count++ >= MOST_POD_SETS)
        return;
    const Value *count = find_count(template, root);
    g_string_append(hint->rules, hint->rules->len ? ", {" : "{");
    append_field(hint->rules, "name", naming.name);
    append_field(hint->rules, "each", naming.each);
    append_field(hint->rules, "nameFrom", naming.name_from);
    append_field(hint->rules, "template", path_of(hint->pool, template, root));
    append_field(hint->rules, "count", count ? path_of(hint->pool, count, root) : NULL);
    g_string_append_c(hint->rules, '}');
}

static bool names_all(const Value *items, const char *key)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VALUE_FOR_EACH (item, items) {
        const Value *name = value_get(item, key);
        if (!value_is(name, VALUE_STRING))
            return false;
        char *lower = g_ascii_strdown(name->text, -1);
        if (!g_hash_table_add(seen, lower) || name_fault(NAME_DNS_LABEL, lower))
            return false;
    }
    return true;
}

static const char *find_name_key(const Value *list)
{
    VALUE_FOR_EACH (field, list->first)
        if (word_position(field->key, NAME_KEYS) >= 0 && names_all(list, field->key))
            return field->key;
    return NULL;
}

static bool all_have_template(const Value *items, const char *path)
{
    VALUE_FOR_EACH (item, items)
        if (!is_template(value_at(item, path)))
            return false;
    return true;
}

/* False if the items have no template in common. A map's keys name one set each, so it gets one
 * rule. */
static bool add_each(Hint *hint, const Value *items)
{
    g_autoptr(GPtrArray) templates = g_ptr_array_new();
    find_templates(items->first, templates);
    bool is_list = items->type == VALUE_LIST, has_any = false;
    for (guint i = 0; i < templates->len && (is_list || templates->len == 1); i++) {
        const Value *template = templates->pdata[i];
        if (!all_have_template(items, path_of(hint->pool, template, items->first)))
            continue;
        PodSetRule naming = {.each = path_of(hint->pool, items, hint->document),
                             .name_from = is_list && !has_any ? find_name_key(items) : NULL};
        if (is_list && !naming.name_from)
            naming.name = new_name(hint, template);
        add_rule(hint, template, items->first, naming);
        has_any = true;
    }
    return has_any;
}

/* Other objects of the kind may have other keys in a map such as `replicaSpecs`. */
static bool is_collection(const Value *value)
{
    return value->type == VALUE_LIST ||
           (value->type == VALUE_MAP && g_str_has_suffix(value->key, "s"));
}

static void add_rules(Hint *hint, const Value *value)
{
    if (is_template(value)) {
        add_rule(hint, value, hint->document, (PodSetRule){.name = new_name(hint, value)});
    } else if (!is_collection(value) || !add_each(hint, value)) {
        VALUE_FOR_EACH (child, value->type == VALUE_MAP ? value : NULL)
            if (is_plain(child->key))
                add_rules(hint, child);
    }
}

char *workload_kind_hint(Pool *pool, const Value *document, const char *group,
                         const char *kind_name, bool *is_complete)
{
    g_autoptr(GString) rules = g_string_new(NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    Hint hint = {pool, document, rules, names, 0};
    const Value *spec = value_get(document, "spec");
    if (spec)
        add_rules(&hint, spec);
    *is_complete = hint.count > 0;
    return g_strdup_printf(
        "{apiVersion: berth.sim/v1, kind: WorkloadKind, metadata: {name: %.100s}, "
        "spec: {group: %.253s, kind: %.100s,%s podSets: [%s]}}",
        kind_guess_plural(pool, kind_name), group, kind_name,
        g_str_has_suffix(kind_name, "Job") ? " gang: true," : "",
        *is_complete ? rules->str : "{name: main, template: spec.template, count: spec.replicas}");
}
