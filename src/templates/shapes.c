#include "templates/shapes.h"

#include "manifest/kubernetes/feature_gates.h"
#include "manifest/kubernetes/pod_spec.h"
#include "state/binding_groups.h"
#include "state/status.h"
#include "templates/classes.h"
#include "templates/dependents.h"
#include "templates/member_copy.h"

#include <string.h>

/* One pod set in one member that may change it. */
typedef struct {
    const Shape *shape; /* NULL until it is needed */
    int32_t count;      /* of one copy, or -1 if it is what the member is assigned */
    bool is_overridden; /* so it has its count and its failure */
    Sym failure;        /* of its overrides, or NULL */
} MemberSet;

typedef struct MemberSets {
    bool has_compared, size_varies; /* of the whole binding, and kept with its first set */
    uint32_t count;
    MemberSet at[]; /* by cluster id */
} MemberSets;

static const PodTemplate *template_of(const Object *workload, unsigned set)
{
    return workload_pod_set(workload->spec, set).template;
}

Labels labels_with_job_name(Pool *pool, Labels labels, Sym job)
{
    return labels_with(pool, labels_with(pool, labels, SYM_JOB_NAME, job), SYM_BATCH_JOB_NAME, job);
}

/* What the workload's controller puts on the pods that it makes. */
static void add_owner(const Engine *engine, PodAdmission *admission, const Object *workload,
                      unsigned set, Sym hash)
{
    const WorkloadSpec *spec = workload->spec;
    admission->daemon = workload->kind == KIND_DAEMON_SET;
    if (workload->kind == KIND_JOB && engine->templates.labels_jobs)
        admission->labels = labels_with_job_name(engine->pool, admission->labels, workload->name);
    Sym name_label = workload_grouping(spec)->name_label;
    if (name_label && engine->templates.labels_jobs)
        admission->labels =
            labels_with(engine->pool, admission->labels, name_label, workload->name);
    if (kind_is_replicated(workload->kind))
        admission->owner_selector = spec->selector;
    Sym own_hash = template_of(workload, set)->hash;
    if (!own_hash)
        return;
    hash = hash ? hash : own_hash;
    admission->labels =
        labels_with(engine->pool, admission->labels, shapes_hash_label(workload->kind), hash);
    if (workload->kind == KIND_DEPLOYMENT)
        admission->owner_selector =
            selector_with(engine->pool, spec->selector, SYM_TEMPLATE_HASH, OPERATOR_IN, hash);
}

static PodAdmission admission_of(const Engine *engine, const Object *workload, unsigned set,
                                 Sym hash, const Cluster *cluster)
{
    const PodTemplate *template = template_of(workload, set);
    Sym member = cluster ? cluster->name : NULL;
    PriorityClass class = class_of_pods(engine, workload, template, member);
    PodAdmission admission = {.ns = workload->ns,
                              .labels = template->labels,
                              .stored = keeps_stored_values(workload),
                              .priority = class.value,
                              .never_preempts = class.never_preempts,
                              .features_off = cluster ? cluster->spec->features_off : 0};
    if (template->runtime_class)
        admission.runtime_class = runtime_class_named(engine, template->runtime_class, member);
    add_owner(engine, &admission, workload, set, hash);
    return admission;
}

/* As Kueue's podset.Merge does. */
static void add_flavors(Engine *engine, PodAdmission *admission, Labels flavors)
{
    if (flavors.count == 0)
        return;
    ResourceFlavor all = quota_flavors_combined(engine->admission.quota, flavors);
    admission->flavor_labels = all.node_labels;
    admission->flavor_tolerations = all.tolerations;
}

static Admitted admit(Engine *engine, const PodTemplate *template, PodAdmission *admission,
                      const Cluster *cluster)
{
    if (!engine->catalog.by_kind[KIND_LIMIT_RANGE].first)
        return admit_pod(engine->pool, template, admission);
    g_autoptr(GPtrArray) ranges = g_ptr_array_new();
    catalog_collect_limit_ranges(&engine->catalog, admission->ns, cluster ? cluster->name : NULL,
                                 ranges);
    admission->limit_ranges = objects_in(ranges);
    return admit_pod(engine->pool, template, admission);
}

