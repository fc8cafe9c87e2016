#include "manifest/fields/versions.h"

#include "document/words.h"

#define AUTOSCALING_V1 "autoscaling/v1"
#define V1_TARGET "targetCPUUtilizationPercentage"
#define V2_TARGET "resource.target.averageUtilization"

static void move(Doc doc, const char *from, const char *to)
{
    doc_put(doc, to, value_at(doc.map, from));
    drop_at(doc.map, from);
}

static void convert_cluster_queue(Doc spec, bool to_old)
{
    move(spec, to_old ? "cohortName" : "cohort", to_old ? "cohort" : "cohortName");
    if (to_old)
        return;
    VALUE_FOR_EACH (check, value_get(spec.map, "admissionChecks"))
        doc_put(doc_append(spec, "admissionChecksStrategy.admissionChecks"), "name", check);
    drop_at(spec.map, "admissionChecks");
    VALUE_FOR_EACH (choice, value_get(spec.map, "flavorFungibility"))
        if (value_text(choice) && word_position(choice->text, "Borrow Preempt") >= 0)
            doc_text(doc_in(spec, "flavorFungibility"), choice->key, "MayStopSearch");
}

static Value *cpu_utilization_metric(const Value *spec)
{
    VALUE_FOR_EACH (metric, value_get(spec, "metrics"))
        if (text_is(metric, "resource.name", SYM_CPU) && value_at(metric, V2_TARGET))
            return metric;
    return NULL;
}

void autoscaler_set_cpu_utilization(Doc spec, const Value *percentage)
{
    value_remove(cpu_utilization_metric(spec.map));
    if (!value_text(percentage))
        return;
    Doc metric = doc_append(spec, "metrics");
    doc_text(metric, "type", "Resource");
    doc_text(metric, "resource.name", SYM_CPU);
    doc_text(metric, "resource.target.type", "Utilization");
    doc_put(metric, V2_TARGET, percentage);
}

static void convert_autoscaler(Doc spec, bool to_old)
{
    if (to_old) {
        doc_put(spec, V1_TARGET, value_at(cpu_utilization_metric(spec.map), V2_TARGET));
        drop_at(spec.map, "metrics");
        drop_at(spec.map, "behavior");
    } else {
        autoscaler_set_cpu_utilization(spec, value_get(spec.map, V1_TARGET));
        drop_at(spec.map, V1_TARGET);
    }
}

void version_convert(Doc manifest, Kind kind, const char *api_version)
{
    if (text_is(manifest.map, "apiVersion", api_version))
        return;
    if (kind == KIND_CLUSTER_QUEUE)
        convert_cluster_queue(doc_in(manifest, "spec"), g_str_has_suffix(api_version, "/v1beta1"));
    else if (kind == KIND_AUTOSCALER)
        convert_autoscaler(doc_in(manifest, "spec"), g_str_equal(api_version, AUTOSCALING_V1));
    doc_text(manifest, "apiVersion", api_version);
}

/* A write to an autoscaler in v1 must keep what v1 does not show. */
bool version_fit_patch(Doc patch, Kind kind, const char *api_version, const Value *manifest)
{
    if (kind != KIND_CLUSTER_QUEUE && kind != KIND_AUTOSCALER)
        return true;
    if (!g_str_equal(api_version, AUTOSCALING_V1))
        return false;
    if (value_at(patch.map, "spec." V1_TARGET)) {
        doc_put(patch, "spec.metrics", value_at(manifest, "spec.metrics"));
        convert_autoscaler(doc_in(patch, "spec"), false);
    }
    return true;
}
