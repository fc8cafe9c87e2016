/* render_workload.c - the status that a workload's controller would write. */
#include "server/kube/pod_tally.h"
#include "server/kube/render.h"

/* As in Kubernetes, where a count of none is left out. */
static void put_count(Doc status, const char *key, int64_t count)
{
    if (count > 0)
        doc_integer(status, key, count);
}

bool binding_awaits_kueue(const Binding *binding)
{
    return admission_queue_of(binding) && (binding->status.state <= BINDING_ADMITTING ||
                                           binding->status.state == BINDING_REJECTED);
}

/* Kueue clears a Job's `suspend` when it admits the Job, and sets it again when it stops it. */
static void render_suspend(Doc job, const Binding *binding)
{
    if (binding_workload(binding)->suspend && admission_queue_of(binding))
        doc_bool(job, "spec.suspend", binding_awaits_kueue(binding));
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

static void render_job(const Rendering *rendering, Doc status, PodTally counts)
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

static void render_daemon_set(Doc status, PodTally counts)
{
    doc_integer(status, "desiredNumberScheduled", counts.active);
    doc_integer(status, "currentNumberScheduled", counts.active);
    doc_integer(status, "numberMisscheduled", 0);
    doc_integer(status, "numberReady", counts.ready);
    put_count(status, "updatedNumberScheduled", counts.updated);
    put_count(status, "numberAvailable", counts.available);
    put_count(status, "numberUnavailable", counts.active - counts.available);
}

static void render_availability(const Rendering *rendering, Doc status, PodTally counts)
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

/* A member's copy has its share, and Kueue lowers the count of a Job that it admits in part. */
static void render_count(const Rendering *rendering, const Resource *resource, PodTally counts)
{
    const ApiObjectRef *ref = rendering->ref;
    const char *path = resource->kind == KIND_JOB ? "spec.parallelism" : resource->scale.replicas;
    if (path && ref->cluster && (resource->kind == KIND_JOB || !ref->binding->is_indivisible))
        doc_integer(rendering->doc, path, counts.wanted);
    else if (path && ref->binding->admission.partial_count > 0)
        doc_integer(rendering->doc, path, binding_parallelism(ref->binding, 0));
}

void render_workload(const Rendering *rendering, const Resource *resource)
{
    const ApiObjectRef *ref = rendering->ref;
    Kind kind = ref->binding->spec.workload->kind;
    PodTally counts = tally_pods(ref->binding, ref->cluster);
    render_count(rendering, resource, counts);
    drop_at(rendering->doc.map, "status");
    Doc status = doc_in(rendering->doc, "status");
    if (resource->operator_kind) {
        render_operator_status(rendering, resource->operator_kind);
        return;
    }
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
