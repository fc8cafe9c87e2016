/* render_workload.c - the status that a workload's controller would write, summed over members as
 * Karmada does; and the scale subresource. */
#include "server/kube/render.h"
#include "util/numbers.h"

typedef struct {
    int64_t wanted, active, ready, available, updated, succeeded;
} Counts;

static Counts count_pods(const Binding *binding, const Cluster *only)
{
    Counts counts = {0};
    FOR_EACH_WORK (work, binding) {
        if (only && work->cluster != only)
            continue;
        FOR_EACH_SET (set, work) {
            counts.wanted += work->sets[set].spec.count;
            counts.succeeded += work->sets[set].status.succeeded;
        }
        PodCounts pods = work_counts(work);
        counts.active += pods.active;
        counts.ready += pods.ready;
        counts.available += pods.available;
        counts.updated += work->spec.keeps_template ? 0 : work_updated_pods(work);
    }
    if (!only) {
        counts.wanted =
            greater(counts.wanted, binding_pods_of(binding, binding->schedule.replicas));
        counts.succeeded = binding->progress.succeeded;
    }
    return counts;
}

/* As in Kubernetes, where a count of none is left out. */
static void put_count(Doc status, const char *key, int64_t count)
{
    if (count > 0)
        doc_integer(status, key, count);
}

/* Kueue clears a Job's `suspend` when it admits the Job, and sets it again when it stops it. */
static void render_suspend(Doc job, const Binding *binding)
{
    if (binding_workload(binding)->suspend &&
        labels_get(binding->spec.workload->labels, SYM_QUEUE_NAME))
        doc_bool(job, "spec.suspend",
                 binding->status.state <= BINDING_ADMITTING ||
                     binding->status.state == BINDING_REJECTED);
}

/* The Job controller's reasons stand at the head of the message. */
static const char *failure_reason(const Binding *binding, const char *message)
{
    static const char *const reasons[] = {"BackoffLimitExceeded", "DeadlineExceeded",
                                          "PodFailurePolicy", "MaxFailedIndexesExceeded",
                                          "FailedIndexes"};
    for (size_t i = 0; message && i < G_N_ELEMENTS(reasons); i++)
        if (g_str_has_prefix(message, reasons[i]))
            return reasons[i];
    return binding_state_name(binding->status.state);
}

static void render_job(const Rendering *rendering, Doc status, Counts counts)
{
    const Binding *binding = rendering->ref->binding;
    const Api *api = rendering->api;
    render_suspend(rendering->doc, binding);
    put_count(status, "active", counts.active);
    doc_integer(status, "ready", counts.ready);
    put_count(status, "succeeded", counts.succeeded);
    put_count(status, "failed", binding->progress.failures);
    doc_time(status, "startTime", api_date(api, binding->status.first_started_at));
    const char *message = binding->status.state == BINDING_SUSPENDED || binding_has_ended(binding)
                              ? render_binding_message(rendering, binding)
                              : NULL;
    Time since = binding_changed_at(binding);
    if (binding->status.state == BINDING_FINISHED) {
        doc_time(status, "completionTime", api_date(api, binding->life.finished_at));
        render_condition(rendering,
                         (Condition){"Complete", true, "CompletionsReached", message, since});
    } else if (binding->status.state == BINDING_FAILED ||
               binding->status.state == BINDING_REJECTED) {
        render_condition(rendering, (Condition){"Failed", true, failure_reason(binding, message),
                                                message, since});
    } else if (binding->status.state == BINDING_SUSPENDED) {
        render_condition(rendering, (Condition){"Suspended", true, "JobSuspended", message, since});
    }
}

static void render_daemon_set(Doc status, Counts counts)
{
    doc_integer(status, "desiredNumberScheduled", counts.active);
    doc_integer(status, "currentNumberScheduled", counts.active);
    doc_integer(status, "numberMisscheduled", 0);
    doc_integer(status, "numberReady", counts.ready);
    put_count(status, "updatedNumberScheduled", counts.updated);
    put_count(status, "numberAvailable", counts.available);
    put_count(status, "numberUnavailable", counts.active - counts.available);
}

static void render_availability(const Rendering *rendering, Doc status, Counts counts)
{
    const Binding *binding = rendering->ref->binding;
    const WorkloadSpec *spec = binding_workload(binding);
    int64_t spare = spec->strategy == UPDATE_ROLLING ? MAX(spec->max_unavailable.value, 0) : 0;
    if (spec->max_unavailable.is_percent)
        spare = spare * counts.wanted / 100;
    bool available = counts.available >= counts.wanted - spare;
    put_count(status, "unavailableReplicas", counts.wanted - counts.available);
    render_condition(
        rendering,
        (Condition){"Available", available,
                    available ? "MinimumReplicasAvailable" : "MinimumReplicasUnavailable",
                    available ? "Deployment has minimum availability."
                              : "Deployment does not have minimum availability.",
                    binding_changed_at(binding)});
}

void render_workload(const Rendering *rendering)
{
    const ApiObjectRef *ref = rendering->ref;
    Kind kind = ref->binding->spec.workload->kind;
    Counts counts = count_pods(ref->binding, ref->cluster);
    if (ref->cluster && kind != KIND_DAEMON_SET && !binding_pod_set(ref->binding, 0).name)
        doc_integer(rendering->doc, kind == KIND_JOB ? "spec.parallelism" : "spec.replicas",
                    counts.wanted);
    drop_at(rendering->doc.map, "status");
    Doc status = doc_in(rendering->doc, "status");
    if (kind == KIND_JOB) {
        render_job(rendering, status, counts);
        return;
    }
    doc_integer(status, "observedGeneration", (int64_t)ref->written);
    if (kind == KIND_DAEMON_SET) {
        render_daemon_set(status, counts);
        return;
    }
    doc_integer(status, "replicas", counts.active);
    put_count(status, "readyReplicas", counts.ready);
    put_count(status, "availableReplicas", counts.available);
    if (kind == KIND_DEPLOYMENT || kind == KIND_STATEFUL_SET)
        put_count(status, "updatedReplicas", counts.updated);
    if (kind == KIND_DEPLOYMENT)
        render_availability(rendering, status, counts);
}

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

static const char *selector_text(Doc workload)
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

Doc render_scale(Doc workload)
{
    static const char *const kept[] = {"metadata.name",
                                       "metadata.namespace",
                                       "metadata.uid",
                                       "metadata.resourceVersion",
                                       "metadata.creationTimestamp",
                                       "spec.replicas"};
    Doc scale = doc_typed(workload.arena, "autoscaling/v1", "Scale");
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        doc_put(scale, kept[i], value_at(workload.map, kept[i]));
    doc_integer(scale, "status.replicas", integer_at(workload.map, "status.replicas"));
    doc_text(scale, "status.selector", selector_text(workload));
    return scale;
}
