#include "intake/inference.h"

#include "manifest/decoder.h"
#include "manifest/fields/kind.h"
#include "state/state.h"

typedef struct {
    Draft *draft;
    GPtrArray *objects;
    Draft owners;
    GHashTable *defaults; /* member to its default PriorityClass; SYM_EMPTY if in doubt */
    Arena *arena;
} Inference;

static const PodTemplate *template_of(const Object *workload)
{
    return ((const WorkloadSpec *)workload->spec)->template;
}

static bool is_stored_pod(const Object *object)
{
    return object->kind == KIND_POD && object->uid;
}

static bool lacks_priority_class(const Draft *draft, const Object *pod)
{
    const PodTemplate *template = template_of(pod);
    Sym name = template->priority_class;
    return name && template->has_priority && template->priority <= PRIORITY_HIGHEST_OF_USERS &&
           !g_str_has_prefix(name, "system-") &&
           !draft_lookup(draft, KIND_PRIORITY_CLASS, NULL, name, pod->cluster);
}

static bool lacks_runtime_class(const Draft *draft, const Object *pod)
{
    Sym name = template_of(pod)->runtime_class;
    return name && !draft_lookup(draft, KIND_RUNTIME_CLASS, NULL, name, pod->cluster);
}

static const Object *owner_of(const Inference *inference, const Object *pod)
{
    const Catalog *owners = draft_changes(&inference->owners);
    if (!pod->owner || !owners)
        return NULL;
    Target target = owner_target(pod, owner_kind(pod->owner), pod->cluster);
    return catalog_lookup_target(owners, &target);
}

static bool names_priority_class(const WorkloadSpec *workload)
{
    for (unsigned set = 0; set < workload_set_count(workload); set++)
        if (workload_pod_set(workload, set).template->priority_class)
            return true;
    return workload_grouping(workload)->priority_class != NULL;
}

/* The pod's spec as its owner has it; NULL if that is absent, or keeps it in a place of its own. */
static const Value *spec_in_owner(const Inference *inference, const Object *pod)
{
    const Object *owner = owner_of(inference, pod);
    return owner && workload_set_count(owner->spec) == 1
               ? value_at(object_source(inference->arena, owner), "spec.template.spec")
               : NULL;
}

static void vote_for_default(Inference *inference, Sym member, Sym class)
{
    Sym earlier = g_hash_table_lookup(inference->defaults, member);
    g_hash_table_insert(inference->defaults, (void *)member,
                        (void *)(!earlier || earlier == class ? class : SYM_EMPTY));
}

/* Admission writes the default's name into each pod whose template has none. So would a webhook,
 * which is why all pods must agree. */
static void find_defaults(Inference *inference)
{
    FOR_EACH_IN (const Object, object, inference->objects) {
        if (object->kind == KIND_PRIORITY_CLASS &&
            ((const PriorityClass *)object->spec)->global_default)
            vote_for_default(inference, object->cluster, object->name);
        if (!is_stored_pod(object))
            continue;
        Sym class = template_of(object)->priority_class;
        const Object *owner = owner_of(inference, object);
        if (!class || (owner && !names_priority_class(owner->spec)))
            vote_for_default(inference, object->cluster, class ? class : SYM_EMPTY);
    }
}

static Value *new_class(Arena *arena, const char *version, const char *kind, Sym name)
{
    Value *class = value_new(arena, VALUE_MAP);
    value_add(class, "apiVersion", value_new_string(arena, version));
    value_add(class, "kind", value_new_string(arena, kind));
    value_add(value_ensure_map(arena, class, "metadata"), "name", value_new_string(arena, name));
    return class;
}

static Value *priority_class_of(const Inference *inference, const Object *pod)
{
    Arena *arena = inference->arena;
    const PodTemplate *template = template_of(pod);
    Sym name = template->priority_class;
    Value *class = new_class(arena, "scheduling.k8s.io/v1", "PriorityClass", name);
    value_add(class, "value", value_new_integer(arena, template->priority));
    if (template->never_preempts)
        value_add(class, "preemptionPolicy", value_new_string(arena, "Never"));
    if (g_hash_table_lookup(inference->defaults, pod->cluster) == name)
        value_add(class, "globalDefault", value_new_bool(arena, true));
    return class;
}

