/* kueue.c - Kueue's small kinds: flavors, local queues, priority classes and admission checks. */
#include "manifest/kueue/kueue.h"

#include "manifest/fields/kind.h"

#define MOST_FLAVOR_ITEMS 8

void kueue_limit_items(Decoder *decoder, Value *map, const char *key, uint32_t most)
{
    const Value *items = field_any(map, key);
    if ((value_is(items, VALUE_LIST) || value_is(items, VALUE_MAP)) && items->length > most)
        field_error(decoder, map, key, "Too many: %u: must have at most %u items", items->length,
                    most);
}

void kueue_warn_unsimulated(Decoder *decoder, Value *map, const char *key, const char *what)
{
    if (field_any(map, key))
        field_warn(decoder, what, map, key, "%s is not simulated", what);
}

StopPolicy kueue_stop_policy(Decoder *decoder, Value *spec)
{
    return field_choice(decoder, spec, "stopPolicy", "None Hold HoldAndDrain", STOP_NONE);
}

const void *decode_resource_flavor(Decoder *decoder, Value *document, Object *object)
{
    (void)object;
    Value *spec = field_map(decoder, document, "spec");
    ResourceFlavor flavor;
    flavor.node_labels = field_labels(decoder, spec, "nodeLabels");
    flavor.node_taints = field_taints(decoder, spec, "nodeTaints");
    flavor.tolerations = field_tolerations(decoder, spec, "tolerations");
    kueue_limit_items(decoder, spec, "nodeLabels", MOST_FLAVOR_ITEMS);
    kueue_limit_items(decoder, spec, "nodeTaints", MOST_FLAVOR_ITEMS);
    kueue_limit_items(decoder, spec, "tolerations", MOST_FLAVOR_ITEMS);
    if (field_sym(decoder, spec, "topologyName") && flavor.node_labels.count == 0)
        field_error(decoder, spec, "nodeLabels",
                    "at least one nodeLabel is required when topology is set");
    kueue_warn_unsimulated(decoder, spec, "topologyName", "topology-aware scheduling");
    fields_known(decoder, spec, "nodeLabels nodeTaints tolerations topologyName");
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &flavor);
}

static void warn_if_default(Decoder *decoder, const Value *document, const Object *object,
                            Sym label)
{
    if (object->name == SYM_DEFAULT)
        field_warn(decoder, object->kind_name, value_get(document, "metadata"), "name",
                   "Kueue's defaulting is not simulated: this applies only to workloads with the "
                   "label %s: default",
                   label);
}

const void *decode_local_queue(Decoder *decoder, Value *document, Object *object)
{
    warn_if_default(decoder, document, object, SYM_QUEUE_NAME);
    Value *spec = field_map(decoder, document, "spec");
    LocalQueue queue;
    queue.cluster_queue = field_sym(decoder, spec, "clusterQueue");
    queue.stop_policy = kueue_stop_policy(decoder, spec);
    kueue_warn_unsimulated(decoder, spec, "fairSharing", "fair sharing");
    fields_known(decoder, spec, "clusterQueue stopPolicy fairSharing");
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &queue);
}

const void *decode_workload_priority_class(Decoder *decoder, Value *document, Object *object)
{
    warn_if_default(decoder, document, object, SYM_QUEUE_PRIORITY);
    field_require(decoder, document, "value");
    field_sym(decoder, document, "description");
    PriorityClass class = {
        .value = (int32_t)field_integer(decoder, document, "value", INT32_MIN, INT32_MAX, 0)};
    fields_known(decoder, document, "apiVersion kind metadata value description");
    return POOL_SHARE(decoder->pool, &class);
}

const void *decode_admission_check(Decoder *decoder, Value *document, Object *object)
{
    (void)object;
    Value *spec = field_map(decoder, document, "spec");
    if (g_strcmp0(field_sym(decoder, spec, "controllerName"), "kueue.x-k8s.io/multikueue") == 0)
        kueue_warn_unsimulated(decoder, spec, "controllerName", "dispatch by MultiKueue");
    AdmissionCheck check = {
        field_choice(decoder, spec, "preemptionPolicy", "Anytime AfterCheckPassedOrOnDemand", 0)};
    fields_known(decoder, spec, "controllerName parameters retryDelayMinutes preemptionPolicy");
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &check);
}
