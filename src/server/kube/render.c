/* render.c - what all kinds have, and the kinds that have little more. */
#include "server/kube/render.h"

#include "manifest/fields/versions.h"

#include <string.h>

/* The defaults without which typed clients crash, or print nonsense. */
static const char *const defaults[KIND_COUNT] = {
    [KIND_DEPLOYMENT] = "{\"spec\":{\"strategy\":{\"type\":\"RollingUpdate\"}}}",
    [KIND_STATEFUL_SET] = "{\"spec\":{\"updateStrategy\":{\"type\":\"RollingUpdate\"}}}",
    [KIND_DAEMON_SET] = "{\"spec\":{\"updateStrategy\":{\"type\":\"RollingUpdate\"}}}",
    [KIND_JOB] = "{\"spec\":{\"parallelism\":1,\"backoffLimit\":6}}",
    [KIND_CRON_JOB] = ("{\"spec\":{\"concurrencyPolicy\":\"Allow\",\"suspend\":false,"
                       "\"successfulJobsHistoryLimit\":3,\"failedJobsHistoryLimit\":1}}"),
    [KIND_AUTOSCALER] = "{\"spec\":{\"minReplicas\":1}}",
    [KIND_NAMESPACE] = "{\"spec\":{},\"status\":{\"phase\":\"Active\"}}",
    [KIND_SERVICE] = "{\"spec\":{\"type\":\"ClusterIP\"}}",
    [KIND_PRIORITY_CLASS] = "{\"preemptionPolicy\":\"PreemptLowerPriority\"}",
};

const char *render_uid(const Api *api, const ApiObjectRef *ref, Arena *arena)
{
    return uid_text(arena, api->database_date, ref->object, ref->identity);
}

void render_condition(const Rendering *rendering, Condition condition)
{
    Doc status = doc_in(rendering->doc, "status");
    value_remove(item_with(doc_list(status, "conditions"), "type", condition.type));
    Doc item = doc_append(status, "conditions");
    doc_text(item, "type", condition.type);
    doc_text(item, "status", condition.holds ? "True" : "False");
    doc_text(item, "reason", condition.reason);
    doc_text(item, "message", condition.message);
    doc_time(item, "lastTransitionTime", api_date(rendering->api, condition.since));
}

void render_amount(Doc amounts, Sym resource, int64_t value)
{
    value_set(amounts.map, resource,
              value_new_string(amounts.arena, amount_quantity(resource, value).text));
}

static Doc written(const Scope *scope, const ApiObjectRef *ref, Arena *arena)
{
    const Resource *resource = scope->resource;
    if (resource->kind == KIND_POD && ref->pod)
        return (Doc){arena, engine_pod_source(api_engine(scope->api), ref->pod, arena)};
    if (!ref->object)
        return doc_typed(arena, resource->api_version, resource->name);
    Doc doc = {arena, object_source(arena, ref->object)};
    version_convert(doc, resource->kind, resource->api_version);
    return doc;
}

Doc render_source(const Scope *scope, const char *key, const ApiObjectRef *ref, Arena *arena)
{
    Doc doc = written(scope, ref, arena);
    const char *slash = strchr(key, '/');
    doc_text(doc, "metadata.name", slash + 1);
    doc_text(doc, "metadata.namespace", arena_text(arena, key, (size_t)(slash - key)));
    if (scope->resource->kind == KIND_PRIORITY_CLASS && !ref->object)
        doc_integer(doc, "value",
                    PRIORITY_CRITICAL + (g_str_equal(key, "/system-node-critical") ? 1000 : 0));
    return doc;
}

/* berth's own annotations need no quotes in its input. */
static void quote_annotations(const Value *metadata)
{
    VALUE_FOR_EACH (annotation, value_get(metadata, "annotations"))
        if (value_text(annotation))
            annotation->type = VALUE_STRING;
}

static void render_metadata(const Rendering *rendering)
{
    const ApiObjectRef *ref = rendering->ref;
    Doc metadata = doc_in(rendering->doc, "metadata");
    doc_text(metadata, "uid", render_uid(rendering->api, ref, metadata.arena));
    doc_text(metadata, "resourceVersion", version_text(metadata.arena, ref->revision));
    if (ref->written)
        doc_integer(metadata, "generation", (int64_t)ref->written);
    if (!text_at(metadata.map, "creationTimestamp"))
        doc_time(metadata, "creationTimestamp", api_date(rendering->api, ref->created));
    if (ref->object && job_is_of_cron_job(ref->object))
        render_cron_job_as_owner(rendering);
    quote_annotations(metadata.map);
    quote_annotations(value_at(rendering->doc.map, "spec.template.metadata"));
}

