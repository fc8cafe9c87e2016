/* cluster_taint_policy.c - Karmada's ClusterTaintPolicy: which conditions taint a member. */
#include "model/cluster_taint_policy.h"
#include "manifest/fields/kind.h"
#include "manifest/karmada/common.h"

static void read_condition(Decoder *decoder, Value *item, void *out)
{
    MatchCondition *condition = out;
    if (!field_item(decoder, item))
        return;
    condition->type = field_required_sym(decoder, item, "conditionType");
    field_require(decoder, item, "operator");
    condition->is_negated = field_choice(decoder, item, "operator", "In NotIn", 0);
    field_require(decoder, item, "statusValues");
    condition->statuses = field_syms(decoder, item, "statusValues");
    FOR_EACH (status, condition->statuses)
        if (word_position(*status, READINESS_NAMES) < 0)
            field_warn(decoder, NULL, item, "statusValues",
                       "no condition has the status \"%s\": it is True, False or Unknown", *status);
    fields_known(decoder, item, "conditionType operator statusValues");
}

static MatchConditions read_conditions(Decoder *decoder, Value *spec, const char *key)
{
    Value *list = field_bounded(decoder, field_list(decoder, spec, key));
    return (MatchConditions)READ_LIST(decoder, list, MatchCondition, read_condition);
}

const void *decode_cluster_taint_policy(Decoder *decoder, Value *document,
                                        G_GNUC_UNUSED Object *object)
{
    ClusterTaintPolicy policy = {0};
    Value *spec = field_section(decoder, document, "spec");
    policy.targets = field_cluster_affinity(decoder, spec, "targetClusters", PLACEMENT_OF_BINDING);
    policy.add_on = read_conditions(decoder, spec, "addOnConditions");
    policy.remove_on = read_conditions(decoder, spec, "removeOnConditions");
    const Value *taints = field_require(decoder, spec, "taints");
    if (value_is(taints, VALUE_LIST) && taints->length == 0)
        field_error(decoder, spec, "taints", "should have at least 1 items");
    policy.taints = field_taints(decoder, spec, "taints");
    fields_known(decoder, spec, "targetClusters addOnConditions removeOnConditions taints");
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &policy);
}
