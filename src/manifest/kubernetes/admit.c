/* admit.c - the API server's admission, in its order: fields whose feature is off are dropped,
 * limit ranges and the runtime class add theirs, and label keys join their selectors. */
#include "manifest/kubernetes/admit.h"

#include "manifest/kubernetes/limit_range.h"
#include "manifest/kubernetes/pod_requests.h"
#include "manifest/kubernetes/pod_tolerations.h"

enum { FEW_CONTAINERS = 8 };

typedef struct {
    Pool *pool;
    const PodAdmission *admission;
    PodSpec pod;
    Arena *arena; /* NULL until it is needed; a plain pod needs none */
    const char *refusal;
} Admitting;

static Arena *arena_of(Admitting *work)
{
    if (!work->arena)
        work->arena = arena_new();
    return work->arena;
}

static void refuse_pod(Admitting *work, const char *why)
{
    if (!work->refusal && !work->admission->stored)
        work->refusal = why;
}

static bool is_off(const Admitting *work, Feature feature)
{
    return work->admission->features_off & feature;
}

/* This is the part of dropDisabledFields that concerns resources. */
static void drop_resource_features(Admitting *work)
{
    PodSpec *pod = &work->pod;
    if (is_off(work, FEATURE_POD_LEVEL_RESOURCES))
        pod->resources = (ResourceRequirements){0};
    if (!is_off(work, FEATURE_SIDECARS) || !(pod->features & FEATURE_SIDECARS))
        return;
    Container *plain =
        arena_copy(arena_of(work), pod->containers.at, pod->containers.count * sizeof *plain);
    for (size_t i = 0; i < pod->containers.count; i++)
        if (plain[i].role == ROLE_SIDECAR)
            plain[i].role = ROLE_INIT;
    pod->containers.at = plain;
}

static void apply_limit_ranges(Admitting *work)
{
    ObjectList ranges = work->admission->limit_ranges;
    if (ranges.count == 0)
        return;
    work->pod.containers = limit_ranges_fill(arena_of(work), ranges, work->pod.containers);
    refuse_pod(work, limit_ranges_refusal(work->pool, ranges, &work->pod));
}

static void select_nodes_by(Admitting *work, Labels more)
{
    Labels own = work->pod.node_selector;
    if (more.count == 0)
        return;
    Label *all = ARENA_NEW(arena_of(work), Label, own.count + more.count);
    size_t count = 0;
    FOR_EACH (label, more)
        all[count++] = *label;
    FOR_EACH (label, own)
        if (!labels_get(more, label->key))
            all[count++] = *label;
    work->pod.node_selector = labels_share(work->pool, all, count);
}

static void apply_runtime_class(Admitting *work, const PodTemplate *template)
{
    PodSpec *pod = &work->pod;
    const RuntimeClass *class = work->admission->runtime_class;
    if (!class && template->runtime_class)
        return; /* an unknown class is for the caller to report */
    ResourceList overhead = class ? class->overhead : (ResourceList){0};
    if (pod->overhead.count > 0 && pod->overhead.at != overhead.at)
        refuse_pod(work, overhead.count > 0
                             ? "spec.overhead: Forbidden: Pod's Overhead doesn't match "
                               "RuntimeClass's defined Overhead"
                             : "spec.overhead: Forbidden: Pod Overhead set without corresponding "
                               "RuntimeClass defined Overhead");
    if (overhead.count > 0)
        pod->overhead = overhead;
    if (!class)
        return;
    FOR_EACH (label, class->node_selector) {
        Sym own = labels_get(pod->node_selector, label->key);
        if (own && own != label->value)
            refuse_pod(work, pool_sym_printf(work->pool,
                                             "spec.nodeSelector[%s]: Forbidden: conflict: the pod "
                                             "has \"%s\", and its RuntimeClass \"%s\"",
                                             label->key, own, label->value));
    }
    select_nodes_by(work, class->node_selector);
}

