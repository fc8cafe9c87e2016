#include "manifest/lint/other_kinds.h"

#include "manifest/fields/fields.h"
#include "manifest/kinds.h"
#include "manifest/lint/admission_hooks.h"

#include <string.h>

static const KindInfo *kind_called(const char *name)
{
    FOR_EACH (info, kinds_all())
        if (info->decode && strcmp(info->name, name) == 0)
            return info;
    return NULL;
}

void other_kind_refuse_version(Decoder *decoder, Value *document, const char *kind_name)
{
    const KindInfo *info = kind_called(kind_name);
    g_autofree char *why = g_strdup_printf(
        "no matches for kind \"%s\" in this version; use %s%s%.*s", kind_name, info->group,
        info->group[0] ? "/" : "", (int)strcspn(info->versions, " "), info->versions);
    field_invalid(decoder, document, "apiVersion", why);
}

static bool berth_reads_group(const char *group)
{
    FOR_EACH (info, kinds_all())
        if (info->decode && strcmp(info->group[0] ? info->group : "core", group) == 0)
            return true;
    return false;
}

/* Only Kubernetes itself has groups without a dot. */
static bool is_built_in(const char *group)
{
    return !strchr(group, '.') || g_str_has_suffix(group, ".k8s.io");
}

static char *group_of(const char *api_version)
{
    const char *slash = strchr(api_version, '/');
    return slash ? g_strndup(api_version, (size_t)(slash - api_version)) : g_strdup("core");
}

void other_kind_check_reference(Decoder *decoder, const Value *map, ApiKind api)
{
    const KindInfo *info = api.api_version && api.kind_name ? kind_called(api.kind_name) : NULL;
    if (!info || info->kind == KIND_SCHEDULER_CONFIG || !is_built_in(info->group))
        return;
    g_autofree char *group = group_of(api.api_version);
    g_autofree char *served =
        g_strconcat(info->group, info->group[0] ? "/" : "", info->versions, NULL);
    if (is_built_in(group) && strcmp(api.api_version, served) != 0)
        field_warn(decoder, NULL, map, "apiVersion",
                   "no %s has this version, so none is selected; did you mean \"%s\"?", info->name,
                   served);
}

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

static bool describes_containers(const Value *value)
{
    VALUE_FOR_EACH (child, value) {
        bool is_list = child->type == VALUE_LIST && child->key;
        if ((is_list && strcmp(child->key, "containers") == 0) ||
            (child->key && strcmp(child->key, "image") == 0 && child->type == VALUE_STRING) ||
            describes_containers(child))
            return true;
    }
    return false;
}

/* A bare `count` is too common to go by, but for one in a list such as `nodeSets`. */
static bool counts_pods(const Value *number)
{
    const char *list = number->parent->parent->key;
    return word_position(number->key, "replicas replicaCount instances numNodes") >= 0 ||
           (strcmp(number->key, "count") == 0 && list && g_str_has_prefix(list, "node"));
}

static bool describes_replicas(const Value *value)
{
    VALUE_FOR_EACH (child, value)
        if ((child->key && child->type == VALUE_NUMBER && counts_pods(child)) ||
            describes_replicas(child))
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
    return value_get(spec, "replicas") || describes_containers(spec) || describes_replicas(spec) ||
           value_get(value_at(document, "metadata.labels"), SYM_QUEUE_NAME);
}

static const char *warning_for(const char *group, const Value *document, const char *kind_name)
{
    const char *version = value_text(value_get(document, "apiVersion"));
    const KindInfo *info =
        kind_find_unread(version ? version : "kustomize.config.k8s.io/", kind_name);
    if (info && info->not_simulated)
        return info->not_simulated;
    return admission_hook_warning(group, kind_name, document);
}

void other_kind_review_settings(Decoder *decoder, const Value *entry, const Value *document)
{
    const char *version = value_text(value_get(document, "apiVersion"));
    const char *kind_name = value_text(value_get(document, "kind"));
    if (!version || !kind_name || word_position(kind_name, "Configuration DeschedulerPolicy") < 0)
        return;
    g_autofree char *group = group_of(version);
    const char *warning = warning_for(group, document, kind_name);
    if (warning)
        field_warn(decoder, warning, entry, NULL, "%s", warning);
}

void other_kind_review(Decoder *decoder, Value *document, const Object *object)
{
    g_autofree char *group = group_of(object->api_version);
    const char *warning = warning_for(group, document, object->kind_name);
    const KindInfo *namesake = kind_called(object->kind_name);
    if (warning)
        field_warn(decoder, warning, document, NULL, "%s", warning);
    else if (namesake && namesake->decode != decode_scheduler_policy &&
             mistakes_group(decoder->pool, group, namesake))
        other_kind_refuse_version(decoder, document, object->kind_name);
    else if (namesake && strcmp(namesake->group, "berth.sim") == 0 && strstr(group, "berth"))
        field_warn(decoder, object->kind_name, document, "apiVersion",
                   "unknown API group, skipped; did you mean \"berth.sim/v1\"?");
    else if (berth_reads_group(group)) {
        if (!kind_find_unread(object->api_version, object->kind_name))
            warn_misspelt(decoder, document, object);
    } else if (may_have_workloads(group) && makes_pods(document))
        field_warn(decoder, object->kind_name, document, NULL,
                   "a custom workload kind is not simulated: no pods are made for %s",
                   object->kind_name);
}
