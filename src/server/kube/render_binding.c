/* render_binding.c - a binding as Karmada's ResourceBinding. */
#include "document/reader.h"
#include "manifest/fields/metadata.h"
#include "manifest/kubernetes/template_source.h"
#include "server/kube/render.h"

Time binding_changed_at(const Binding *binding)
{
    return MAX(MAX(binding->spec.arrived_at, binding->schedule.placed_at),
               MAX(binding->status.started_at, binding->life.finished_at));
}

void render_workload_reference(const Api *api, const Binding *binding, Doc reference)
{
    ApiKind kind = binding_workload_api(binding);
    doc_text(reference, "apiVersion", kind.api_version);
    doc_text(reference, "kind", kind.kind_name);
    doc_text(reference, "name", binding_workload_name(binding));
    ApiObjectRef workload;
    if (!binding_is_deleted(binding) && object_ref_of_workload(api, binding, &workload))
        doc_text(reference, "uid", render_uid(api, &workload, reference.arena));
    else if (!text_at(reference.map, "uid"))
        doc_text(reference, "uid",
                 render_uid(api,
                            &(ApiObjectRef){.identity = {SERIES_IMPLIED, binding->timer.order}},
                            reference.arena));
}

static void render_requirements(const Rendering *rendering, unsigned set, Doc parent)
{
    const Binding *binding = rendering->ref->binding;
    const Shape *shape = rendering->may_ask
                             ? engine_set_shape(api_engine(rendering->api), binding, set)
                             : binding->sets[set].shapes.plain;
    if (!shape)
        return;
    const Value *pod =
        value_get(workload_template_source(parent.arena, binding->spec.workload, set), "spec");
    drop_at(parent.map, "replicaRequirements");
    Doc requirements = doc_in(parent, "replicaRequirements");
    Doc request = doc_in(requirements, "resourceRequest");
    FOR_EACH (amount, shape->summary_request)
        render_amount(request, amount->resource, amount->value);
    doc_put(requirements, "nodeClaim.nodeSelector", value_get(pod, "nodeSelector"));
    doc_put(requirements, "nodeClaim.tolerations", value_get(pod, "tolerations"));
    doc_put(requirements, "nodeClaim.hardNodeAffinity",
            value_at(pod, "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution"));
    doc_text(requirements, "priorityClassName", text_at(pod, "priorityClassName"));
}

static void render_components(const Rendering *rendering, const Binding *binding)
{
    FOR_EACH_SET (set, binding) {
        Doc component = doc_append(rendering->doc, "spec.components");
        doc_text(component, "name", binding_set_name(binding, set));
        doc_integer(component, "replicas", binding_set_count(binding, set));
        render_requirements(rendering, set, component);
    }
}

/* What Karmada's detector copies from a workload. */
static void render_workload_part(const Rendering *rendering, const Binding *binding)
{
    Doc doc = rendering->doc;
    drop_at(doc.map, "metadata.ownerReferences");
    Doc owner = doc_append(doc, "metadata.ownerReferences");
    render_workload_reference(rendering->api, binding, owner);
    doc_bool(owner, "controller", true);
    doc_bool(owner, "blockOwnerDeletion", true);
    doc_put(doc, "spec.resource", owner.map);
    drop_at(doc.map, "spec.resource.controller");
    drop_at(doc.map, "spec.resource.blockOwnerDeletion");
    doc_text(doc, "spec.resource.namespace", binding->spec.workload->ns);
    doc_integer(doc, "spec.replicas", binding_shown_replicas(binding));
    drop_at(doc.map, "spec.components");
    if (binding->is_indivisible)
        render_components(rendering, binding);
    if (binding->set_count > 1) {
        drop_at(doc.map, "spec.replicaRequirements");
        return;
    }
    render_requirements(rendering, 0, doc_in(doc, "spec"));
    if (value_at(doc.map, "spec.replicaRequirements"))
        doc_text(doc, "spec.replicaRequirements.namespace", binding->spec.workload->ns);
}

