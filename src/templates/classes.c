#include "templates/classes.h"

#include "state/state.h"

bool is_default_class(const Object *object)
{
    return object->kind == KIND_PRIORITY_CLASS &&
           ((const PriorityClass *)object->spec)->global_default;
}

void classes_follow(Engine *engine, const Object *old, const Object *next)
{
    GSList **defaults = &engine->templates.default_classes;
    if (old && is_default_class(old))
        *defaults = g_slist_remove(*defaults, old);
    if (next && is_default_class(next))
        *defaults = g_slist_prepend(*defaults, (void *)next);
}

/* The lowest, and of equals the oldest. */
static bool is_rather_default(const Engine *engine, const Object *a, const Object *b)
{
    const PriorityClass *first = a->spec, *second = b->spec;
    if (first->value != second->value)
        return first->value < second->value;
    return catalog_entry_of(&engine->catalog, a)->position <
           catalog_entry_of(&engine->catalog, b)->position;
}

static const PriorityClass *default_class(const Engine *engine, Sym cluster)
{
    const Object *best = NULL;
    for (const GSList *each = engine->templates.default_classes; each; each = each->next) {
        const Object *class = each->data;
        if ((!class->cluster || class->cluster == cluster) &&
            (!best || is_rather_default(engine, class, best)))
            best = class;
    }
    return best ? best->spec : NULL;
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

const PriorityClass *system_priority_class(Sym name)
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
    const PriorityClass *class = system_priority_class(name);
    return class ? class : spec_named(engine, KIND_PRIORITY_CLASS, name, cluster);
}

bool keeps_stored_values(const Object *workload)
{
    return workload->kind == KIND_POD && workload->uid;
}

PriorityClass class_of_pods(const Engine *engine, const Object *workload,
                            const PodTemplate *template, Sym cluster)
{
    PriorityClass own = {.value = template->priority, .never_preempts = template->never_preempts};
    if (keeps_stored_values(workload) && template->has_priority)
        return own;
    const PriorityClass *class = priority_class_named(engine, template->priority_class, cluster);
    return class ? *class : own;
}

/* As in Kueue: the class of the whole, or else of the first pod set that names one. */
static PriorityClass class_of_workload(const Engine *engine, const Object *workload, Sym cluster)
{
    const WorkloadSpec *spec = workload->spec;
    Sym name = workload_grouping(spec)->priority_class;
    const PriorityClass *class = name ? priority_class_named(engine, name, cluster) : NULL;
    if (class)
        return *class;
    const PodTemplate *template = spec->template;
    FOR_EACH (set, spec->further_sets)
        if (!template->priority_class && set->template->priority_class)
            template = set->template;
    return class_of_pods(engine, workload, template, cluster);
}

PriorityClass class_of_binding(const Engine *engine, const Binding *binding)
{
    Sym home = binding->spec.home ? binding->spec.home->name : NULL;
    const Object *workload = binding->spec.workload;
    PriorityClass rank = workload ? class_of_workload(engine, workload, home) : (PriorityClass){0};

    Sym name = binding->spec.policy
                   ? ((const PropagationPolicy *)binding->spec.policy->spec)->priority_class
                   : NULL;
    const PriorityClass *class = name ? priority_class_named(engine, name, NULL) : NULL;
    if (class)
        rank = *class;
    name = labels_get(binding_object(binding)->labels, SYM_QUEUE_PRIORITY);
    class = name ? spec_named(engine, KIND_WORKLOAD_PRIORITY_CLASS, name, home) : NULL;
    if (class)
        rank.value = class->value;
    if (binding->spec.resource_binding && binding_resource(binding)->has_priority)
        rank.value = binding_resource(binding)->priority;
    return rank;
}

void classes_warn_of_policy(Engine *engine, const Object *policy)
{
    Sym name = policy ? ((const PropagationPolicy *)policy->spec)->priority_class : NULL;
    if (name && !priority_class_named(engine, name, NULL))
        warn(engine, "absent class of a policy", policy,
             "schedulePriority: no PriorityClass is named \"%s\", so its workloads keep their own "
             "priorities",
             name);
}

void classes_warn_of_unknown(Engine *engine, const Object *copy, const PodTemplate *template,
                             const Cluster *cluster)
{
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

const RuntimeClass *runtime_class_named(const Engine *engine, Sym name, Sym cluster)
{
    return spec_named(engine, KIND_RUNTIME_CLASS, name, cluster);
}