Admitted shapes_try(Engine *engine, const Object *pod, ObjectList limit_ranges)
{
    PodAdmission admission = admission_of(engine, pod, 0, NULL, NULL);
    admission.limit_ranges = limit_ranges;
    return admit_pod(engine->pool, template_of(pod, 0), &admission);
}

Amounts shapes_request_of(Engine *engine, const Object *workload, unsigned set,
                          const Cluster *cluster)
{
    PodAdmission admission = admission_of(engine, workload, set, NULL, cluster);
    return admit(engine, template_of(workload, set), &admission, cluster).shape->request;
}

const Shape *shapes_of_pod_object(Engine *engine, const Work *work, unsigned set,
                                  const Object *object)
{
    const Object *owner = work->binding->spec.workload;
    PodAdmission admission = admission_of(engine, object, 0, NULL, work->cluster);
    if (owner && owner != object) {
        PodAdmission owned = {0};
        add_owner(engine, &owned, owner, 0, labels_get(admission.labels, SYM_TEMPLATE_HASH));
        admission.owner_selector = owned.owner_selector;
        admission.daemon = owned.daemon;
    }
    add_flavors(engine, &admission, binding_flavors(work->binding, set));
    return admit(engine, template_of(object, 0), &admission, work->cluster).shape;
}

static Admitted admit_set(Engine *engine, const Binding *binding, unsigned set,
                          const Cluster *cluster, Labels flavors)
{
    const Object *copy = member_copy(engine, binding, cluster);
    if (cluster && copy != binding->spec.workload)
        classes_warn_of_unknown(engine, copy, template_of(copy, set), cluster);
    if (copy->ns != binding->spec.workload->ns)
        g_hash_table_add(engine->catalog.inhabited, (void *)copy->ns);
    PodAdmission admission = admission_of(engine, copy, set, binding->spec.template_hash, cluster);
    add_flavors(engine, &admission, flavors);
    return admit(engine, template_of(copy, set), &admission, cluster);
}

static const Shape *make_shape(Engine *engine, const Binding *binding, unsigned set,
                               const Cluster *cluster, Labels flavors)
{
    const Shape *shape = admit_set(engine, binding, set, cluster, flavors).shape;
    return shape_with_gates(engine->pool, shape, (Syms){0});
}

static const Shape *make_plain_shape(Engine *engine, const Binding *binding, unsigned set,
                                     Labels flavors)
{
    const Object *workload = binding->spec.workload;
    if (!workload)
        return binding_resource(binding)->shape;
    if (flavors.count > 0 || set > 0 || binding->spec.template_hash ||
        engine->templates.labels_jobs || engine->options.reference)
        return make_shape(engine, binding, set, NULL, flavors);
    /* Copies of one workload come in runs. */
    LastShape *last = &engine->templates.last_shape;
    if (!workload->parent || last->parent != workload->parent || last->spec != workload->spec)
        *last = (LastShape){workload->parent, workload->spec,
                            make_shape(engine, binding, set, NULL, flavors)};
    return last->shape;
}

void shapes_forget_last(Engine *engine)
{
    engine->templates.last_shape = (LastShape){0};
}

void shapes_label_jobs(Engine *engine)
{
    engine->templates.labels_jobs = true;
}

static MemberSets *member_sets(const Engine *engine, SetShapes *shapes)
{
    uint32_t had = shapes->others ? shapes->others->count : 0, count = engine->fleet.members->len;
    if (!shapes->others || had < count) {
        MemberSets *more = g_malloc0(sizeof *more + count * sizeof *more->at);
        if (shapes->others)
            memcpy(more, shapes->others, sizeof *more + had * sizeof *more->at);
        more->count = count;
        g_free(shapes->others);
        shapes->others = more;
    }
    return shapes->others;
}

