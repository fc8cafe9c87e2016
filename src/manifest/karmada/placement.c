/* placement.c - reading a placement, with the defaults and refusals of Karmada's webhook. */
#include "manifest/karmada/placement.h"

#include "document/reader.h"
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/fields.h"

#define AFFINITY_FIELDS "labelSelector fieldSelector clusterNames exclude"

static Requirement read_field_requirement(Decoder *decoder, Value *item, PlacementOrigin origin)
{
    Value *map = field_map(decoder, item, NULL);
    bool strict = origin == PLACEMENT_OF_POLICY;
    Requirement requirement = {.key = field_required_sym(decoder, map, "key")};
    if (!requirement.key)
        requirement.key = SYM_EMPTY;
    else if (strict)
        field_choice(decoder, map, "key", "provider region zone", 0);
    field_require(decoder, map, "operator");
    requirement.op = field_choice(decoder, map, "operator",
                                  strict ? "In NotIn" : "In NotIn Exists DoesNotExist Gt Lt", 0);
    requirement.values = field_syms(decoder, map, "values");
    fields_known(decoder, map, "key operator values");
    return requirement;
}

static Requirements read_field_selector(Decoder *decoder, Value *map, PlacementOrigin origin)
{
    Value *list = field_list(decoder, map, "matchExpressions");
    Requirement *all = SCRATCH_NEW(decoder, Requirement, list ? list->length : 0);
    size_t count = 0;
    VALUE_FOR_EACH (item, list)
        all[count++] = read_field_requirement(decoder, item, origin);
    fields_known(decoder, map, "matchExpressions");
    return (Requirements)LIST_SHARE(decoder->pool, all, count);
}

static const ClusterAffinity *read_affinity(Decoder *decoder, Value *map, PlacementOrigin origin)
{
    ClusterAffinity affinity = {.labels = field_selector(decoder, map, "labelSelector")};
    affinity.fields =
        read_field_selector(decoder, field_map(decoder, map, "fieldSelector"), origin);
    affinity.names = field_syms(decoder, map, "clusterNames");
    affinity.excluded = field_syms(decoder, map, "exclude");
    return POOL_SHARE(decoder->pool, &affinity);
}

const ClusterAffinity *field_cluster_affinity(Decoder *decoder, Value *map, const char *key,
                                              PlacementOrigin origin)
{
    Value *fields = field_map(decoder, map, key);
    if (!fields)
        return NULL;
    const ClusterAffinity *affinity = read_affinity(decoder, fields, origin);
    fields_known(decoder, fields, AFFINITY_FIELDS);
    return affinity;
}

static AffinityTerm read_term(Decoder *decoder, Value *map, PlacementOrigin origin)
{
    Sym name = field_required_sym(decoder, map, "affinityName");
    return (AffinityTerm){.name = name ? name : SYM_EMPTY,
                          .affinity = read_affinity(decoder, map, origin)};
}

static AffinityTerms read_overflow(Decoder *decoder, Value *term, Sym term_name,
                                   PlacementOrigin origin)
{
    Value *list = field_list(decoder, term, "overflowAffinities");
    AffinityTerm *all = SCRATCH_NEW(decoder, AffinityTerm, list ? list->length : 0);
    size_t count = 0;
    VALUE_FOR_EACH (item, list) {
        Value *map = field_map(decoder, item, NULL);
        AffinityTerm tier = read_term(decoder, map, origin);
        if (origin == PLACEMENT_OF_POLICY && *tier.name &&
            (tier.name == term_name || affinity_terms_find((AffinityTerms){all, count}, tier.name)))
            field_error(decoder, map, "affinityName",
                        "overflow affinity name must be unique and must not duplicate the primary "
                        "group's affinityName");
        fields_known(decoder, map, "affinityName " AFFINITY_FIELDS);
        all[count++] = tier;
    }
    return (AffinityTerms)LIST_SHARE(decoder->pool, all, count);
}

