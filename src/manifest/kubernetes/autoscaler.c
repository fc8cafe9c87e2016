/* autoscaler.c - HorizontalPodAutoscaler, in autoscaling/v2 and v1. Karmada's FederatedHPA has the
 * spec of v2. */
#include "model/autoscaler.h"
#include "manifest/fields/definitions.h"
#include "manifest/fields/fields.h"

#define V1_ANNOTATION "autoscaling.alpha.kubernetes.io/"

enum { LONGEST_WINDOW = 3600, LONGEST_PERIOD = 1800 }; /* seconds */

static void read_target(Decoder *decoder, Value *spec, AutoscalerSpec *autoscaler)
{
    Value *reference = field_section(decoder, spec, "scaleTargetRef");
    const char *version = field_text(decoder, reference, "apiVersion");
    Sym kind = field_required_name(decoder, reference, "kind", NAME_PATH_SEGMENT);
    autoscaler->target_name = field_required_name(decoder, reference, "name", NAME_PATH_SEGMENT);
    const KindInfo *info = definitions_find_kind(decoder, version ? version : "v1", kind);
    Sym key = definition_key_for(decoder->pool, reference); /* its kind may yet be taught */
    bool is_scalable = info && (info->traits & TRAIT_SCALABLE);
    if (is_scalable || key) {
        autoscaler->target_kind = info ? info->kind : KIND_WORKLOAD;
        autoscaler->target_kind_name = kind;
        autoscaler->target_api_version = pool_sym(decoder->pool, version);
    }
    if (kind && !is_scalable && (info || !definitions_are_foreseen(decoder, key))) {
        field_warn(decoder, NULL, reference, "kind",
                   "berth has no %.100s of the apiVersion \"%.100s\" to scale, so it does nothing",
                   kind, version ? version : "");
    }
    fields_known(decoder, reference, "apiVersion kind name");
}

static int32_t read_positive(Decoder *decoder, Value *map, const char *key, int32_t most)
{
    return field_require(decoder, map, key) ? (int32_t)field_integer(decoder, map, key, 1, most, 1)
                                            : most;
}

/* Only a stored one can have been let through with a minimum of 0. */
static void read_bounds(Decoder *decoder, Value *spec, const Object *object,
                        AutoscalerSpec *autoscaler)
{
    autoscaler->least =
        (int32_t)field_integer(decoder, spec, "minReplicas", object->uid ? 0 : 1, INT32_MAX, 1);
    size_t errors = fields_error_count(decoder);
    autoscaler->most = read_positive(decoder, spec, "maxReplicas", INT32_MAX);
    if (autoscaler->most < autoscaler->least && fields_error_count(decoder) == errors)
        field_invalid(decoder, spec, "maxReplicas",
                      "must be greater than or equal to `minReplicas`");
}

/* As in the controller, the field that is given decides, whatever `type` says. */
static CpuTarget read_resource_target(Decoder *decoder, Value *source, Sym resource)
{
    Value *target = field_section(decoder, source, "target");
    if (field_require(decoder, target, "type"))
        field_choice(decoder, target, "type", "Utilization Value AverageValue", 0);
    CpuTarget read = {.is_utilization = !field_any(target, "averageValue")};
    if (read.is_utilization)
        read.value = read_positive(decoder, target, "averageUtilization", INT32_MAX);
    else if ((read.value = field_amount(decoder, target, "averageValue", resource, 1)) == 0)
        field_invalid(decoder, target, "averageValue", "must be positive");
    else if (field_any(target, "averageUtilization"))
        field_error(decoder, target, "averageValue",
                    "Forbidden: may not set both a target raw value and a target utilization");
    fields_known(decoder, target, "type value averageValue averageUtilization");
    return read;
}

/* False for any metric but the resource cpu. */
static bool read_metric(Decoder *decoder, Value *metric, CpuTarget *target)
{
    static const char *const sources[] = {"resource", "containerResource", "pods", "object",
                                          "external"};
    if (!field_item(decoder, metric) || !field_require(decoder, metric, "type"))
        return false;
    int type = field_choice(decoder, metric, "type",
                            "Resource ContainerResource Pods Object External", -1);
    Value *source = type >= 0 && field_require(decoder, metric, sources[type])
                        ? field_map(decoder, metric, sources[type])
                        : NULL;
    fields_known(decoder, metric, "type resource containerResource pods object external");
    if (!source || type > 0)
        return false;
    Sym resource = field_required_sym(decoder, source, "name");
    *target = read_resource_target(decoder, source, resource ? resource : SYM_CPU);
    fields_known(decoder, source, "name target");
    return resource == SYM_CPU;
}