static void apply_priority(Admitting *work, const PodTemplate *template, Shape *shape)
{
    const PodAdmission *admission = work->admission;
    bool keeps_own = admission->stored && template->has_priority;
    shape->priority = keeps_own ? template->priority : admission->priority;
    shape->never_preempts = template->never_preempts || (!keeps_own && admission->never_preempts);
    if (template->has_priority && template->priority != shape->priority)
        refuse_pod(work,
                   pool_sym_printf(work->pool,
                                   "spec.priority: Forbidden: the integer value of priority "
                                   "(%d) must not be provided in pod spec; priority admission "
                                   "controller computed %d from the given PriorityClass name",
                                   template->priority, shape->priority));
    if (template->never_preempts && !admission->never_preempts)
        refuse_pod(work, "spec.preemptionPolicy: Forbidden: the string value of PreemptionPolicy "
                         "(Never) must not be provided in pod spec; priority admission controller "
                         "computed PreemptLowerPriority from the given PriorityClass name");
}

/* applyMatchLabelKeysAndMismatchLabelKeys has already run on a stored pod, so its selector may
 * have the keys. */
static const Selector *with_keys(Admitting *work, const char *path, const Selector *selector,
                                 Syms keys, Operator op)
{
    if (keys.count == 0)
        return selector;
    size_t count = selector->requirements.count;
    Requirement *all = ARENA_NEW(arena_of(work), Requirement, count + keys.count);
    for (size_t i = 0; i < count; i++)
        all[i] = selector->requirements.at[i];
    FOR_EACH (key, keys) {
        Sym value = labels_get(work->admission->labels, *key);
        bool is_there = value && requirements_name(selector->requirements, *key);
        if (is_there && op == OPERATOR_IN && !work->refusal)
            refuse_pod(work, pool_sym_printf(work->pool,
                                             "%s: Invalid value: \"%s\": exists in both "
                                             "matchLabelKeys and labelSelector",
                                             path, *key));
        if (value && !(is_there && work->admission->stored))
            all[count++] = (Requirement){*key, LIST_SHARE(work->pool, &value, 1), op};
    }
    Selector merged = {LIST_SHARE(work->pool, all, count)};
    return POOL_SHARE(work->pool, &merged);
}

static SpreadConstraints admit_spread(Admitting *work, KeyedSpreads spread)
{
    SpreadConstraint *all = ARENA_NEW(arena_of(work), SpreadConstraint, spread.count);
    for (size_t i = 0; i < spread.count; i++) {
        all[i] = spread.at[i].constraint;
        if (!is_off(work, FEATURE_SPREAD_LABEL_KEYS))
            all[i].selector = with_keys(work, "spec.topologySpreadConstraints", all[i].selector,
                                        spread.at[i].keys.match, OPERATOR_IN);
        if (is_off(work, FEATURE_SPREAD_NODE_POLICIES)) {
            all[i].honors_affinity = true;
            all[i].honors_taints = false;
        }
    }
    return (SpreadConstraints)LIST_SHARE(work->pool, all, spread.count);
}

static PodTerms admit_terms(Admitting *work, KeyedTerms terms)
{
    PodTerm *all = ARENA_NEW(arena_of(work), PodTerm, terms.count);
    for (size_t i = 0; i < terms.count; i++) {
        PodTerm *term = &all[i];
        *term = terms.at[i].term;
        if (term->namespaces.count == 0 && !term->namespace_selector)
            term->namespaces = (Syms)LIST_SHARE(work->pool, &work->admission->ns, 1);
        if (is_off(work, FEATURE_AFFINITY_LABEL_KEYS))
            continue;
        const LabelKeys *keys = &terms.at[i].keys;
        term->selector = with_keys(work, "spec.affinity", term->selector, keys->match, OPERATOR_IN);
        term->selector =
            with_keys(work, "spec.affinity", term->selector, keys->mismatch, OPERATOR_NOT_IN);
    }
    return (PodTerms)LIST_SHARE(work->pool, all, terms.count);
}

static void admit_relations(Admitting *work, const PodRelations *relations, Shape *shape)
{
    shape->spread = admit_spread(work, relations->spread);
    PodAffinity affinity;
    affinity.required = admit_terms(work, relations->required);
    affinity.forbidden = admit_terms(work, relations->forbidden);
    affinity.preferred = admit_terms(work, relations->preferred);
    if (affinity.required.count + affinity.forbidden.count + affinity.preferred.count > 0)
        shape->affinity = POOL_SHARE(work->pool, &affinity);
}

