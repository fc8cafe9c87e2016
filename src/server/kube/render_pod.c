/* render_pod.c - the status that a scheduler and a kubelet would write on a pod. */
#include "server/kube/render.h"

#include "state/workload_ops.h"

#include <string.h>

static const char *phase_of(PodState state)
{
    return state == POD_GATED         ? "Pending"
           : state == POD_TERMINATING ? "Running"
                                      : pod_state_name(state);
}

/* A pod that came with its start keeps that date, which virtual time has moved to before 0. */
static Time start_date(const Api *api, const Pod *pod)
{
    const WorkloadSpec *written = pod->object ? pod->object->spec : NULL;
    return written && written->resident_on && written->started != NO_TIME
               ? written->started
               : api_date(api, pod->started);
}

static void render_container(const Rendering *rendering, const Pod *pod, const Value *container)
{
    Doc item = doc_append(rendering->doc, "status.containerStatuses");
    Time started = start_date(rendering->api, pod);
    bool runs = pod->state == POD_RUNNING || pod->state == POD_TERMINATING;
    doc_put(item, "name", value_get(container, "name"));
    doc_put(item, "image", value_get(container, "image"));
    doc_default(item, "{\"imageID\":\"\",\"restartCount\":0}");
    doc_bool(item, "ready", pod->ready);
    doc_bool(item, "started", runs);
    Doc state = doc_in(item, runs ? "state.running" : "state.terminated");
    doc_time(state, "startedAt", started);
    if (!runs) {
        doc_integer(state, "exitCode", pod->state == POD_SUCCEEDED ? 0 : 137);
        doc_text(state, "reason", pod->state == POD_SUCCEEDED ? "Completed" : "Error");
    }
}

static void render_placed(const Rendering *rendering, const Pod *pod)
{
    Doc doc = rendering->doc;
    Time since = MAX(pod->created, pod->started);
    bool ready = pod->ready;
    const char *reason = pod->state == POD_SUCCEEDED                         ? "PodCompleted"
                         : pod->state == POD_FAILED                          ? "PodFailed"
                         : pod->state == POD_RUNNING && !ready && !pod->lost ? "ContainersNotReady"
                                                                             : NULL;
    render_condition(rendering, (Condition){"PodScheduled", true, NULL, NULL, since});
    render_condition(rendering, (Condition){"Initialized", true, NULL, NULL, since});
    render_condition(rendering, (Condition){"ContainersReady", ready, reason, NULL,
                                            ready ? pod->ready_at : since});
    render_condition(rendering,
                     (Condition){"Ready", ready, reason, NULL, ready ? pod->ready_at : since});
    if (pod->preempted || pod->disrupted)
        render_condition(rendering, (Condition){"DisruptionTarget", true,
                                                pod->preempted ? "PreemptionByScheduler" : NULL,
                                                NULL, NO_TIME});
    doc_time(doc, "status.startTime", start_date(rendering->api, pod));
    doc_text(doc, "status.message", render_pod_message(rendering, pod));
    if (pod->started != NO_TIME)
        VALUE_FOR_EACH (container, value_at(doc.map, "spec.containers"))
            render_container(rendering, pod, container);
    if (pod->state == POD_TERMINATING) {
        doc_time(doc, "metadata.deletionTimestamp", api_date(rendering->api, pod->gone_at));
        doc_integer(doc, "metadata.deletionGracePeriodSeconds", pod->shape->grace / SECOND);
    }
}

static void render_pod_in_member(const Rendering *rendering, const Pod *pod)
{
    static const char *const classes[] = {"BestEffort", "Burstable", "Guaranteed"};
    Doc doc = rendering->doc;
    const Binding *binding = pod->work->binding;
    Value *owner = item_with(value_at(doc.map, "metadata.ownerReferences"), "name",
                             binding_workload_name(binding));
    if (owner && !text_at(owner, "uid"))
        render_workload_reference(rendering->api, binding, (Doc){doc.arena, owner});
    doc_text(doc, "status.phase", phase_of(pod->state));
    doc_text(doc, "status.qosClass", classes[pod->shape->qos]);
    if (pod->state > POD_PENDING) {
        render_placed(rendering, pod);
        return;
    }
    if (pod->nominated)
        doc_text(doc, "status.nominatedNodeName", pod->node->object->name);
    render_condition(rendering,
                     (Condition){"PodScheduled", false,
                                 pod->state == POD_GATED ? "SchedulingGated" : "Unschedulable",
                                 render_pod_message(rendering, pod), pod->created});
}

