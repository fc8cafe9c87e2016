/* config_map.c - scheduler settings inside a ConfigMap. Whatever else one holds is not read. */
#include "document/reader.h"
#include "manifest/fields/fields.h"
#include "manifest/fields/kind.h"

#include <string.h>

#define SCHEDULER_GROUP "kubescheduler.config.k8s.io/"
#define POLICY_FIELD "\\b(predicates|priorities|extenders)\"?\\s*+:"

static KindDecoder *decoder_for(const Value *document)
{
    const char *kind = value_text(value_get(document, "kind"));
    const char *version = value_text(value_get(document, "apiVersion"));
    if (!g_strcmp0(kind, "KubeSchedulerConfiguration"))
        return decode_scheduler_config;
    if (!g_strcmp0(kind, "Policy") &&
        (!version || !strcmp(version, "v1") || g_str_has_prefix(version, SCHEDULER_GROUP)))
        return decode_scheduler_policy;
    return NULL;
}

static bool text_matches(const Value *entry, const char *pattern)
{
    return g_regex_match_simple(pattern, entry->text, 0, 0);
}

/* Text that does not parse is an error only if it was plainly meant as scheduler settings; a script
 * that writes some, or a template of another kind, is not. */
static bool is_meant_as_settings(const Value *entry)
{
    if (!text_matches(entry, "\\A(\\s|#.*|---)*+(\\{(?!\\{)|apiVersion:|kind:)"))
        return false;
    if (text_matches(entry, "kind\"?\\s*+:\\s*+[\"']?KubeSchedulerConfiguration\\b"))
        return true;
    return text_matches(entry, "kind\"?\\s*+:\\s*+[\"']?Policy\\b") &&
           (!strcmp(entry->key, "policy.cfg") || text_matches(entry, POLICY_FIELD));
}

/* The key that kube-scheduler read its Policy from, in a ConfigMap that is plainly its own. */
static bool must_hold_policy(const Value *entry, const Object *object)
{
    return !strcmp(entry->key, "policy.cfg") && text_matches(entry, "\\S") &&
           (strstr(object->name, "sched") || text_matches(entry, POLICY_FIELD));
}

static void move_to(Value *value, const Value *place)
{
    value->line = place->line;
    value->column = place->column;
    VALUE_FOR_EACH (child, value)
        move_to(child, place);
}

static void check_version(Decoder *decoder, Value *document)
{
    field_choice(decoder, document, "apiVersion",
                 SCHEDULER_GROUP "v1 " SCHEDULER_GROUP "v1beta3 " SCHEDULER_GROUP "v1beta2", 0);
}

/* Kueue and the descheduler keep their settings in a ConfigMap too. */
static void warn_of_other_settings(Decoder *decoder, const Value *entry, const Value *document)
{
    const KindInfo *info = kind_find_unread(value_text(value_get(document, "apiVersion")),
                                            value_text(value_get(document, "kind")));
    if (info && word_position(info->name, "Configuration DeschedulerPolicy") >= 0)
        field_warn(decoder, info->not_simulated, entry, NULL, "%s", info->not_simulated);
}

static const SchedulerConfig *read_entry(Decoder *decoder, Value *entry, Object *object)
{
    if (!value_is(entry, VALUE_STRING))
        return NULL;
    bool is_required = object->name && must_hold_policy(entry, object);
    if (!is_required && !strstr(entry->text, "KubeSchedulerConfiguration") &&
        !strstr(entry->text, "Policy") && !strstr(entry->text, "config.kueue.x-k8s.io"))
        return NULL;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Problems) problems = problems_new(PROBLEMS_NORMAL);
    Value *document = read_value(arena, entry->key, entry->text, entry->length, problems);
    if (!document && (is_required || is_meant_as_settings(entry))) {
        g_autofree char *errors = problems_take_errors(problems);
        field_error(decoder, entry, NULL, "%s", errors ? g_strchomp(errors) : "cannot be read");
    }
    KindDecoder *decode = value_is(document, VALUE_MAP) ? decoder_for(document) : NULL;
    if (document && !decode && is_required)
        field_error(decoder, entry, NULL, "must be a scheduler Policy, with kind: Policy");
    if (!decode) {
        warn_of_other_settings(decoder, entry, document);
        return NULL;
    }
    field_any(entry, NULL);
    g_autofree char *warnings = problems_take_warnings(problems);
    if (warnings)
        field_warn(decoder, NULL, entry, NULL, "%s", g_strchomp(warnings));

    /* The document stands in for the text, so that its problems get the entry's place and path. */
    move_to(document, entry);
    document->parent = entry->parent;
    document->key = entry->key;
    if (decode == decode_scheduler_config)
        check_version(decoder, document);
    return decode(decoder, document, object);
}

const void *decode_config_map(Decoder *decoder, Value *document, Object *object)
{
    const SchedulerConfig *config = NULL;
    Value *data = field_map(decoder, document, "data");
    VALUE_FOR_EACH (entry, data) {
        const SchedulerConfig *found = read_entry(decoder, entry, object);
        if (found && config)
            field_warn(decoder, NULL, entry, NULL,
                       "several keys hold scheduler settings; the last one is used");
        if (found)
            config = found;
    }
    return config;
}
