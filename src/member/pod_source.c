/* pod_source.c - a pod as a manifest. Most pods have none until somebody asks. */
#include "member/pod_source.h"

#include "manifest/fields/resources.h"
#include "manifest/kubernetes/source.h"
#include "manifest/kubernetes/template_source.h"
#include "state/uid.h"
#include "templates/member_copy.h"
#include "templates/shapes.h"

static void set_text(Arena *arena, Value *map, const char *key, const char *text)
{
    value_set(map, key, value_new_string(arena, text));
}

static Value *append_map(Arena *arena, Value *list)
{
    return value_append(list, value_new(arena, VALUE_MAP));
}

/* Sets the key to a list of one map, and returns that map. */
static Value *set_sole_item(Arena *arena, Value *map, const char *key)
{
    return append_map(arena, value_set(map, key, value_new(arena, VALUE_LIST)));
}

static void drop(Value *map, const char *key)
{
    Value *field = value_get(map, key);
    if (field)
        value_remove(field);
}

static void set_labels(Arena *arena, Value *parent, const char *key, Labels labels)
{
    FOR_EACH (label, labels)
        set_text(arena, value_ensure_map(arena, parent, key), label->key, label->value);
}

static void set_amount(Arena *arena, Value *container, const char *side, const Amount *amount)
{
    Value *resources = value_ensure_map(arena, container, "resources");
    set_text(arena, value_ensure_map(arena, resources, side), amount->resource,
             amount_quantity(amount->resource, amount->value).text);
}

/* With the limits that these requests imply, without which the pod would be invalid. */
static void set_requests(Arena *arena, Value *container, Amounts requests, Qos qos)
{
    FOR_EACH (amount, requests) {
        Sym resource = amount->resource;
        if (resource == SYM_PODS)
            continue;
        set_amount(arena, container, "requests", amount);
        if (!resource_may_overcommit(resource) ||
            (qos == QOS_GUARANTEED && (resource == SYM_CPU || resource == SYM_MEMORY)))
            set_amount(arena, container, "limits", amount);
    }
}

/* Without a template, all that is known of a pod is what it asks for. */
static Value *spec_from_shape(Arena *arena, const Shape *shape)
{
    Value *spec = value_new(arena, VALUE_MAP);
    Value *container = set_sole_item(arena, spec, "containers");
    set_text(arena, container, "name", "replica");
    set_text(arena, container, "image", "unknown");
    set_requests(arena, container, shape->summary_request, (Qos)shape->qos);
    return spec;
}

/* An earlier template is not kept, so the first container stands for all that the pod holds. */
static void restore_own_requests(Arena *arena, Value *spec, const Shape *shape)
{
    const Value *containers = value_get(spec, "containers");
    if (!containers || !containers->first)
        return;
    drop(spec, "resources");
    drop(spec, "overhead");
    VALUE_FOR_EACH (container, value_get(spec, "initContainers"))
        drop(container, "resources");
    VALUE_FOR_EACH (container, containers)
        drop(container, "resources");
    set_requests(arena, containers->first, shape->request, (Qos)shape->qos);
}

static void name_owner(Arena *arena, Value *metadata, const Binding *binding)
{
    ApiKind api = binding_workload_api(binding);
    Sym uid = binding->spec.workload ? binding->spec.workload->uid : binding_resource(binding)->uid;
    Value *owner = set_sole_item(arena, metadata, "ownerReferences");
    set_text(arena, owner, "apiVersion", api.api_version);
    set_text(arena, owner, "kind", api.kind_name);
    set_text(arena, owner, "name", binding_workload_name(binding));
    if (uid)
        set_text(arena, owner, "uid", uid);
    value_set(owner, "controller", value_new_bool(arena, true));
    value_set(owner, "blockOwnerDeletion", value_new_bool(arena, true));
}

/* Its controller adds these labels; a shape leaves them out so that pods can share it. */
static void label_identity(Arena *arena, Value *metadata, const Pod *pod, const char *name)
{
    const Binding *binding = pod->work->binding;
    if (binding_object(binding)->kind == KIND_JOB) {
        Value *labels = value_ensure_map(arena, metadata, "labels");
        set_text(arena, labels, SYM_JOB_NAME, binding->spec.workload->name);
        set_text(arena, labels, SYM_BATCH_JOB_NAME, binding->spec.workload->name);
    } else if (binding_grouping(binding)->name_label) {
        set_text(arena, value_ensure_map(arena, metadata, "labels"),
                 binding_grouping(binding)->name_label, binding->spec.workload->name);
    } else if (binding_object(binding)->kind == KIND_STATEFUL_SET) {
        Value *labels = value_ensure_map(arena, metadata, "labels");
        set_text(arena, labels, "statefulset.kubernetes.io/pod-name", name);
        set_text(arena, labels, "apps.kubernetes.io/pod-index",
                 arena_printf(arena, "%u", pod->ordinal));
    }
}