static void read_metrics(Decoder *decoder, Value *spec, GArray *cpu, AutoscalerSpec *autoscaler)
{
    Value *metrics = field_bounded(decoder, field_list(decoder, spec, "metrics"));
    VALUE_FOR_EACH (metric, metrics) {
        CpuTarget target;
        if (read_metric(decoder, metric, &target))
            g_array_append_val(cpu, target);
        else
            autoscaler->has_other_metrics = true;
    }
}

static void read_policy(Decoder *decoder, Value *item, void *out)
{
    ScalingPolicy *policy = out;
    if (!field_item(decoder, item))
        return;
    if (field_require(decoder, item, "type"))
        policy->is_percent = field_choice(decoder, item, "type", "Pods Percent", 0);
    policy->value = read_positive(decoder, item, "value", INT32_MAX);
    policy->period = read_positive(decoder, item, "periodSeconds", LONGEST_PERIOD) * SECOND;
    fields_known(decoder, item, "type value periodSeconds");
}

static void read_rules(Decoder *decoder, Value *map, ScalingRules *rules)
{
    rules->window = field_integer(decoder, map, "stabilizationWindowSeconds", 0, LONGEST_WINDOW,
                                  rules->window / SECOND) *
                    SECOND;
    rules->select = field_choice(decoder, map, "selectPolicy", "Max Min Disabled", SELECT_MAX);
    Value *policies = field_bounded(decoder, field_list(decoder, map, "policies"));
    if (policies && policies->length == 0)
        field_error(decoder, policies, NULL, "Required value: must specify at least one Policy");
    else if (policies)
        rules->policies = (ScalingPolicies)READ_LIST(decoder, policies, ScalingPolicy, read_policy);
    if (field_any(map, "tolerance"))
        field_warn(decoder, NULL, map, "tolerance",
                   "ignored, as by Kubernetes 1.34: the tolerance is a tenth");
    fields_known(decoder, map, "stabilizationWindowSeconds selectPolicy policies tolerance");
}

static void read_behavior(Decoder *decoder, Value *spec, AutoscalerSpec *autoscaler)
{
    Value *behavior = field_map(decoder, spec, "behavior");
    autoscaler->has_behavior = behavior != NULL;
    read_rules(decoder, field_map(decoder, behavior, "scaleUp"), &autoscaler->up);
    read_rules(decoder, field_map(decoder, behavior, "scaleDown"), &autoscaler->down);
    fields_known(decoder, behavior, "scaleUp scaleDown");
}

/* What v1 has no field for, the API server shows in annotations. */
static void read_v1(Decoder *decoder, Value *document, GArray *cpu, AutoscalerSpec *autoscaler)
{
    Value *spec = value_get(document, "spec");
    const Value *annotations = value_at(document, "metadata.annotations");
    CpuTarget target = {
        field_integer(decoder, spec, "targetCPUUtilizationPercentage", 1, INT32_MAX, 0), true};
    if (target.value > 0)
        g_array_append_val(cpu, target);
    autoscaler->has_other_metrics = value_get(annotations, V1_ANNOTATION "metrics") != NULL;
    if (value_get(annotations, V1_ANNOTATION "behavior"))
        field_warn(decoder, NULL, annotations, V1_ANNOTATION "behavior",
                   "ignored: give the autoscaler as autoscaling/v2");
    fields_known(decoder, spec,
                 "scaleTargetRef minReplicas maxReplicas targetCPUUtilizationPercentage");
}

const void *decode_autoscaler(Decoder *decoder, Value *document, Object *object)
{
    static const ScalingPolicy usual[] = {{15 * SECOND, 100, true}, {15 * SECOND, 4, false}};
    AutoscalerSpec autoscaler = {
        .up = {.policies = {usual, 2}},
        .down = {.window = DOWNSCALE_STABILIZATION, .policies = {usual, 1}}};
    Value *spec = field_section(decoder, document, "spec");
    read_target(decoder, spec, &autoscaler);
    read_bounds(decoder, spec, object, &autoscaler);
    g_autoptr(GArray) cpu = g_array_new(FALSE, FALSE, sizeof(CpuTarget));
    if (g_str_equal(object->api_version, "autoscaling/v1")) {
        read_v1(decoder, document, cpu, &autoscaler);
    } else {
        read_metrics(decoder, spec, cpu, &autoscaler);
        read_behavior(decoder, spec, &autoscaler);
        fields_known(decoder, spec, "scaleTargetRef minReplicas maxReplicas metrics behavior");
    }
    if (cpu->len == 0 && !autoscaler.has_other_metrics)
        g_array_append_vals(cpu, &(CpuTarget){DEFAULT_CPU_UTILIZATION, true}, 1);
    autoscaler.cpu.at = pool_share(decoder->pool, cpu->data, cpu->len * sizeof(CpuTarget));
    autoscaler.cpu.count = cpu->len;
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &autoscaler);
}
