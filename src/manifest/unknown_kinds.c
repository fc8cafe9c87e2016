#include "manifest/unknown_kinds.h"

#include "manifest/fields/decoder_state.h"
#include "manifest/fields/fields.h"
#include "manifest/lint/warnings.h"
#include "manifest/workload_kind_hint.h"
#include "util/text.h"

#include <string.h>

void unknown_version_report(Decoder *decoder, Value *document, const KindInfo *info)
{
    g_autofree char *why = g_strdup_printf("no matches for kind \"%s\" in this version; use %s",
                                           info->name, kind_api_version(decoder->pool, info));
    field_invalid(decoder, document, "apiVersion", why);
}

/* An operator's group has many kinds that berth does not know, and others use their names. */
static bool is_of_operator(const KindInfo *info)
{
    return info->kind == KIND_WORKLOAD || info->kind == KIND_TRAINING_RUNTIME;
}

static bool berth_reads_group(const char *group)
{
    FOR_EACH (info, kinds_all())
        if (info->decode && !is_of_operator(info) && strcmp(info->group, group) == 0)
            return true;
    return false;
}

/* Only Kubernetes itself has groups without a dot. */
static bool mistakes_group(Pool *pool, const char *group, const KindInfo *namesake)
{
    return !strchr(group, '.') || berth_reads_group(group) ||
           nearest_word(pool, group, namesake->group);
}

/* Nobody else has berth's name in a group. */
static bool is_meant_for_berth(const char *group, const KindInfo *info)
{
    return g_str_equal(info->group, BERTH_GROUP) && strstr(group, "berth");
}

static const KindInfo *nearest_kind(const char *name)
{
    Guess guess = {.word = name};
    FOR_EACH (info, kinds_all())
        guess_offer(&guess, info->name);
    FOR_EACH (info, kinds_all())
        if (info->name == guess.best)
            return info;
    return NULL;
}

/* Other tools have kinds with such names, so the group too must point to the one that is meant. */
static bool is_near_miss(Pool *pool, const char *group, const char *name, const KindInfo *meant)
{
    if (is_of_operator(meant))
        return g_str_equal(group, meant->group) && g_ascii_strcasecmp(name, meant->name) == 0;
    return meant->decode &&
           (berth_reads_group(group) || g_str_equal(group, "extensions") ||
            is_meant_for_berth(group, meant) || nearest_word(pool, group, meant->group));
}

static void refuse_kind(Decoder *decoder, Value *document, const KindInfo *meant)
{
    g_autoptr(GString) why = g_string_new("there is no such kind; ");
    if (meant)
        g_string_append_printf(why, "did you mean \"%s\"?", meant->name);
    else
        g_string_append(why, BERTH_GROUP " has");
    FOR_EACH (info, kinds_all())
        if (!meant && g_str_equal(info->group, BERTH_GROUP))
            g_string_append_printf(why, "%s %s", g_str_has_suffix(why->str, " has") ? "" : ",",
                                   info->name);
    field_invalid(decoder, document, "kind", why->str);
}

/* True if the kind is a slip, which has been reported. */
static bool refuse_slip(Decoder *decoder, Value *document, const char *group, const char *name)
{
    const KindInfo *namesake = kind_find_in_any_group(name);
    const KindInfo *meant = namesake ? NULL : nearest_kind(name);
    if (namesake && namesake->decode != decode_scheduler_policy &&
        (mistakes_group(decoder->pool, group, namesake) || is_meant_for_berth(group, namesake)))
        unknown_version_report(decoder, document, namesake);
    else if (meant && is_near_miss(decoder->pool, group, name, meant))
        refuse_kind(decoder, document, meant);
    else if (g_str_equal(group, BERTH_GROUP))
        refuse_kind(decoder, document, NULL);
    else
        return false;
    return true;
}

static void warn_unknown(Decoder *decoder, Value *document, Sym name)
{
    const KindInfo *guess = nearest_kind(name);
    if (guess && !g_str_equal(guess->name, name))
        field_warn(decoder, name, document, "kind", "unknown kind, skipped; did you mean \"%s\"?",
                   guess->name);
    else
        field_warn(decoder, name, document, "kind", "unknown kind in this API group, skipped");
}

/* A bare `count` is too common to go by, except in a list such as `nodeSets`. */
static bool is_pod_field(const Value *field)
{
    if (field->type != VALUE_NUMBER)
        return (field->type == VALUE_LIST && strcmp(field->key, "containers") == 0) ||
               (field->type == VALUE_STRING && strcmp(field->key, "image") == 0);
    const char *list = field->parent->parent->key;
    return word_position(field->key, "replicas replicaCount instances numNodes") >= 0 ||
           (strcmp(field->key, "count") == 0 && list && g_str_has_prefix(list, "node"));
}

static bool describes_pods(const Value *value)
{
    VALUE_FOR_EACH (child, value)
        if ((child->key && is_pod_field(child)) || describes_pods(child))
            return true;
    return false;
}

/* Policies and definitions describe containers too. */
static bool may_have_workloads(const char *group)
{
    return strchr(group, '.') && !g_str_has_suffix(group, "kyverno.io") &&
           !g_str_has_suffix(group, "gatekeeper.sh") &&
           word_position(group, "apiextensions.k8s.io admissionregistration.k8s.io") < 0;
}

static bool makes_pods(const Value *document)
{
    const Value *spec = value_get(document, "spec");
    return value_get(spec, "replicas") || describes_pods(spec) ||
           value_get(value_at(document, "metadata.labels"), SYM_QUEUE_NAME);
}

static void warn_of_workload(Decoder *decoder, Value *document, const char *group, Sym name)
{
    g_autofree char *cause = g_strconcat(name, ".", group, NULL);
    if (problems_has_warned(decoder->problems, cause))
        return;
    bool is_complete;
    g_autofree char *hint = workload_kind_hint(decoder->pool, document, group, name, &is_complete);
    field_warn(
        decoder, cause, document, NULL,
        "a custom workload kind is not simulated: no pods are made for %s until %s: %s", name,
        is_complete
            ? "the input has a WorkloadKind, such as this one"
            : "it is given a pod template, and the input has a WorkloadKind such as this one",
        hint);
}

void unknown_kind_report(Decoder *decoder, Value *document, const Object *object)
{
    const char *version = object->api_version, *slash = strchr(version, '/');
    g_autofree char *group = g_strndup(version, slash ? (size_t)(slash - version) : 0);
    const KindInfo *info = kind_find_unread(version, object->kind_name);
    const char *warning = info && info->not_simulated
                              ? info->not_simulated
                              : warning_for_document(group, object->kind_name, document);
    if (warning)
        field_warn(decoder, warning, document, NULL, "%s", warning);
    if (warning || info || decoder->restores)
        return;
    GHashTable *cleared = decoder->state->foreign_kinds;
    if (g_hash_table_lookup(cleared, object->kind_name) != version &&
        refuse_slip(decoder, document, group, object->kind_name))
        return;
    g_hash_table_insert(cleared, (void *)object->kind_name, (void *)version);
    if (berth_reads_group(group))
        warn_unknown(decoder, document, object->kind_name);
    else if (may_have_workloads(group) && makes_pods(document))
        warn_of_workload(decoder, document, group, object->kind_name);
}
