/* catalog.c - the small kinds that pods refer to, or that refer to pods. */
#include "manifest/fields/kind.h"
#include "manifest/kubernetes/pod_spec.h"

#include <string.h>

const void *decode_namespace(Decoder *decoder, Value *document, Object *object)
{
    object->labels = labels_with(decoder->pool, object->labels, SYM_NAMESPACE_NAME, object->name);
    const Value *level =
        value_get(value_at(document, "metadata.labels"), "pod-security.kubernetes.io/enforce");
    if (value_text(level) && strcmp(level->text, "privileged") != 0)
        field_warn(decoder, NULL, level, NULL,
                   "Pod Security admission is not simulated: no pod is refused for it");
    fields_known(decoder, document, OBJECT_FIELDS);
    return NULL;
}

const void *decode_service(Decoder *decoder, Value *document, G_GNUC_UNUSED Object *object)
{
    Value *spec = field_map(decoder, document, "spec");
    Labels wanted = field_labels(decoder, spec, "selector");
    /* A StatefulSet's pod with a Service to itself is common, and is spread no differently. */
    FOR_EACH (label, wanted)
        if (!g_str_has_suffix(label->key, "/pod-name"))
            fields_select_pods_by(decoder, spec, "selector", label->key);
    fields_known(decoder, spec,
                 "ports selector clusterIP clusterIPs type externalIPs sessionAffinity "
                 "loadBalancerIP loadBalancerSourceRanges externalName externalTrafficPolicy "
                 "healthCheckNodePort publishNotReadyAddresses sessionAffinityConfig ipFamilies "
                 "ipFamilyPolicy allocateLoadBalancerNodePorts loadBalancerClass "
                 "internalTrafficPolicy trafficDistribution");
    fields_known(decoder, document, OBJECT_FIELDS);
    return wanted.count > 0 ? selector_of_labels(decoder, wanted) : NULL;
}

static void check_system_class(Decoder *decoder, Value *document, Sym name, PriorityClass given)
{
    int position = word_position(name, "system-cluster-critical system-node-critical");
    int32_t value = PRIORITY_CRITICAL + 1000 * position;
    if (position < 0)
        field_error(decoder, value_get(document, "metadata"), "name",
                    "Forbidden: priority class names with 'system-' prefix are reserved for "
                    "system use only");
    else if (given.value != value || given.global_default)
        field_error(decoder, document, "value",
                    "Forbidden: value of %s PriorityClass must be %d, and it is no default", name,
                    value);
}

const void *decode_priority_class(Decoder *decoder, Value *document, Object *object)
{
    PriorityClass class;
    class.value = (int32_t)field_integer(decoder, document, "value", INT32_MIN, INT32_MAX, 0);
    class.global_default = field_bool(decoder, document, "globalDefault", false);
    class.never_preempts = (int16_t)field_choice(decoder, document, "preemptionPolicy",
                                                 "PreemptLowerPriority Never", 0);
    if (g_str_has_prefix(object->name, "system-"))
        check_system_class(decoder, document, object->name, class);
    else if (class.value > PRIORITY_HIGHEST_OF_USERS)
        field_error(decoder, document, "value",
                    "Forbidden: maximum allowed value of a user defined priority is %d",
                    PRIORITY_HIGHEST_OF_USERS);
    fields_known(decoder, document,
                 "apiVersion kind metadata value globalDefault description preemptionPolicy");
    return POOL_SHARE(decoder->pool, &class);
}

const void *decode_runtime_class(Decoder *decoder, Value *document, G_GNUC_UNUSED Object *object)
{
    RuntimeClass class;
    class.handler = field_required_name(decoder, document, "handler", NAME_DNS_LABEL);
    Value *overhead = field_map(decoder, document, "overhead");
    class.overhead = field_resource_list(decoder, overhead, "podFixed");
    Value *scheduling = field_map(decoder, document, "scheduling");
    class.node_selector = field_labels(decoder, scheduling, "nodeSelector");
    class.tolerations = field_tolerations(decoder, scheduling, "tolerations");
    fields_known(decoder, overhead, "podFixed");
    fields_known(decoder, scheduling, "nodeSelector tolerations");
    fields_known(decoder, document, "apiVersion kind metadata handler overhead scheduling");
    return POOL_SHARE(decoder->pool, &class);
}

const void *decode_disruption_budget(Decoder *decoder, Value *document,
                                     G_GNUC_UNUSED Object *object)
{
    Value *spec = field_map(decoder, document, "spec");
    DisruptionBudget budget;
    budget.selector = field_pod_selector(decoder, spec, "selector");
    budget.min_available =
        field_portion(decoder, spec, "minAvailable", (IntOrPercent){.value = -1});
    budget.max_unavailable =
        field_portion(decoder, spec, "maxUnavailable", (IntOrPercent){.value = -1});
    if (budget.min_available.value >= 0 && budget.max_unavailable.value >= 0)
        field_invalid(decoder, spec, NULL, "minAvailable and maxUnavailable cannot be both set");
    budget.always_allows_unhealthy =
        field_choice(decoder, spec, "unhealthyPodEvictionPolicy", "IfHealthyBudget AlwaysAllow", 0);
    Value *status = field_map(decoder, document, "status");
    budget.allowed =
        (int32_t)field_integer(decoder, status, "disruptionsAllowed", 0, INT32_MAX, -1);
    fields_known(decoder, spec, "selector minAvailable maxUnavailable unhealthyPodEvictionPolicy");
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &budget);
}
