/* render_autoscaler.c - a HorizontalPodAutoscaler's status. */
#include "server/kube/render.h"

#include "manifest/fields/versions.h"

static void render_use(Doc status, const AutoscalerOutcome *outcome)
{
    if (outcome->average_use < 0)
        return;
    Doc metric = doc_append(status, "currentMetrics");
    doc_text(metric, "type", "Resource");
    doc_text(metric, "resource.name", SYM_CPU);
    Doc current = doc_in(metric, "resource.current");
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
        autoscaler_set_cpu_utilization(doc_in(doc, "spec"),
                                       value_new_integer(doc.arena, spec->cpu.at[0].value));
    const AutoscalerStatus *known =
        engine_object_status(api_engine(rendering->api), rendering->ref->object);
    AutoscalerOutcome outcome = known ? known->outcome : NO_OUTCOME;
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