/* As a DaemonSet's controller does. */
static void tie_to_node(Arena *arena, Value *spec, const Node *node)
{
    Value *affinity =
        value_ensure_map(arena, value_ensure_map(arena, spec, "affinity"), "nodeAffinity");
    Value *required =
        value_ensure_map(arena, affinity, "requiredDuringSchedulingIgnoredDuringExecution");
    Value *field =
        set_sole_item(arena, set_sole_item(arena, required, "nodeSelectorTerms"), "matchFields");
    set_text(arena, field, "key", SYM_METADATA_NAME);
    set_text(arena, field, "operator", "In");
    value_append(value_set(field, "values", value_new(arena, VALUE_LIST)),
                 value_new_string(arena, node->object->name));
}

static Value *render(Engine *engine, const Pod *pod, Arena *arena)
{
    const Binding *binding = pod->work->binding;
    const Cluster *cluster = pod->work->cluster;
    const Object *owner = member_copy(engine, binding, cluster);
    const Value *template = owner ? workload_template_source(arena, owner, pod->set) : NULL;
    const char *name = arena_printf(arena, "%s", strchr(pod_name(pod).text, '/') + 1);

    Value *source = value_new(arena, VALUE_MAP);
    set_text(arena, source, "apiVersion", "v1");
    set_text(arena, source, "kind", "Pod");
    Value *metadata = value_ensure_map(arena, source, "metadata");
    set_text(arena, metadata, "name", name);
    set_text(arena, metadata, "namespace", pod->shape->ns);
    set_labels(arena, metadata, "labels", pod->shape->labels);
    label_identity(arena, metadata, pod, name);
    const Value *annotations = value_at(template, "metadata.annotations");
    if (value_is(annotations, VALUE_MAP))
        value_set(metadata, "annotations", value_copy(arena, annotations));
    name_owner(arena, metadata, binding);

    const Value *written = value_get(template, "spec");
    Value *spec = value_set(
        source, "spec", written ? value_copy(arena, written) : spec_from_shape(arena, pod->shape));
    if (written && shapes_request_of(engine, owner, pod->set, cluster).at != pod->shape->request.at)
        restore_own_requests(arena, spec, pod->shape);
    if (pod->tied && pod->node)
        tie_to_node(arena, spec, pod->node);
    return source;
}

static void set_gates(Arena *arena, Value *spec, Syms gates)
{
    drop(spec, "schedulingGates");
    Value *list = value_new(arena, VALUE_LIST);
    FOR_EACH (gate, gates)
        set_text(arena, append_map(arena, list), "name", *gate);
    if (gates.count > 0)
        value_set(spec, "schedulingGates", list);
}

Value *engine_pod_source(Engine *engine, const Pod *pod, Arena *arena)
{
    Value *source = pod->object ? object_source(arena, pod->object) : render(engine, pod, arena);
    drop(source, "status");
    Value *spec = value_ensure_map(arena, source, "spec");
    set_gates(arena, spec, pod->shape->gates);
    set_labels(arena, spec, "nodeSelector", pod->shape->rules->node_selector);
    value_set(spec, "priority", value_new_integer(arena, pod->shape->priority));
    if (pod->node && pod->state >= POD_RUNNING)
        set_text(arena, spec, "nodeName", pod->node->object->name);
    return source;
}

Value *pod_source_with_uids(const Pod *pod, Arena *arena, void *context)
{
    Engine *engine = context;
    Time date = engine->options.database_date;
    Value *source = engine_pod_source(engine, pod, arena);
    Value *metadata = value_ensure_map(arena, source, "metadata");
    Identity identity = identity_of_pod(pod, engine->fleet.clusters->len == 1);
    set_text(arena, metadata, "uid", uid_text(arena, date, pod->object, identity));

    const Object *workload = pod->work->binding->spec.workload;
    const Entry *owner =
        workload && !pod->object ? catalog_entry_of(&engine->catalog, workload) : NULL;
    if (owner)
        set_text(arena, value_get(metadata, "ownerReferences")->first, "uid",
                 uid_text(arena, date, workload, (Identity){SERIES_OBJECT, owner->stored.serial}));
    return source;
}