const Shape *binding_find_shape(Engine *engine, const Binding *binding, unsigned set,
                                const Cluster *cluster, Labels flavors)
{
    SetShapes *shapes = &binding->sets[set].shapes;
    if (shapes->flavors.at != flavors.at) {
        *shapes = (SetShapes){.flavors = flavors, .others = shapes->others};
        for (uint32_t id = 0; shapes->others && id < shapes->others->count; id++)
            shapes->others->at[id].shape = NULL;
        dependents_note_flavors(engine, binding, flavors);
    }
    if (!cluster || !binding->spec.workload || binding_is_plain_in(binding, cluster)) {
        if (!shapes->plain)
            shapes->plain = make_plain_shape(engine, binding, set, flavors);
        return shapes->plain;
    }
    MemberSet *there = &member_sets(engine, shapes)->at[cluster->id];
    if (!there->shape)
        there->shape = make_shape(engine, binding, set, cluster, flavors);
    return there->shape;
}

typedef struct {
    Amounts request;
    size_t count;
    Sym at[MOST_RESOURCES];
} Unrequested;

static void note_if_unrequested(Unrequested *found, Sym resource)
{
    if (!amounts_get(found->request, resource) && found->count < MOST_RESOURCES &&
        !syms_contain((Syms){found->at, found->count}, resource))
        found->at[found->count++] = resource;
}

Syms binding_resources_without_amount(Engine *engine, const Binding *binding, unsigned set,
                                      Amounts request)
{
    Unrequested found;
    found.request = request;
    found.count = 0;
    FOR_EACH (amount, binding_request(engine, binding, set, NULL))
        note_if_unrequested(&found, amount->resource);
    const PodTemplate *template = binding_pod_set(binding, set).template;
    if (template)
        FOR_EACH (container, template->spec->containers)
            FOR_EACH (entry, container->resources.requests)
                note_if_unrequested(&found, entry->resource);
    return (Syms)LIST_SHARE(engine->pool, found.at, found.count);
}

static const MemberSet *overridden_set(Engine *engine, const Binding *binding, unsigned set,
                                       const Cluster *cluster)
{
    MemberSet *there = &member_sets(engine, &binding->sets[set].shapes)->at[cluster->id];
    if (!there->is_overridden) {
        Overridden copy =
            member_copy_under(engine, binding->spec.workload, binding->spec.overrides, cluster);
        there->count = member_copy_count(binding, copy.object, set, cluster);
        there->failure = copy.failure;
        there->is_overridden = true;
    }
    return there;
}

/* -1 unless an override sets it. */
static int32_t overridden_count(Engine *engine, const Binding *binding, unsigned set,
                                const Cluster *cluster)
{
    return binding->spec.overrides.count > 0 ? overridden_set(engine, binding, set, cluster)->count
                                             : -1;
}

Sym binding_find_override_failure(Engine *engine, const Binding *binding, const Cluster *cluster)
{
    return overridden_set(engine, binding, 0, cluster)->failure;
}

const Work *binding_work_without_copy(Engine *engine, const Binding *binding)
{
    if (binding->spec.overrides.count > 0)
        FOR_EACH_WORK (work, binding)
            if (work->target.assigned && binding_override_failure(engine, binding, work->cluster))
                return work;
    return NULL;
}

int32_t binding_find_count(Engine *engine, const Binding *binding, unsigned set,
                           const Assignment *assignment)
{
    int32_t count = overridden_count(engine, binding, set, assignment->cluster);
    if (count >= 0)
        return count;
    if (!binding->is_indivisible || assignment->replicas == 0)
        return assignment->replicas;
    const Parts *parts = binding->admission.parts;
    if (!parts)
        return binding_parallelism(binding, set);
    int32_t groups = parts->admitted + (binding->admission.quota_asked ? parts->asked : 0);
    return binding_pods_of_groups(binding, set, MIN(groups, binding_grouping(binding)->groups));
}

static bool changes_size(Engine *engine, const Binding *binding, const Cluster *cluster)
{
    FOR_EACH_SET (set, binding)
        if (overridden_count(engine, binding, set, cluster) >= 0 ||
            binding_request(engine, binding, set, cluster).at !=
                binding_request(engine, binding, set, NULL).at)
            return true;
    return false;
}