static HostPorts host_ports(Admitting *work)
{
    size_t most = 0;
    FOR_EACH (container, work->pod.containers)
        most += container->ports.count;
    if (most == 0)
        return (HostPorts){0};
    HostPort *all = ARENA_NEW(arena_of(work), HostPort, most);
    size_t count = 0;
    FOR_EACH (container, work->pod.containers)
        FOR_EACH (port, container->ports)
            if (container->role != ROLE_INIT)
                all[count++] = (HostPort){port->address ? port->address : SYM_ANY_ADDRESS,
                                          port->port, port->protocol};
    return (HostPorts)LIST_SHARE(work->pool, all, count);
}

static Syms images(Admitting *work)
{
    Containers containers = work->pod.containers;
    Sym few[FEW_CONTAINERS];
    Sym *all =
        containers.count <= FEW_CONTAINERS ? few : ARENA_NEW(arena_of(work), Sym, containers.count);
    for (size_t i = 0; i < containers.count; i++)
        all[i] = containers.at[i].image;
    return (Syms)LIST_SHARE(work->pool, all, containers.count);
}

static Syms zero_requests(Admitting *work, Amounts request)
{
    Sym all[MOST_RESOURCES];
    Syms found = {all, 0};
    FOR_EACH (container, work->pod.containers)
        FOR_EACH (need, container->resources.requests)
            if (need->quantity == 0 && resource_is_extended(need->resource) &&
                !amounts_get(request, need->resource) && !syms_contain(found, need->resource) &&
                found.count < MOST_RESOURCES)
                all[found.count++] = need->resource;
    return (Syms)LIST_SHARE(work->pool, all, found.count);
}

static const NodeRules *node_rules(Admitting *work, const PodTemplate *template, Amounts request)
{
    NodeRules rules = {.node_selector = work->pod.node_selector,
                       .affinity = work->pod.affinity,
                       .tolerations = pod_tolerations(work->pool, &work->pod, work->admission),
                       .images = images(work),
                       .node_name = template->node_name,
                       .scheduler_name = template->scheduler_name,
                       .zero_requests = zero_requests(work, request)};
    return POOL_SHARE(work->pool, &rules);
}

static const PodLife *life_of(Pool *pool, const PodTemplate *template)
{
    const Annotations *annotations = template->annotations;
    PodLife life = {annotations ? annotations->ready_after : NO_TIME, template->spec->deadline,
                    annotations ? annotations->deletion_cost : 0};
    bool is_usual =
        life.ready_after == NO_TIME && life.deadline == NEVER && life.deletion_cost == 0;
    return is_usual ? NULL : POOL_SHARE(pool, &life);
}

Admitted admit_pod(Pool *pool, const PodTemplate *template, const PodAdmission *admission)
{
    Admitting work = {.pool = pool, .admission = admission, .pod = *template->spec};
    Shape shape = {.ns = admission->ns,
                   .labels = admission->labels,
                   .owner_selector = admission->owner_selector,
                   .life = life_of(pool, template),
                   .grace = work.pod.grace};
    if (!is_off(&work, FEATURE_SCHEDULING_GATES))
        shape.gates = template->gates;
    drop_resource_features(&work);
    if (!admission->stored) {
        apply_limit_ranges(&work);
        apply_runtime_class(&work, template);
    }
    apply_priority(&work, template, &shape);
    if (!pod_requests_add_up(pool, &work.pod, !is_off(&work, FEATURE_STORAGE_ISOLATION), &shape))
        work.refusal = pool_sym_printf(pool, "spec.containers: over the limit of %d resources",
                                       MOST_RESOURCES);
    select_nodes_by(&work, admission->flavor_labels);
    shape.rules = node_rules(&work, template, shape.request);
    shape.ports = host_ports(&work);
    if (work.pod.relations)
        admit_relations(&work, work.pod.relations, &shape);
    arena_free(work.arena);
    return (Admitted){shape_share(pool, &shape), work.refusal,
                      work.pod.features & admission->features_off};
}
