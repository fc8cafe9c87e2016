#include "engine/shapes.h"

#include "engine/bindings.h"
#include "engine/member_copies.h"
#include "engine/pods.h"
#include "manifest/kubernetes/feature_gates.h"

#include <string.h>

static const PriorityClass *default_class(const Engine *engine, Sym cluster)
{
    const PriorityClass *lowest = NULL;
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_PRIORITY_CLASS) {
        const PriorityClass *class = entry->stored.object->spec;
        if (class->global_default && (!entry->cluster || entry->cluster == cluster) &&
            (!lowest || class->value < lowest->value))
            lowest = class;
    }
    return lowest;
}

/* A workload of the control plane may name a class that only its members have. */
static const void *spec_named(const Engine *engine, Kind kind, Sym name, Sym cluster)
{
    const Object *object = catalog_lookup(&engine->catalog, kind, NULL, name, cluster);
    if (object)
        return object->spec;
    const Entry *oldest = NULL;
    for (const Entry *entry =
             catalog_namesakes(&engine->catalog, &(Target){.kind = kind, .name = name});
         entry; entry = entry->namesake)
        if (!oldest || entry->stored.serial < oldest->stored.serial)
            oldest = entry;
    return oldest ? oldest->stored.object->spec : NULL;
}

const PriorityClass *shapes_system_class(Sym name)
{
    static const PriorityClass cluster_critical = {.value = PRIORITY_CRITICAL};
    static const PriorityClass node_critical = {.value = PRIORITY_CRITICAL + 1000};
    if (strcmp(name, "system-cluster-critical") == 0)
        return &cluster_critical;
    return strcmp(name, "system-node-critical") == 0 ? &node_critical : NULL;
}

/* With no name, the default one; NULL if there is none. */
static const PriorityClass *priority_class_named(const Engine *engine, Sym name, Sym cluster)
{
    if (!name)
        return default_class(engine, cluster);
    const PriorityClass *class = shapes_system_class(name);
    return class ? class : spec_named(engine, KIND_PRIORITY_CLASS, name, cluster);
}

static bool keeps_stored_values(const Object *workload)
{
    return workload->kind == KIND_POD && workload->uid;
}

static PriorityClass class_of_pods(const Engine *engine, const Object *workload, Sym cluster)
{
    const PodTemplate *template = ((const Workload *)workload->spec)->template;
    PriorityClass own = {.value = template->priority, .never_preempts = template->never_preempts};
    if (keeps_stored_values(workload) && template->has_priority)
        return own;
    const PriorityClass *class = priority_class_named(engine, template->priority_class, cluster);
    return class ? *class : own;
}

PriorityClass shapes_rank(const Engine *engine, const Binding *binding)
{
    Sym home = binding->home ? binding->home->name : NULL;
    const Object *workload = binding->workload;
    PriorityClass rank = workload ? class_of_pods(engine, workload, home) : (PriorityClass){0};

    Sym name =
        binding->policy ? ((const PropagationPolicy *)binding->policy->spec)->priority_class : NULL;
    const PriorityClass *class = name ? priority_class_named(engine, name, NULL) : NULL;
    if (class)
        rank = *class;
    name = labels_get((workload ? workload : binding->record)->labels, SYM_QUEUE_PRIORITY);
    class = name ? spec_named(engine, KIND_WORKLOAD_PRIORITY_CLASS, name, home) : NULL;
    if (class)
        rank.value = class->value;
    if (binding->record && binding_record(binding)->has_priority)
        rank.value = binding_record(binding)->priority;
    return rank;
}

void shapes_vet_class_of_policy(Engine *engine, const Object *policy)
{
    Sym name = policy ? ((const PropagationPolicy *)policy->spec)->priority_class : NULL;
    if (name && !priority_class_named(engine, name, NULL))
        warn(engine, "absent class of a policy", policy,
             "schedulePriority: no PriorityClass is named \"%s\", so its workloads keep their own "
             "priorities",
             name);
}

static Labels with_job_name(Pool *pool, Labels labels, Sym job)
{
    return labels_with(pool, labels_with(pool, labels, SYM_JOB_NAME, job), SYM_BATCH_JOB_NAME, job);
}