static void check_term(Decoder *decoder, Value *map, const AffinityTerm *term,
                       AffinityTerms earlier, const Placement *placement)
{
    if (*term->name && affinity_terms_find(earlier, term->name))
        field_error(decoder, map, "affinityName",
                    "each affinity term in a policy must have a unique name");
    if (!term->overflow.count)
        return;
    if (!placement_counts_room(placement))
        field_error(decoder, map, "overflowAffinities",
                    "overflowAffinities can only be used together with dynamic weight or "
                    "aggregated scheduling");
    const ClusterAffinity *own = term->affinity;
    if (!own->labels && !field_any(map, "fieldSelector") && !own->names.count &&
        !own->excluded.count)
        field_error(decoder, map, "overflowAffinities",
                    "overflowAffinities can only be used together with the inline ClusterAffinity");
}

static AffinityTerms read_terms(Decoder *decoder, Value *list, const Placement *placement,
                                PlacementOrigin origin)
{
    AffinityTerm *all = SCRATCH_NEW(decoder, AffinityTerm, list ? list->length : 0);
    size_t count = 0;
    VALUE_FOR_EACH (item, list) {
        Value *map = field_map(decoder, item, NULL);
        AffinityTerm term = read_term(decoder, map, origin);
        term.overflow = read_overflow(decoder, map, term.name, origin);
        if (origin == PLACEMENT_OF_POLICY)
            check_term(decoder, map, &term, (AffinityTerms){all, count}, placement);
        fields_known(decoder, map, "affinityName overflowAffinities " AFFINITY_FIELDS);
        all[count++] = term;
    }
    return (AffinityTerms)LIST_SHARE(decoder->pool, all, count);
}

static void read_toleration(Decoder *decoder, Value *item, void *out)
{
    Toleration *toleration = out;
    Value *map = field_map(decoder, item, NULL);
    toleration->key = field_sym(decoder, map, "key");
    Sym value = field_sym(decoder, map, "value");
    if (field_choice(decoder, map, "operator", "Equal Exists", 0) == 0)
        toleration->value = value ? value : SYM_EMPTY;
    int effect = field_choice(decoder, map, "effect", "NoSchedule PreferNoSchedule NoExecute", -1);
    toleration->effects = effect < 0 ? EFFECTS_ALL : 1 << effect;
    toleration->seconds = field_seconds(decoder, map, "tolerationSeconds", INT64_MIN, NEVER);
    fields_known(decoder, map, "key operator value effect tolerationSeconds");
}

Tolerations field_lax_tolerations(Decoder *decoder, Value *map, const char *key)
{
    Value *list = field_list(decoder, map, key);
    return (Tolerations)READ_LIST(decoder, list, Toleration, read_toleration);
}

static void check_spread_rule(Decoder *decoder, Value *map, SpreadRule rule, SpreadRules earlier)
{
    if (rule.label && rule.field != SPREAD_BY_NO_FIELD)
        field_error(decoder, map, "spreadByLabel",
                    "spreadByLabel should not co-exist with spreadByField");
    if (rule.most > 0 && rule.most < rule.least)
        field_error(decoder, map, "maxGroups", "maxGroups lower than minGroups is not allowed");
    if (rule.field != SPREAD_BY_NO_FIELD && spread_rules_find(earlier, (SpreadField)rule.field))
        field_error(decoder, map, "spreadByField", "multiple %s spread constraints are not allowed",
                    spread_field_name((SpreadField)rule.field));
}

static SpreadRule read_spread_rule(Decoder *decoder, Value *map, PlacementOrigin origin)
{
    SpreadRule rule = {.label = field_sym(decoder, map, "spreadByLabel")};
    bool defaults = origin == PLACEMENT_OF_POLICY;
    rule.field = field_choice(decoder, map, "spreadByField", "cluster region zone provider",
                              defaults && !rule.label ? SPREAD_BY_CLUSTER : SPREAD_BY_NO_FIELD);
    rule.least = (int32_t)field_integer(decoder, map, "minGroups", 0, INT32_MAX, 0);
    rule.most = (int32_t)field_integer(decoder, map, "maxGroups", 0, INT32_MAX, 0);
    if (defaults && rule.least == 0)
        rule.least = 1;
    fields_known(decoder, map, "spreadByField spreadByLabel minGroups maxGroups");
    return rule;
}