static void annotate(Doc doc, const char *map, const char *key, const char *text)
{
    value_set(doc_in(doc, map).map, key, value_new_string(doc.arena, text));
}

static void render_policy_part(Doc doc, const Object *policy, bool claims)
{
    const PropagationPolicy *spec = policy->spec;
    if (claims && policy->ns) {
        annotate(doc, "metadata.annotations", "propagationpolicy.karmada.io/name", policy->name);
        annotate(doc, "metadata.annotations", "propagationpolicy.karmada.io/namespace", policy->ns);
    } else if (claims) {
        annotate(doc, "metadata.annotations", "clusterpropagationpolicy.karmada.io/name",
                 policy->name);
    }
    doc_put(doc, "spec.placement", read_json(doc.arena, spec->placement->json));
    drop_at(doc.map, "spec.suspension");
    if (spec->pause.all)
        doc_bool(doc, "spec.suspension.dispatching", true);
    FOR_EACH (name, spec->pause.clusters)
        doc_append_text(doc, "spec.suspension.dispatchingOnClusters.clusterNames", *name);
}

/* Reserved clusters are a plan, and not yet the scheduler's result. */
static bool render_clusters(Doc doc, const Binding *binding)
{
    drop_at(doc.map, "spec.clusters");
    const Value *list = doc_list(doc, "spec.clusters");
    g_autoptr(GArray) clusters = binding_clusters(binding);
    for (guint i = 0; i < clusters->len; i++) {
        const Work *work = binding_work(binding, g_array_index(clusters, Assignment, i).cluster);
        if (!work || !work->target.assigned)
            continue;
        Doc item = doc_append(doc, "spec.clusters");
        doc_text(item, "name", work->cluster->name);
        doc_integer(item, "replicas", binding_pods_of(binding, work->target.replicas));
    }
    return list->length > 0;
}

static void render_status(const Rendering *rendering, const Binding *binding, bool has_clusters)
{
    Doc doc = rendering->doc;
    BindingState state = binding->status.state;
    const char *message = render_binding_message(rendering, binding);
    bool applied = state == BINDING_SCHEDULED || state == BINDING_RUNNING ||
                   (has_clusters && (state == BINDING_GATED || binding_has_ended(binding)));
    bool scheduled = applied || state == BINDING_PAUSED;
    const char *obstacle = state == BINDING_PENDING ? "Unschedulable" : binding_state_name(state);
    Time since = MAX(binding->spec.arrived_at, binding->schedule.placed_at);
    drop_at(doc.map, "status");
    render_condition(rendering,
                     (Condition){"Scheduled", scheduled, scheduled ? "Success" : obstacle,
                                 scheduled ? "Binding has been scheduled successfully." : message,
                                 since});
    if (applied)
        render_condition(rendering, (Condition){"FullyApplied", true, "FullyAppliedSuccess",
                                                "All works have been successfully applied", since});
    doc_time(doc, "status.lastScheduledTime",
             api_date(rendering->api, binding->schedule.placed_at));
    if (scheduled)
        doc_put(doc, "status.schedulerObservedGeneration",
                value_at(doc.map, "metadata.generation"));
    doc_text(doc, "status.schedulerObservingAffinityName", binding->schedule.affinity_name);
    doc_text(doc, "status.state", binding_state_name(state));
    doc_text(doc, "status.message", message);
}

void render_binding(const Rendering *rendering)
{
    const Binding *binding = rendering->ref->binding;
    Doc doc = rendering->doc;
    if (binding->spec.home)
        annotate(doc, "metadata.labels", CLUSTER_LABEL, binding->spec.home->name);
    if (binding->spec.workload)
        render_workload_part(rendering, binding);
    if (binding->spec.policy)
        render_policy_part(doc, binding->spec.policy, !binding->spec.unclaimed);
    doc_integer(doc, "spec.schedulePriority.priority", binding_priority(binding));
    doc_bool(doc, "spec.suspension.scheduling", binding_is_suspended(binding));
    render_status(rendering, binding, render_clusters(doc, binding));
}