/* A Pod of the control plane, or one that no member has yet, stands as its binding does. One
 * that its pod group has not started is gated. */
static void render_template(const Rendering *rendering, const Binding *binding)
{
    Doc doc = rendering->doc;
    const char *unstarted =
        binding->spec.roster
            ? engine_unstarted_pod_message(api_engine(rendering->api), rendering->ref->object,
                                           render_binding_message(rendering, binding), doc.arena)
            : NULL;
    BindingState state = unstarted ? BINDING_GATED : binding->status.state;
    drop_at(doc.map, "status");
    doc_text(doc, "status.phase",
             state == BINDING_RUNNING     ? "Running"
             : state == BINDING_FINISHED  ? "Succeeded"
             : binding_has_ended(binding) ? "Failed"
                                          : "Pending");
    Time since = binding_changed_at(binding);
    render_condition(
        rendering, (Condition){"Ready", state == BINDING_RUNNING && binding_ready_pods(binding) > 0,
                               NULL, NULL, since});
    if (state < BINDING_RUNNING)
        render_condition(
            rendering,
            (Condition){"PodScheduled", false,
                        state == BINDING_GATED ? "SchedulingGated" : "Unschedulable",
                        unstarted ? unstarted : render_binding_message(rendering, binding), since});
    VALUE_FOR_EACH (gate, value_at(doc.map, "spec.schedulingGates")) {
        bool is_left = false;
        FOR_EACH (name, binding->spec.gates)
            is_left |= text_is(gate, "name", *name);
        if (!is_left)
            value_remove(gate);
    }
    if (binding->spec.gates.count == 0)
        drop_at(doc.map, "spec.schedulingGates");
}

void render_pod(const Rendering *rendering)
{
    if (rendering->ref->pod)
        render_pod_in_member(rendering, rendering->ref->pod);
    else if (rendering->ref->binding)
        render_template(rendering, rendering->ref->binding);
}

/* Neither its name nor its node shows anywhere but in metadata.name and spec.nodeName. */
static bool is_plain_replica(const Pod *pod)
{
    const WorkloadOps *ops = pod->work->binding->spec.ops;
    return !pod->object && !ops->has_stable_names && !ops->is_bare_pod && !pod->tied &&
           !pod->nominated && !pod->lost && !(pod->node && pod->node->draining);
}

/* In all that is rendered of them. */
static bool stand_alike(const Pod *a, const Pod *b)
{
    return a->work == b->work && a->set == b->set && a->shape == b->shape && a->state == b->state &&
           a->created == b->created && a->started == b->started && a->ready_at == b->ready_at &&
           a->ready == b->ready && a->preempted == b->preempted && a->disrupted == b->disrupted &&
           !a->node == !b->node;
}

bool render_pod_from_sibling(const Scope *scope, const char *key, const ApiObjectRef *ref,
                             const Pod *sibling, Doc rendered)
{
    const Pod *pod = ref->pod;
    if (scope->resource->kind != KIND_POD || !pod || !sibling || !stand_alike(pod, sibling) ||
        !is_plain_replica(pod) || !is_plain_replica(sibling))
        return false;
    Doc metadata = doc_in(rendered, "metadata");
    doc_text(metadata, "name", strchr(key, '/') + 1);
    doc_text(metadata, "uid", render_uid(scope->api, ref, rendered.arena));
    doc_text(metadata, "resourceVersion", version_text(rendered.arena, ref->revision));
    if (pod->node && pod->state >= POD_RUNNING)
        doc_text(rendered, "spec.nodeName", pod->node->object->name);
    return true;
}
