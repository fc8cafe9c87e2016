/* render_autoscaler.c - a HorizontalPodAutoscaler's status, and its two versions. */
#include "server/kube/render.h"

#define V1_TARGET "targetCPUUtilizationPercentage"
#define UTILIZATION "resource.target.averageUtilization"

static Value *utilization_metric(const Value *spec)
{
    VALUE_FOR_EACH (metric, value_get(spec, "metrics"))
        if (text_is(metric, "resource.name", SYM_CPU) && value_at(metric, UTILIZATION))
            return metric;
    return NULL;
}

static Doc add_cpu_metric(Doc map, const char *list)
{
    Doc metric = doc_append(map, list);
    doc_text(metric, "type", "Resource");
    doc_text(metric, "resource.name", SYM_CPU);
    return metric;
}

void autoscaler_set_v1_target(Doc spec, const Value *percentage)
{
    value_remove(utilization_metric(spec.map));
    if (!value_text(percentage))
        return;
    Doc metric = add_cpu_metric(spec, "metrics");
    doc_text(metric, "resource.target.type", "Utilization");
    doc_put(metric, UTILIZATION, percentage);
}

void autoscaler_convert(Doc spec, bool to_v1)
{
    if (to_v1) {
        doc_put(spec, V1_TARGET, value_at(utilization_metric(spec.map), UTILIZATION));
        drop_at(spec.map, "metrics");
        drop_at(spec.map, "behavior");
    } else {
        autoscaler_set_v1_target(spec, value_get(spec.map, V1_TARGET));
        drop_at(spec.map, V1_TARGET);
    }
}

static void render_use(Doc status, const AutoscalerOutcome *outcome)
{
    if (outcome->average_use < 0)
        return;
    Doc current = doc_in(add_cpu_metric(status, "currentMetrics"), "resource.current");
    doc_text(current, "averageValue", amount_quantity(SYM_CPU, outcome->average_use).text);
    if (outcome->utilization >= 0)
        doc_integer(current, "averageUtilization", outcome->utilization);
}

static void render_conditions(const Rendering *rendering, const AutoscalerOutcome *outcome)
{
    Time since = MAX(rendering->ref->created, outcome->scaled_at);
    bool has_target = g_strcmp0(outcome->inactive, NO_SCALE_TARGET) != 0;
    const char *ability =
        outcome->desired != outcome->current ? "SucceededRescale" : "ReadyForNewScale";
    render_condition(rendering, (Condition){"AbleToScale", has_target,
                                            has_target ? ability : NO_SCALE_TARGET, NULL, since});
    if (!has_target)
        return;
    render_condition(rendering,
                     (Condition){"ScalingActive", !outcome->inactive,
                                 outcome->inactive ? outcome->inactive : "ValidMetricFound", NULL,
                                 since});
    render_condition(rendering, (Condition){"ScalingLimited", outcome->limit != NULL,
                                            outcome->limit ? outcome->limit : "DesiredWithinRange",
                                            NULL, since});
}

void render_autoscaler(const Rendering *rendering)
{
    Doc doc = rendering->doc;
    const AutoscalerSpec *spec = rendering->ref->object->spec;
    bool is_v1 = text_is(doc.map, "apiVersion", "autoscaling/v1");
    const Value *metrics = value_at(doc.map, "spec.metrics");
    if (!is_v1 && !(metrics && metrics->first) && spec->cpu.count > 0)
        autoscaler_set_v1_target(doc_in(doc, "spec"),
                                 value_new_integer(doc.arena, spec->cpu.at[0].value));
    const AutoscalerStatus *known =
        engine_object_status(api_engine(rendering->api), rendering->ref->object);
    AutoscalerOutcome outcome =
        known ? known->outcome
              : (AutoscalerOutcome){.scaled_at = NO_TIME, .average_use = -1, .utilization = -1};
    const char *loaded = text_at(doc.map, "status.lastScaleTime");
    drop_at(doc.map, "status");
    Doc status = doc_in(doc, "status");
    doc_integer(status, "currentReplicas", outcome.current);
    doc_integer(status, "desiredReplicas", outcome.desired);
    if (outcome.scaled_at == NO_TIME)
        doc_text(status, "lastScaleTime", loaded);
    else
        doc_time(status, "lastScaleTime", api_date(rendering->api, outcome.scaled_at));
    if (is_v1 && outcome.utilization >= 0)
        doc_integer(status, "currentCPUUtilizationPercentage", outcome.utilization);
    if (!is_v1) {
        render_use(status, &outcome);
        render_conditions(rendering, &outcome);
    }
}