static SpreadRules read_spread(Decoder *decoder, Value *placement, PlacementOrigin origin)
{
    Value *list = field_list(decoder, placement, "spreadConstraints");
    SpreadRule *all = SCRATCH_NEW(decoder, SpreadRule, list ? list->length : 0);
    size_t count = 0;
    bool by_field = false;
    VALUE_FOR_EACH (item, list) {
        Value *map = field_map(decoder, item, NULL);
        SpreadRule rule = read_spread_rule(decoder, map, origin);
        if (origin == PLACEMENT_OF_POLICY)
            check_spread_rule(decoder, map, rule, (SpreadRules){all, count});
        by_field |= rule.field != SPREAD_BY_NO_FIELD;
        all[count++] = rule;
    }
    SpreadRules rules = LIST_SHARE(decoder->pool, all, count);
    if (origin == PLACEMENT_OF_POLICY && by_field && !spread_rules_find(rules, SPREAD_BY_CLUSTER))
        field_error(decoder, placement, "spreadConstraints",
                    "the cluster spread constraint must be enabled in one of the constraints in "
                    "case of SpreadByField is enabled");
    return rules;
}

static void read_weight(Decoder *decoder, Value *item, void *out)
{
    StaticWeight *entry = out;
    Value *map = field_map(decoder, item, NULL);
    field_require(decoder, map, "targetCluster");
    field_require(decoder, map, "weight");
    /* Karmada's webhook does not validate these affinities, even in a policy. */
    entry->target = field_cluster_affinity(decoder, map, "targetCluster", PLACEMENT_OF_BINDING);
    entry->weight = field_integer(decoder, map, "weight", 1, INT64_MAX, 1);
    fields_known(decoder, map, "targetCluster weight");
}

static Division read_division(Decoder *decoder, Value *map, StaticWeights *weights)
{
    bool divided = field_choice(decoder, map, "replicaSchedulingType", "Duplicated Divided", !!map);
    bool aggregated =
        field_choice(decoder, map, "replicaDivisionPreference", "Weighted Aggregated", 0);
    Value *preference = field_map(decoder, map, "weightPreference");
    bool dynamic = field_choice(decoder, preference, "dynamicWeight", "AvailableReplicas", -1) == 0;
    Value *list = field_list(decoder, preference, "staticWeightList");
    *weights = (StaticWeights)READ_LIST(decoder, list, StaticWeight, read_weight);
    fields_known(decoder, preference, "staticWeightList dynamicWeight");
    fields_known(decoder, map, "replicaSchedulingType replicaDivisionPreference weightPreference");
    if (!divided)
        return DIVISION_DUPLICATED;
    if (aggregated)
        return DIVISION_AGGREGATED;
    return dynamic ? DIVISION_DYNAMIC : DIVISION_STATIC;
}

const Placement *field_placement(Decoder *decoder, Value *map, const char *key,
                                 PlacementOrigin origin)
{
    Value *fields = field_map(decoder, map, key);
    Placement placement = {0};
    PlacementRules rules = {0};
    placement.division =
        read_division(decoder, field_map(decoder, fields, "replicaScheduling"), &rules.weights);
    placement.tolerations = field_lax_tolerations(decoder, fields, "clusterTolerations");
    rules.spread = read_spread(decoder, fields, origin);
    rules.affinity = field_cluster_affinity(decoder, fields, "clusterAffinity", origin);
    Value *terms = field_list(decoder, fields, "clusterAffinities");
    if (!rules.affinity)
        rules.terms = read_terms(decoder, terms, &placement, origin);
    else if (terms && origin == PLACEMENT_OF_POLICY)
        field_error(decoder, fields, "clusterAffinities",
                    "clusterAffinities cannot co-exist with clusterAffinity");
    fields_known(decoder, fields,
                 "clusterAffinity clusterAffinities clusterTolerations spreadConstraints "
                 "replicaScheduling workloadAffinity");

    placement.rules = POOL_SHARE(decoder->pool, &rules);
    placement.json = placement_text(decoder->pool, &placement);
    return POOL_SHARE(decoder->pool, &placement);
}

typedef struct {
    Value *document;
    const Placement *placement;
} Reading;

static void read_document(Decoder *decoder, void *context)
{
    Reading *reading = context;
    reading->placement = field_placement(decoder, reading->document, NULL, PLACEMENT_OF_BINDING);
}

const Placement *placement_read(Decoder *decoder, const char *json)
{
    g_autoptr(Arena) arena = arena_new();
    Reading reading = {.document = read_json(arena, json)};
    if (!reading.document || fields_try(decoder, read_document, &reading))
        return NULL;
    return reading.placement;
}