static bool tolerates_key_of(const Value *list, const Value *wanted)
{
    VALUE_FOR_EACH (item, list)
        if (g_strcmp0(value_text(value_get(item, "key")), value_text(value_get(wanted, "key"))) ==
            0)
            return true;
    return false;
}

/* What the pod has and its template has not, less the tolerations that Kubernetes itself adds. */
static Value *scheduling_added(Arena *arena, const Value *spec, const Value *template)
{
    Value *scheduling = value_new(arena, VALUE_MAP);
    Value *labels = value_ensure_map(arena, scheduling, "nodeSelector");
    VALUE_FOR_EACH (label, value_get(spec, "nodeSelector"))
        if (!value_get(value_get(template, "nodeSelector"), label->key))
            value_add(labels, label->key, value_copy(arena, label));
    Value *tolerations = value_add(scheduling, "tolerations", value_new(arena, VALUE_LIST));
    VALUE_FOR_EACH (toleration, value_get(spec, "tolerations")) {
        const char *key = value_text(value_get(toleration, "key"));
        if (!tolerates_key_of(value_get(template, "tolerations"), toleration) &&
            !(key && g_str_has_prefix(key, "node.kubernetes.io/")))
            value_append(tolerations, value_copy(arena, toleration));
    }
    return scheduling;
}

static Value *runtime_class_of(const Inference *inference, const Object *pod)
{
    Arena *arena = inference->arena;
    Value *class =
        new_class(arena, "node.k8s.io/v1", "RuntimeClass", template_of(pod)->runtime_class);
    value_add(class, "handler", value_new_string(arena, "unknown"));
    const Value *spec = value_get(object_source(arena, pod), "spec");
    if (value_get(spec, "overhead"))
        value_add(value_ensure_map(arena, class, "overhead"), "podFixed",
                  value_copy(arena, value_get(spec, "overhead")));
    const Value *template = spec_in_owner(inference, pod);
    if (template)
        value_add(class, "scheduling", scheduling_added(arena, spec, template));
    return class;
}

static void add_class(Inference *inference, Value *class, Sym member)
{
    Engine *engine = inference->draft->engine;
    const Object *object = decode_object(engine->decoder, class);
    if (!object)
        return;
    if (member)
        object = object_in_cluster(engine->pool, object, member);
    draft_put(inference->draft, object);
    g_ptr_array_add(inference->objects, (void *)object);
}

static void infer_from(Inference *inference, const Object *pod)
{
    if (lacks_priority_class(inference->draft, pod))
        add_class(inference, priority_class_of(inference, pod), pod->cluster);
    if (lacks_runtime_class(inference->draft, pod))
        add_class(inference, runtime_class_of(inference, pod), pod->cluster);
}

void infer_classes(Draft *draft, GPtrArray *objects)
{
    g_autoptr(GPtrArray) witnesses = g_ptr_array_new();
    FOR_EACH_IN (const Object, object, objects)
        if (is_stored_pod(object) &&
            (lacks_priority_class(draft, object) || lacks_runtime_class(draft, object)))
            g_ptr_array_add(witnesses, (void *)object);
    if (witnesses->len == 0)
        return;

    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) defaults = g_hash_table_new(NULL, NULL);
    Inference inference = {
        .draft = draft, .objects = objects, .defaults = defaults, .arena = arena};
    draft_init(&inference.owners, draft->engine);
    FOR_EACH_IN (const Object, object, objects)
        if (kind_is_workload(object->kind) && object->kind != KIND_POD)
            draft_put(&inference.owners, object);
    find_defaults(&inference);
    /* A pod tells more when it can be compared with its template. */
    FOR_EACH_IN (const Object, pod, witnesses)
        if (owner_of(&inference, pod))
            infer_from(&inference, pod);
    FOR_EACH_IN (const Object, pod, witnesses)
        infer_from(&inference, pod);
    draft_clear(&inference.owners);
}
