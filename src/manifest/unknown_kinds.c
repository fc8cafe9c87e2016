#include "manifest/unknown_kinds.h"

#include "manifest/fields/fields.h"
#include "manifest/lint/warnings.h"

#include <string.h>

void unknown_version_report(Decoder *decoder, Value *document, const KindInfo *info)
{
    g_autofree char *why = g_strdup_printf("no matches for kind \"%s\" in this version; use %s",
                                           info->name, kind_api_version(decoder->pool, info));
    field_invalid(decoder, document, "apiVersion", why);
}

static bool berth_reads_group(const char *group)
{
    FOR_EACH (info, kinds_all())
        if (info->decode && strcmp(info->group, group) == 0)
            return true;
    return false;
}

/* Only Kubernetes itself has groups without a dot. */
static bool mistakes_group(Pool *pool, const char *group, const KindInfo *namesake)
{
    return !strchr(group, '.') || berth_reads_group(group) ||
           nearest_word(pool, group, namesake->group);
}

static void warn_misspelt(Decoder *decoder, Value *document, const Object *object)
{
    g_autoptr(GString) names = g_string_new(NULL);
    FOR_EACH (info, kinds_all())
        g_string_append_printf(names, "%s%s", names->len ? " " : "", info->name);
    Sym guess = nearest_word(decoder->pool, object->kind_name, names->str);
    if (guess && guess != object->kind_name)
        field_warn(decoder, object->kind_name, document, "kind",
                   "unknown kind, skipped; did you mean \"%s\"?", guess);
    else
        field_warn(decoder, object->kind_name, document, "kind",
                   "unknown kind in this API group, skipped");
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

void unknown_kind_report(Decoder *decoder, Value *document, const Object *object)
{
    const char *version = object->api_version, *slash = strchr(version, '/');
    g_autofree char *group = g_strndup(version, slash ? (size_t)(slash - version) : 0);
    const KindInfo *info = kind_find_unread(version, object->kind_name);
    const KindInfo *namesake = kind_find_in_any_group(object->kind_name);
    const char *warning = info && info->not_simulated
                              ? info->not_simulated
                              : warning_for_document(group, object->kind_name, document);
    if (warning)
        field_warn(decoder, warning, document, NULL, "%s", warning);
    if (warning || info)
        return;
    if (namesake && namesake->decode != decode_scheduler_policy &&
        mistakes_group(decoder->pool, group, namesake))
        unknown_version_report(decoder, document, namesake);
    else if (namesake && strcmp(namesake->group, "berth.sim") == 0 && strstr(group, "berth"))
        field_warn(decoder, object->kind_name, document, "apiVersion",
                   "unknown API group, skipped; did you mean \"berth.sim/v1\"?");
    else if (berth_reads_group(group))
        warn_misspelt(decoder, document, object);
    else if (may_have_workloads(group) && makes_pods(document))
        field_warn(decoder, object->kind_name, document, NULL,
                   "a custom workload kind is not simulated: no pods are made for %s",
                   object->kind_name);
}
