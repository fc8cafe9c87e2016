/* placement_text.c - a placement as Karmada's JSON, in one spelling for each meaning. */
#include "manifest/karmada/placement.h"
#include "util/json_writer.h"

static void write_given(JsonWriter *json, const char *key, const char *text)
{
    if (text && *text)
        json_string(json, key, text);
}

static void write_syms(JsonWriter *json, const char *key, Syms syms)
{
    if (!syms.count)
        return;
    json_begin_list(json, key);
    FOR_EACH (sym, syms)
        json_string(json, NULL, *sym);
    json_end_list(json);
}

static void write_selector(JsonWriter *json, const char *key, Requirements requirements)
{
    static const char *const operators[] = {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"};
    json_begin_object(json, key);
    json_begin_list(json, "matchExpressions");
    FOR_EACH (requirement, requirements) {
        json_begin_object(json, NULL);
        json_string(json, "key", requirement->key);
        json_string(json, "operator", operators[requirement->op]);
        write_syms(json, "values", requirement->values);
        json_end_object(json);
    }
    json_end_list(json);
    json_end_object(json);
}

static void write_affinity_fields(JsonWriter *json, const ClusterAffinity *affinity)
{
    if (affinity->labels)
        write_selector(json, "labelSelector", affinity->labels->requirements);
    if (affinity->fields.count)
        write_selector(json, "fieldSelector", affinity->fields);
    write_syms(json, "clusterNames", affinity->names);
    write_syms(json, "exclude", affinity->excluded);
}

static void write_affinity(JsonWriter *json, const char *key, const ClusterAffinity *affinity)
{
    if (!affinity)
        return;
    json_begin_object(json, key);
    write_affinity_fields(json, affinity);
    json_end_object(json);
}

static void write_terms(JsonWriter *json, const char *key, AffinityTerms terms)
{
    if (!terms.count)
        return;
    json_begin_list(json, key);
    FOR_EACH (term, terms) {
        json_begin_object(json, NULL);
        json_string(json, "affinityName", term->name);
        write_affinity_fields(json, term->affinity);
        write_terms(json, "overflowAffinities", term->overflow);
        json_end_object(json);
    }
    json_end_list(json);
}

static void write_tolerations(JsonWriter *json, Tolerations tolerations)
{
    if (!tolerations.count)
        return;
    json_begin_list(json, "clusterTolerations");
    FOR_EACH (toleration, tolerations) {
        json_begin_object(json, NULL);
        write_given(json, "key", toleration->key);
        json_string(json, "operator", toleration->value ? "Equal" : "Exists");
        write_given(json, "value", toleration->value);
        write_given(json, "effect", effect_name((Effect)toleration->effects));
        if (toleration->seconds != NEVER)
            json_integer(json, "tolerationSeconds", toleration->seconds / SECOND);
        json_end_object(json);
    }
    json_end_list(json);
}

static void write_spread(JsonWriter *json, SpreadRules rules)
{
    if (!rules.count)
        return;
    json_begin_list(json, "spreadConstraints");
    FOR_EACH (rule, rules) {
        json_begin_object(json, NULL);
        write_given(json, "spreadByField", spread_field_name((SpreadField)rule->field));
        write_given(json, "spreadByLabel", rule->label);
        json_integer(json, "minGroups", rule->least);
        json_integer(json, "maxGroups", rule->most);
        json_end_object(json);
    }
    json_end_list(json);
}

static void write_weights(JsonWriter *json, StaticWeights weights)
{
    if (!weights.count)
        return;
    json_begin_list(json, "staticWeightList");
    FOR_EACH (entry, weights) {
        json_begin_object(json, NULL);
        write_affinity(json, "targetCluster", entry->target);
        json_integer(json, "weight", entry->weight);
        json_end_object(json);
    }
    json_end_list(json);
}

static void write_division(JsonWriter *json, Division division, StaticWeights weights)
{
    bool divided = division != DIVISION_DUPLICATED;
    json_begin_object(json, "replicaScheduling");
    json_string(json, "replicaSchedulingType", divided ? "Divided" : "Duplicated");
    if (divided)
        json_string(json, "replicaDivisionPreference",
                    division == DIVISION_AGGREGATED ? "Aggregated" : "Weighted");
    if (division == DIVISION_DYNAMIC || weights.count) {
        json_begin_object(json, "weightPreference");
        write_weights(json, weights);
        if (division == DIVISION_DYNAMIC)
            json_string(json, "dynamicWeight", "AvailableReplicas");
        json_end_object(json);
    }
    json_end_object(json);
}

Sym placement_text(Pool *pool, const Placement *placement)
{
    g_autoptr(GString) text = g_string_new(NULL);
    JsonWriter json = {.out = text};
    const PlacementRules *rules = placement->rules;
    json_begin_object(&json, NULL);
    write_affinity(&json, "clusterAffinity", rules->affinity);
    write_terms(&json, "clusterAffinities", rules->terms);
    write_tolerations(&json, placement->tolerations);
    write_spread(&json, rules->spread);
    write_division(&json, (Division)placement->division, rules->weights);
    json_end_object(&json);
    return pool_sym_sized(pool, text->str, text->len);
}