static void render_namespace(Doc doc)
{
    value_set(doc_in(doc, "metadata.labels").map, SYM_NAMESPACE_NAME,
              value_copy(doc.arena, value_at(doc.map, "metadata.name")));
}

static void render_definition(const Rendering *rendering)
{
    Doc doc = rendering->doc;
    const char *fault = definition_fault(doc.map);
    drop_at(doc.map, "status");
    doc_put(doc, "status.acceptedNames", value_at(doc.map, "spec.names"));
    VALUE_FOR_EACH (version, value_at(doc.map, "spec.versions"))
        if (!fault && text_is(version, "storage", "true"))
            doc_append_text(doc, "status.storedVersions", text_at(version, "name"));
    Time since = rendering->ref->created;
    render_condition(rendering, (Condition){"NamesAccepted", !fault,
                                            fault ? "Invalid" : "NoConflicts", fault, since});
    render_condition(rendering,
                     (Condition){"Established", !fault, fault ? "Invalid" : "InitialNamesAccepted",
                                 fault, since});
}

static void render_state(const Resource *resource, const Rendering *rendering)
{
    const ApiObjectRef *ref = rendering->ref;
    if (resource->kind == KIND_POD)
        render_pod(rendering);
    else if (kind_is_workload(resource->kind) && ref->binding)
        render_workload(rendering, resource);
    else if (resource->kind == KIND_RESOURCE_BINDING && ref->binding)
        render_binding(rendering);
    else if (resource->kind == KIND_CLUSTER && ref->cluster)
        render_cluster(rendering);
    else if (resource->kind == KIND_NODE)
        render_node(rendering);
    else if (resource->kind == KIND_CRON_JOB)
        render_cron_job(rendering);
    else if (resource->kind == KIND_AUTOSCALER)
        render_autoscaler(rendering);
    else if (resource->kind == KIND_SCENARIO)
        doc_text(rendering->doc, "spec.startsAt", timestamp_text(api_date(rendering->api, 0)).text);
    else if (resource->kind == KIND_NAMESPACE)
        render_namespace(rendering->doc);
    else if (resource_is(resource, DEFINITION_KIND))
        render_definition(rendering);
    else if (resource_is(resource, "Event") && (ref->binding || ref->pod))
        render_event(rendering);
}

static Doc render_whole(const Scope *scope, const char *key, const ApiObjectRef *ref, Arena *arena,
                        bool may_ask)
{
    Rendering rendering = {scope->api, ref, render_source(scope, key, ref, arena), may_ask};
    render_metadata(&rendering);
    render_default_replicas(scope->resource, rendering.doc);
    if (defaults[scope->resource->kind])
        doc_default(rendering.doc, defaults[scope->resource->kind]);
    render_state(scope->resource, &rendering);
    return rendering.doc;
}

Doc render(const Scope *scope, const char *key, const ApiObjectRef *ref, Arena *arena)
{
    return render_whole(scope, key, ref, arena, true);
}

Doc render_departing(const Scope *scope, const char *key, const ApiObjectRef *ref, Arena *arena)
{
    return render_whole(scope, key, ref, arena, false);
}

const char *render_binding_message(const Rendering *rendering, const Binding *binding)
{
    if (binding->status.state == BINDING_SUSPENDED)
        return "scheduling is suspended until the binding is released";
    const char *message = rendering->may_ask ? engine_binding_message(api_engine(rendering->api),
                                                                      binding, rendering->doc.arena)
                                             : "";
    if (!*message && binding->status.state == BINDING_GATED)
        return "its pods have scheduling gates";
    return !*message && binding->status.state == BINDING_PAUSED ? "its policy suspends dispatching"
                                                                : message;
}

const char *render_pod_message(const Rendering *rendering, const Pod *pod)
{
    return rendering->may_ask
               ? engine_pod_message(api_engine(rendering->api), pod, rendering->doc.arena)
               : "";
}