/* What the workload's controller puts on the pods that it makes. */
static void add_owner(const Engine *engine, Admission *admission, const Object *workload, Sym hash)
{
    const Workload *spec = workload->spec;
    admission->daemon = workload->kind == KIND_DAEMON_SET;
    if (workload->kind == KIND_JOB && engine->labels_jobs)
        admission->labels = with_job_name(engine->pool, admission->labels, workload->name);
    if (kind_is_replicated(workload->kind))
        admission->owner_selector = spec->selector;
    if (!spec->template->hash)
        return;
    hash = hash ? hash : spec->template->hash;
    admission->labels =
        labels_with(engine->pool, admission->labels, shapes_hash_label(workload->kind), hash);
    if (workload->kind == KIND_DEPLOYMENT)
        admission->owner_selector =
            selector_with(engine->pool, spec->selector, SYM_TEMPLATE_HASH, OPERATOR_IN, hash);
}

static Admission admission_of(const Engine *engine, const Object *workload, Sym hash,
                              const Cluster *cluster)
{
    const PodTemplate *template = ((const Workload *)workload->spec)->template;
    Sym member = cluster ? cluster->name : NULL;
    PriorityClass class = class_of_pods(engine, workload, member);
    Admission admission = {.ns = workload->ns,
                           .labels = template->labels,
                           .stored = keeps_stored_values(workload),
                           .priority = class.value,
                           .never_preempts = class.never_preempts,
                           .features_off = cluster ? cluster->spec->features_off : 0};
    if (template->runtime_class)
        admission.runtime_class =
            spec_named(engine, KIND_RUNTIME_CLASS, template->runtime_class, member);
    add_owner(engine, &admission, workload, hash);
    return admission;
}

static Admitted admit(Engine *engine, const Object *workload, Admission admission,
                      const Cluster *cluster)
{
    const PodTemplate *template = ((const Workload *)workload->spec)->template;
    if (!engine->catalog.by_kind[KIND_LIMIT_RANGE].first)
        return admit_pod(engine->pool, template, &admission);
    g_autoptr(GPtrArray) ranges = g_ptr_array_new();
    catalog_collect_limit_ranges(&engine->catalog, workload->ns, cluster ? cluster->name : NULL,
                                 ranges);
    admission.limit_ranges = objects_in(ranges);
    return admit_pod(engine->pool, template, &admission);
}

Admitted shapes_try(Engine *engine, const Object *workload, ObjectList limit_ranges)
{
    Admission admission = admission_of(engine, workload, NULL, NULL);
    admission.limit_ranges = limit_ranges;
    return admit_pod(engine->pool, ((const Workload *)workload->spec)->template, &admission);
}

void shapes_warn_of_dropped(Engine *engine, const Object *workload, const Cluster *cluster,
                            uint32_t dropped)
{
    for (uint32_t feature = 1; feature <= dropped; feature <<= 1) {
        if (!(dropped & feature))
            continue;
        g_autofree char *cause =
            g_strconcat(cluster->name, " drops ", feature_field(feature), NULL);
        warn(engine, cause, workload, "member %s drops %s: its feature gate %s is off",
             cluster->name, feature_field(feature), feature_gate_name(feature));
    }
}

/* A workload is vetted as it arrives; what an override makes of it is not. */
static void warn_of_unknown_classes(Engine *engine, const Object *copy, const Cluster *cluster)
{
    const PodTemplate *template = ((const Workload *)copy->spec)->template;
    Sym priority = template->priority_class, runtime = template->runtime_class;
    Sym unknown = NULL;
    if (priority && !priority_class_named(engine, priority, cluster->name))
        unknown = priority;
    else if (runtime && !spec_named(engine, KIND_RUNTIME_CLASS, runtime, cluster->name))
        unknown = runtime;
    if (unknown)
        warn(engine, unknown, copy,
             "with its overrides it names the class %s, which %s lacks; its pods go without",
             unknown, cluster->name);
}

static Admitted admit_binding(Engine *engine, const Binding *binding, const Cluster *cluster)
{
    const Object *workload = member_copy(engine, binding, cluster);
    if (cluster && workload != binding->workload)
        warn_of_unknown_classes(engine, workload, cluster);
    Admission admission = admission_of(engine, workload, binding->template_hash, cluster);
    if (binding->flavors.count > 0) {
        ResourceFlavor flavors = quota_flavors_combined(engine->quota, binding->flavors);
        admission.flavor_labels = flavors.node_labels;
        admission.flavor_tolerations = flavors.tolerations;
    }
    return admit(engine, workload, admission, cluster);
}

static const Shape *without_gates(Engine *engine, const Shape *shape)
{
    return shape_with_gates(engine->pool, shape, (Syms){0});
}

