/* render_event.c - the one Event of a pod, a binding or a workload: how it stands, and why. */
#include "server/kube/render.h"

#include <string.h>

typedef struct {
    const char *reason, *message, *component;
    bool warns;
    Time at;
} Report;

static const char *clusters_text(const Binding *binding, Arena *arena)
{
    g_autoptr(GArray) clusters = binding_clusters(binding);
    g_autoptr(GString) text = g_string_new("Binding has been scheduled successfully. Result: {");
    for (guint i = 0; i < clusters->len; i++) {
        Assignment part = g_array_index(clusters, Assignment, i);
        g_string_append_printf(text, "%s%s:%d", i ? ", " : "", part.cluster->name,
                               binding_pods_of(binding, part.replicas));
    }
    return arena_printf(arena, "%s}", text->str);
}

static Report report_binding(const Rendering *rendering, const Binding *binding)
{
    BindingState state = binding->status.state;
    Report report = {binding_state_name(state), render_binding_message(rendering, binding),
                     "karmada-scheduler",
                     state == BINDING_UNMATCHED || state == BINDING_PENDING ||
                         state == BINDING_REJECTED || state == BINDING_FAILED,
                     binding_changed_at(binding)};
    if (state == BINDING_PENDING) {
        report.reason = "ScheduleBindingFailed";
    } else if (state == BINDING_SCHEDULED && *report.message) {
        report.reason = "FailedScheduling";
        report.warns = true;
    } else if (state == BINDING_SCHEDULED || state == BINDING_RUNNING) {
        report.reason = "ScheduleBindingSucceed";
        report.message = clusters_text(binding, rendering->doc.arena);
    }
    return report;
}

static Report report_pod(const Rendering *rendering, const Pod *pod)
{
    static const char *const reasons[POD_STATE_COUNT] = {
        "SchedulingGated", "FailedScheduling", "Scheduled",   "Killing",
        "Completed",       "Failed",           "NodeNotReady"};
    PodState state = pod_shown_state(pod);
    Report report = {pod->preempted ? "Preempted" : reasons[state],
                     render_pod_message(rendering, pod),
                     pod->state <= POD_RUNNING ? SYM_DEFAULT_SCHEDULER : "kubelet",
                     state == POD_PENDING || state == POD_FAILED || state == POD_LOST,
                     MAX(pod->created, pod->started)};
    if (state == POD_RUNNING)
        report.message =
            arena_printf(rendering->doc.arena, "Successfully assigned %s to %s", pod_name(pod).text,
                         pod->node ? pod->node->object->name : pod->work->cluster->name);
    else if (pod->state == POD_TERMINATING && !*report.message)
        report.message = "Stopping its containers";
    return report;
}

static void refer(const Rendering *rendering, const ApiObjectRef *about, const char *api_version,
                  const char *kind, const char *key)
{
    Doc reference = doc_in(rendering->doc, "involvedObject");
    doc_text(reference, "apiVersion", api_version);
    doc_text(reference, "kind", kind);
    doc_text(reference, "name", strchr(key, '/') + 1);
    doc_text(reference, "uid", render_uid(rendering->api, about, reference.arena));
}

static void render_involved(const Rendering *rendering)
{
    static const Resource pods = {.kind = KIND_POD};
    const ApiObjectRef *ref = rendering->ref;
    if (ref->pod) {
        ApiObjectRef pod =
            object_ref_of_pod(&(Scope){(Api *)rendering->api, &pods, NULL}, ref->pod);
        refer(rendering, &pod, "v1", "Pod", pod_name(ref->pod).text);
    } else if (ref->identity.series == SERIES_BINDING_EVENT) {
        ApiObjectRef binding = object_ref_of_binding(rendering->api, ref->binding);
        refer(rendering, &binding, "work.karmada.io/v1alpha2", "ResourceBinding",
              ref->binding->name);
    } else {
        render_workload_reference(rendering->api, ref->binding,
                                  doc_in(rendering->doc, "involvedObject"));
    }
}

void render_event(const Rendering *rendering)
{
    const ApiObjectRef *ref = rendering->ref;
    Doc doc = rendering->doc;
    Report report =
        ref->pod ? report_pod(rendering, ref->pod) : report_binding(rendering, ref->binding);
    drop_at(doc.map, "metadata.generation");
    render_involved(rendering);
    doc_text(doc, "involvedObject.namespace", text_at(doc.map, "metadata.namespace"));
    doc_text(doc, "type", report.warns ? "Warning" : "Normal");
    doc_text(doc, "reason", report.reason);
    doc_text(doc, "message", report.message);
    doc_text(doc, "source.component", report.component);
    doc_text(doc, "reportingComponent", report.component);
    doc_time(doc, "firstTimestamp", api_date(rendering->api, report.at));
    doc_time(doc, "lastTimestamp", api_date(rendering->api, report.at));
    doc_integer(doc, "count", 1);
}
