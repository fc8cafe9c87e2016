#include "templates/dependents.h"

#include "model/override_policy.h"
#include "templates/classes.h"

/* What an override makes of a template is not known until a member needs it. */
static bool may_change_admission(const Overrider *overrider)
{
    return overrider_mentions(overrider, "ClassName") ||
           overrider_mentions(overrider, "namespace") ||
           (overrider->kind == OVERRIDER_PLAINTEXT && g_str_equal(overrider->target, "/metadata"));
}

static bool overrides_may_change_admission(const Binding *binding)
{
    FOR_EACH (policy, binding->spec.overrides)
        FOR_EACH (rule, ((const OverridePolicy *)(*policy)->spec)->rules)
            FOR_EACH (overrider, rule->overriders)
                if (may_change_admission(overrider))
                    return true;
    return false;
}

/* Of the bindings whose overrides may. */
static Heading heading_of_unforeseen(void)
{
    return heading_of_object(KIND_OTHER, NULL, NULL);
}

static Sym class_of_policy(const Binding *binding)
{
    const Object *policy = binding->spec.policy;
    return policy ? ((const PropagationPolicy *)policy->spec)->priority_class : NULL;
}

static bool templates_name(const Binding *binding, const Object *class)
{
    if (class->kind == KIND_PRIORITY_CLASS &&
        class->name == binding_grouping(binding)->priority_class)
        return true;
    FOR_EACH_SET (set, binding) {
        const PodTemplate *template = binding_pod_set(binding, set).template;
        if (template &&
            class->name == (class->kind == KIND_RUNTIME_CLASS ? template->runtime_class
                                                              : template->priority_class))
            return true;
    }
    return false;
}

bool binding_is_shaped_by(const Binding *binding, const Object *object)
{
    switch (object->kind) {
    case KIND_RESOURCE_FLAVOR:
        return flavors_include(binding->admission.flavors, object->name);
    case KIND_WORKLOAD_PRIORITY_CLASS:
        return labels_get(binding_object(binding)->labels, SYM_QUEUE_PRIORITY) == object->name;
    case KIND_LIMIT_RANGE:
        return binding_namespace(binding) == object->ns || overrides_may_change_admission(binding);
    default:
        return is_default_class(object) || templates_name(binding, object) ||
               (object->kind == KIND_PRIORITY_CLASS && class_of_policy(binding) == object->name) ||
               overrides_may_change_admission(binding);
    }
}

static void file_under(LabelFiles *files, const Binding *binding, Kind kind, Sym ns, Sym name)
{
    if (name && !label_files_has(files, heading_of_object(kind, ns, name), binding))
        label_files_add(files, heading_of_object(kind, ns, name), binding);
}

void dependents_note_flavors(Engine *engine, const Binding *binding, Labels flavors)
{
    if (engine->templates.dependents && !binding_is_deleted(binding))
        FOR_EACH (flavor, flavors)
            file_under(engine->templates.dependents, binding, KIND_RESOURCE_FLAVOR, NULL,
                       flavor->value);
}

static void file_by_templates(Engine *engine, const Binding *binding)
{
    LabelFiles *files = engine->templates.dependents;
    file_under(files, binding, KIND_PRIORITY_CLASS, NULL,
               binding_grouping(binding)->priority_class);
    FOR_EACH_SET (set, binding) {
        dependents_note_flavors(engine, binding, binding_flavors(binding, set));
        dependents_note_flavors(engine, binding, binding->sets[set].shapes.flavors);
        const PodTemplate *template = binding_pod_set(binding, set).template;
        if (template) {
            file_under(files, binding, KIND_PRIORITY_CLASS, NULL, template->priority_class);
            file_under(files, binding, KIND_RUNTIME_CLASS, NULL, template->runtime_class);
        }
    }
    if (overrides_may_change_admission(binding))
        label_files_add(files, heading_of_unforeseen(), binding);
}

/* Under a lazy policy it may keep a version that no PolicyIndex has. */
static void file_by_policy(LabelFiles *files, const Binding *binding, const Object *policy)
{
    file_under(files, binding, KIND_PRIORITY_CLASS, NULL, class_of_policy(binding));
    FOR_EACH (name, ((const PropagationPolicy *)policy->spec)->dependent_overrides)
        file_under(files, binding, policy_awaited_kind(policy), policy->ns, *name);
}

void dependents_file(Engine *engine, const Binding *binding)
{
    LabelFiles *files = engine->templates.dependents;
    if (!files)
        return;
    label_files_remove(files, binding);
    if (binding_is_deleted(binding))
        return;
    const Object *object = binding_object(binding);
    file_by_templates(engine, binding);
    if (binding->spec.policy)
        file_by_policy(files, binding, binding->spec.policy);
    file_under(files, binding, KIND_WORKLOAD_PRIORITY_CLASS, NULL,
               labels_get(object->labels, SYM_QUEUE_PRIORITY));
    file_under(files, binding, KIND_LOCAL_QUEUE, object->ns, admission_queue_of(binding));
    FOR_EACH (check, object->annotations->checks)
        file_under(files, binding, KIND_ADMISSION_CHECK, NULL, *check);
    policy_file_workload(files, workload_as_selected(object), binding);
}

static const LabelFiles *filed_bindings(Engine *engine)
{
    if (!engine->templates.dependents) {
        engine->templates.dependents = label_files_new();
        FOR_EACH_BINDING (binding, engine)
            dependents_file(engine, binding);
    }
    return engine->templates.dependents;
}

void dependents_gather(Engine *engine, const Object *object, GPtrArray *found)
{
    if (engine->options.reference || is_default_class(object) || !engine->bindings.first) {
        FOR_EACH_BINDING (binding, engine)
            if (!binding_is_deleted(binding))
                g_ptr_array_add(found, binding);
        return;
    }
    const LabelFiles *files = filed_bindings(engine);
    Kind kind = object->kind;
    label_files_gather(files, heading_of_object(kind, object->ns, object->name), found);
    if (kind_is_policy(kind))
        policy_gather_workloads(files, object, found);
    if (kind == KIND_LIMIT_RANGE)
        label_files_gather(files, (Heading){.ns = object->ns}, found);
    if (kind == KIND_LIMIT_RANGE || kind == KIND_PRIORITY_CLASS || kind == KIND_RUNTIME_CLASS)
        label_files_gather(files, heading_of_unforeseen(), found);
}
