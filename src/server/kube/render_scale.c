/* render_scale.c - the scale subresource. */
#include "server/kube/render.h"

#include <string.h>

static void append_expression(GString *text, const Value *expression)
{
    const char *key = text_at(expression, "key");
    const Value *values = value_get(expression, "values");
    g_string_append_printf(
        text, ",%s%s", text_is(expression, "operator", "DoesNotExist") ? "!" : "", key ? key : "");
    if (!values || !values->first)
        return;
    g_string_append(text, text_is(expression, "operator", "In") ? " in " : " notin ");
    VALUE_FOR_EACH (value, values)
        g_string_append_printf(text, "%c%s", value == values->first ? '(' : ',',
                               value->text ? value->text : "");
    g_string_append_c(text, ')');
}

const char *render_selector(Doc workload)
{
    const Value *selector = value_at(workload.map, "spec.selector");
    bool is_plain = text_is(workload.map, "kind", "ReplicationController");
    g_autoptr(GString) text = g_string_new(NULL);
    VALUE_FOR_EACH (label, is_plain ? selector : value_get(selector, "matchLabels"))
        g_string_append_printf(text, ",%s=%s", label->key, label->text ? label->text : "");
    VALUE_FOR_EACH (expression, value_get(selector, "matchExpressions"))
        append_expression(text, expression);
    return text->len ? arena_text(workload.arena, text->str + 1, text->len - 1) : NULL;
}

Doc render_scale(const Resource *resource, Doc workload)
{
    static const char *const kept[] = {"metadata.name", "metadata.namespace", "metadata.uid",
                                       "metadata.resourceVersion", "metadata.creationTimestamp"};
    const ScalePaths *paths = &resource->scale;
    Doc scale = doc_typed(workload.arena, "autoscaling/v1", "Scale");
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        doc_put(scale, kept[i], value_at(workload.map, kept[i]));
    doc_integer(scale, "spec.replicas", integer_at(workload.map, paths->replicas));
    doc_integer(scale, "status.replicas", integer_at(workload.map, paths->status_replicas));
    doc_text(scale, "status.selector",
             paths->selector ? text_at(workload.map, paths->selector) : render_selector(workload));
    return scale;
}

void render_default_replicas(const Resource *resource, Doc workload)
{
    const char *path = resource->scale.replicas;
    if (!path || resource->custom || text_at(workload.map, path))
        return;
    g_autofree char *parent = g_strndup(path, (size_t)(strrchr(path, '.') - path));
    if (g_str_equal(parent, "spec") || value_at(workload.map, parent))
        doc_integer(workload, path, 1);
}