const Shape *binding_shape(Engine *engine, Binding *binding)
{
    if (binding->shape)
        return binding->shape;
    if (!binding->workload)
        return binding->shape = binding_record(binding)->shape;

    /* Copies of one workload come in runs. */
    LastShape *last = &engine->last_shape;
    const Object *workload = binding->workload;
    bool is_common = !binding->flavors.count && !binding->template_hash && !engine->labels_jobs &&
                     !engine->options.reference;
    if (is_common && workload->parent && last->parent == workload->parent &&
        last->spec == workload->spec)
        return binding->shape = last->shape;
    binding->shape = without_gates(engine, admit_binding(engine, binding, NULL).shape);
    if (is_common)
        *last = (LastShape){workload->parent, workload->spec, binding->shape};
    return binding->shape;
}

const Shape *engine_binding_shape(Engine *engine, const Binding *binding)
{
    /* Asking fills the binding's cache, and changes nothing else. */
    return binding_shape(engine, (Binding *)binding);
}

Amounts shapes_request_of(Engine *engine, const Object *workload, const Cluster *cluster)
{
    Admission admission = admission_of(engine, workload, NULL, cluster);
    return admit(engine, workload, admission, cluster).shape->request;
}

const Shape *binding_find_shape_in(Engine *engine, Binding *binding, Cluster *cluster)
{
    if (!binding->workload || shapes_are_plain_in(engine, cluster))
        return binding_shape(engine, binding);
    Share *share = binding_ensure_share(engine, binding, cluster);
    if (!share->shape)
        share->shape = without_gates(engine, admit_binding(engine, binding, cluster).shape);
    return share->shape;
}

void binding_forget_shapes(Binding *binding)
{
    binding->shape = NULL;
    FOR_EACH_SHARE (share, binding)
        share->shape = NULL;
}

bool share_pods_are_forbidden(Engine *engine, const Share *share)
{
    return admit_binding(engine, share->binding, share->cluster).refusal != NULL;
}

const Shape *share_gated_shape(Engine *engine, const Share *share, const Shape *shape)
{
    Syms gates = share->binding->gates;
    if (gates.count == 0 || (share->cluster->spec->features_off & FEATURE_SCHEDULING_GATES))
        return shape;
    return shape_with_gates(engine->pool, shape, gates);
}

const Shape *share_next_shape(Engine *engine, Share *share)
{
    Binding *binding = share->binding;
    Cluster *cluster = share->cluster;
    if (binding->workload &&
        (cluster->spec->features_off || engine->catalog.by_kind[KIND_LIMIT_RANGE].first ||
         binding_workload(binding)->template->runtime_class)) {
        Admitted admitted = admit_binding(engine, binding, cluster);
        shapes_warn_of_dropped(engine, binding->workload, cluster, admitted.dropped);
        if (admitted.refusal) {
            binding->note =
                pool_sym_printf(engine->pool, "its pods are forbidden: %s", admitted.refusal);
            warn(engine, admitted.refusal, binding->workload, "%s", binding->note);
            return NULL;
        }
    }
    const Shape *shape = binding_shape_in(engine, binding, cluster);
    if (binding->quota_held &&
        amounts_exceed(shape->request, binding_shape(engine, binding)->request))
        warn(engine, "a member's pods exceed their quota", binding->workload,
             "its pods ask for more in %s than its template does, and quota is charged for the "
             "template",
             cluster->name);
    return share_gated_shape(engine, share, shape);
}

const Shape *shapes_of_pod_object(Engine *engine, const Share *share, const Object *object)
{
    const Binding *binding = share->binding;
    Admission admission = admission_of(engine, object, NULL, share->cluster);
    if (object != binding->workload && binding->workload) {
        Admission owned = {0};
        add_owner(engine, &owned, binding->workload,
                  labels_get(admission.labels, SYM_TEMPLATE_HASH));
        admission.owner_selector = owned.owner_selector;
        admission.daemon = owned.daemon;
    }
    ResourceFlavor flavors = quota_flavors_combined(engine->quota, binding->flavors);
    admission.flavor_labels = flavors.node_labels;
    admission.flavor_tolerations = flavors.tolerations;
    return admit(engine, object, admission, share->cluster).shape;
}

void shapes_label_jobs(Engine *engine)
{
    engine->labels_jobs = true;
    FOR_EACH_BINDING (binding, engine) {
        if (!binding_is_kind(binding, KIND_JOB))
            continue;
        binding_forget_shapes(binding);
        FOR_EACH_SHARE (share, binding) {
            FOR_EACH_POD (pod, share) {
                Shape shape = *pod->shape;
                shape.labels = with_job_name(engine->pool, shape.labels, binding->workload->name);
                if (shape.labels.at != pod->shape->labels.at)
                    pod_reshape(engine, pod, shape_share(engine->pool, &shape));
            }
        }
    }
}