bool binding_size_varies(Engine *engine, const Binding *binding)
{
    const Cluster *home = binding->spec.home;
    if (home)
        return !binding_is_plain_in(binding, home) && changes_size(engine, binding, home);
    SetShapes *shapes = &binding->sets[0].shapes;
    if (shapes->others && shapes->others->has_compared)
        return shapes->others->size_varies;
    bool varies = false;
    FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters)
        varies = varies ||
                 (!binding_is_plain_in(binding, cluster) && changes_size(engine, binding, cluster));
    if (shapes->others) {
        shapes->others->has_compared = true;
        shapes->others->size_varies = varies;
    }
    return varies;
}

void binding_forget_shapes(Binding *binding)
{
    FOR_EACH_SET (set, binding) {
        binding->sets[set].shapes.version++;
        binding->sets[set].shapes.plain = NULL;
        g_clear_pointer(&binding->sets[set].shapes.others, g_free);
    }
}

void binding_forget_shapes_in(Binding *binding, ClusterList clusters)
{
    FOR_EACH_SET (set, binding) {
        MemberSets *others = binding->sets[set].shapes.others;
        if (!others)
            continue;
        others->has_compared = false;
        FOR_EACH (cluster, clusters)
            if ((*cluster)->id < others->count)
                others->at[(*cluster)->id] = (MemberSet){0};
    }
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

bool work_pods_are_forbidden(Engine *engine, const Work *work)
{
    const Binding *binding = work->binding;
    FOR_EACH_SET (set, binding)
        if (admit_set(engine, binding, set, work->cluster, binding_flavors(binding, set)).refusal)
            return true;
    return false;
}

/* An override may move a copy to another namespace. */
static bool may_meet_limit_ranges(const Engine *engine, const Binding *binding)
{
    return engine->catalog.by_kind[KIND_LIMIT_RANGE].first &&
           (binding->spec.overrides.count > 0 ||
            catalog_limit_ranges(&engine->catalog, binding_namespace(binding)));
}

const Shape *work_admit_pod(Engine *engine, const Work *work, unsigned set)
{
    Binding *binding = work->binding;
    const Object *workload = binding->spec.workload;
    const Cluster *cluster = work->cluster;
    if (workload && (cluster->spec->features_off || may_meet_limit_ranges(engine, binding) ||
                     template_of(workload, set)->runtime_class)) {
        Admitted admitted = admit_set(engine, binding, set, cluster, binding_flavors(binding, set));
        shapes_warn_of_dropped(engine, workload, cluster, admitted.dropped);
        if (admitted.refusal) {
            binding_set_note(binding, pool_sym_printf(engine->pool, "its pods are forbidden: %s",
                                                      admitted.refusal));
            warn(engine, admitted.refusal, workload, "%s", binding->status.note);
            return NULL;
        }
    }
    return binding_shape(engine, binding, set, cluster);
}

bool part_suits_template(Engine *engine, const Binding *binding, const QuotaJob *part)
{
    FOR_EACH_SET (set, binding)
        if (part->sets.at[set].request.at !=
            amounts_times(engine->pool, binding_request(engine, binding, set, NULL),
                          binding_pods_of_groups(binding, set, 1))
                .at)
            return false;
    return true;
}

const Shape *work_group_shape(Engine *engine, const Work *work, unsigned set, int64_t group)
{
    const Binding *binding = work->binding;
    const QuotaJob *part = binding_part(binding, group);
    const Shape *earlier = work->sets[set].spec.earlier;
    const Shape *shape = earlier ? earlier : work_admit_pod(engine, work, set);
    if (!shape || (part && !earlier && !part_suits_template(engine, binding, part)))
        return NULL;
    if (part && !earlier)
        shape = binding_shape_under(engine, binding, set, work->cluster,
                                    flavors_of_set(part->flavors, set));
    return work_gated_shape(engine, work, shape);
}

const Shape *work_gated_shape(Engine *engine, const Work *work, const Shape *shape)
{
    Syms gates = work->binding->spec.gates;
    if (gates.count == 0 || (work->cluster->spec->features_off & FEATURE_SCHEDULING_GATES))
        return shape;
    return shape_with_gates(engine->pool, shape, gates);
}
