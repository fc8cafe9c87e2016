/* workload_kind.c - WorkloadKind, by which the input declares a kind of its own. */
#include "manifest/operators/declared.h"

#include <string.h>

static Sym read_path(Decoder *decoder, Value *map, const char *key)
{
    Sym path = field_sym(decoder, map, key);
    if (path && (path[0] == '.' || g_str_has_suffix(path, ".") || strstr(path, "..") ||
                 strpbrk(path, "[]{}*$ ")))
        field_invalid(decoder, map, key, "must be keys joined by dots, such as spec.template");
    return path;
}

/* A whole number is the count itself, with or without quotes. */
static Sym read_count(Decoder *decoder, Value *item)
{
    Value *count = value_get(item, "count");
    const char *text = value_text(count);
    if (!text || !*text || text[strspn(text, "+-.0123456789")] != '\0')
        return read_path(decoder, item, "count");
    count->flexible = true;
    return pool_sym_printf(decoder->pool, "%d",
                           (int)field_integer(decoder, item, "count", 0, INT32_MAX, 1));
}

static void read_rule(Decoder *decoder, Value *item, void *out)
{
    PodSetRule *rule = out;
    if (!field_item(decoder, item))
        return;
    size_t errors = fields_error_count(decoder);
    rule->name = field_name(decoder, item, "name", NAME_DNS_LABEL);
    rule->each = read_path(decoder, item, "each");
    rule->name_from = read_path(decoder, item, "nameFrom");
    rule->template = read_path(decoder, field_require(decoder, item, "template"), NULL);
    rule->count = read_count(decoder, item);
    if (rule->name && rule->name_from)
        field_error(decoder, item, "nameFrom", "Forbidden: may not be given together with `name`");
    if (!rule->name && !rule->name_from && !rule->each && fields_error_count(decoder) == errors)
        field_error(decoder, item, "name", "Required value: name, nameFrom or each is required");
    fields_known(decoder, item, "name each nameFrom template count");
}

static void check_rule_names(Decoder *decoder, Value *list, PodSetRules rules)
{
    const PodSetRule *rule = rules.at;
    VALUE_FOR_EACH (item, list) {
        for (const PodSetRule *earlier = rules.at; rule->name && earlier < rule; earlier++)
            if (earlier->name == rule->name && !earlier->each == !rule->each)
                field_error(decoder, item, "name", "Duplicate value: \"%s\"", rule->name);
        rule++;
    }
}

static PodSetRules read_rules(Decoder *decoder, Value *spec)
{
    Value *list = field_list(decoder, field_require(decoder, spec, "podSets"), NULL);
    if (list && (list->length == 0 || list->length > MOST_POD_SETS)) {
        field_invalid(decoder, list, NULL,
                      "must have from 1 to " G_STRINGIFY(MOST_POD_SETS) " items");
        return (PodSetRules){0};
    }
    PodSetRules rules = READ_LIST(decoder, list, PodSetRule, read_rule);
    check_rule_names(decoder, list, rules);
    return rules;
}

static Sym read_group(Decoder *decoder, Value *spec)
{
    Sym group = field_required_name(decoder, spec, "group", NAME_SUBDOMAIN);
    if (group && !name_fault(NAME_SUBDOMAIN, group) && !strchr(group, '.'))
        field_invalid(decoder, spec, "group", "should be a domain with at least one dot");
    return group;
}

static Sym read_kind_name(Decoder *decoder, Value *spec)
{
    Sym name = field_required_sym(decoder, spec, "kind");
    g_autofree char *lower = name ? g_ascii_strdown(name, -1) : NULL;
    if (name && name_fault(NAME_SERVICE, lower))
        field_invalid(decoder, spec, "kind",
                      "must be letters and digits that start with a letter, such as Render");
    return name;
}

const void *decode_workload_kind(Decoder *decoder, Value *document, G_GNUC_UNUSED Object *object)
{
    Value *spec = field_section(decoder, document, "spec");
    WorkloadKind kind = {0};
    kind.group = read_group(decoder, spec);
    kind.kind = read_kind_name(decoder, spec);
    kind.is_gang = field_bool(decoder, spec, "gang", false);
    kind.pod_sets = read_rules(decoder, spec);
    fields_known(decoder, spec, "group kind gang podSets");
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &kind);
}
