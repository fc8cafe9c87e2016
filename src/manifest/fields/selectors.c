/* selectors.c - labels, and all that selects by them: label selectors, node affinity and
 * spread constraints. */
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/fields.h"

#include <string.h>

Labels field_labels(Decoder *decoder, Value *map, const char *key)
{
    Value *entries = field_bounded(decoder, field_map(decoder, map, key));
    if (!entries || entries->length == 0)
        return (Labels){0};
    Label *labels = SCRATCH_NEW(decoder, Label, entries->length);
    size_t count = 0;
    VALUE_FOR_EACH (entry, entries) {
        const char *fault = name_fault(NAME_QUALIFIED, entry->key);
        if (fault)
            field_error(decoder, entry, NULL, "Invalid key: %s", fault);
        Sym value = field_name(decoder, entry, NULL, NAME_LABEL_VALUE);
        labels[count++] = (Label){pool_sym(decoder->pool, entry->key), value ? value : SYM_EMPTY};
    }
    return labels_share(decoder->pool, labels, count);
}

static void check_value_count(Decoder *decoder, Value *item, const Requirement *requirement)
{
    size_t count = requirement->values.count;
    Operator op = (Operator)requirement->op;
    if ((op == OPERATOR_IN || op == OPERATOR_NOT_IN) && count == 0)
        field_error(decoder, item, "values",
                    "Required value: must be specified when `operator` is 'In' or 'NotIn'");
    else if ((op == OPERATOR_EXISTS || op == OPERATOR_DOES_NOT_EXIST) && count > 0)
        field_error(
            decoder, item, "values",
            "Forbidden: may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
    else if ((op == OPERATOR_GT || op == OPERATOR_LT) && count != 1)
        field_error(decoder, item, "values",
                    "Required value: must be specified single value when `operator` is 'Lt' or "
                    "'Gt'");
}

static void check_values(Decoder *decoder, Value *item, NameForm form)
{
    const Value *values = value_get(item, "values");
    if (!value_is(values, VALUE_LIST) || decoder_reads_stored(decoder))
        return;
    VALUE_FOR_EACH (value, values) {
        const char *fault = value->type == VALUE_STRING ? name_fault(form, value->text) : NULL;
        if (fault)
            field_invalid(decoder, value, NULL, fault);
    }
}

/* `operators` are the first few of Operator. */
static Requirement read_requirement(Decoder *decoder, Value *item, const char *operators)
{
    Requirement requirement = {.key = SYM_EMPTY, .op = OPERATOR_EXISTS};
    if (!field_item(decoder, item))
        return requirement;
    Sym key = field_required_name(decoder, item, "key", NAME_QUALIFIED);
    requirement.key = key ? key : SYM_EMPTY;
    requirement.values = field_syms(decoder, item, "values");
    int op = field_require(decoder, item, "operator")
                 ? field_choice(decoder, item, "operator", operators, -1)
                 : -1;
    if (op >= 0) {
        requirement.op = op;
        check_value_count(decoder, item, &requirement);
    }
    fields_known(decoder, item, "key operator values");
    return requirement;
}

static Requirement *requirements_of_labels(Decoder *decoder, Labels labels, size_t spare)
{
    Requirement *all = SCRATCH_NEW(decoder, Requirement, labels.count + spare);
    for (size_t i = 0; i < labels.count; i++)
        all[i] = (Requirement){labels.at[i].key, LIST_SHARE(decoder->pool, &labels.at[i].value, 1),
                               OPERATOR_IN};
    return all;
}

const Selector *selector_of_labels(Decoder *decoder, Labels labels)
{
    Requirement *all = requirements_of_labels(decoder, labels, 0);
    Selector selector = {LIST_SHARE(decoder->pool, all, labels.count)};
    return POOL_SHARE(decoder->pool, &selector);
}

const Selector *field_selector(Decoder *decoder, Value *map, const char *key)
{
    Value *fields = field_map(decoder, map, key);
    if (!fields)
        return NULL;
    Labels labels = field_labels(decoder, fields, "matchLabels");
    Value *expressions = field_bounded(decoder, field_list(decoder, fields, "matchExpressions"));
    Requirement *all =
        requirements_of_labels(decoder, labels, expressions ? expressions->length : 0);
    size_t count = labels.count;
    VALUE_FOR_EACH (item, expressions) {
        all[count++] = read_requirement(decoder, item, "In NotIn Exists DoesNotExist");
        check_values(decoder, item, NAME_LABEL_VALUE);
    }
    fields_known(decoder, fields, "matchLabels matchExpressions");
    Selector selector = {LIST_SHARE(decoder->pool, all, count)};
    return POOL_SHARE(decoder->pool, &selector);
}

void fields_select_pods_by(Decoder *decoder, const Value *map, const char *key, Sym label)
{
    if (word_position(label, "job-name batch.kubernetes.io/job-name controller-uid "
                             "batch.kubernetes.io/controller-uid jobset.sigs.k8s.io/jobset-name "
                             "training.kubeflow.org/job-name volcano.sh/job-name ray.io/cluster "
                             "sparkoperator.k8s.io/app-name leaderworkerset.sigs.k8s.io/name "
                             "workload.codeflare.dev/appwrapper") >= 0)
        decoder->selects_job_names = true;
    else if (word_position(label,
                           "statefulset.kubernetes.io/pod-name apps.kubernetes.io/pod-index "
                           "batch.kubernetes.io/job-completion-index jobset.sigs.k8s.io/job-index "
                           "jobset.sigs.k8s.io/job-key training.kubeflow.org/replica-index "
                           "volcano.sh/task-index leaderworkerset.sigs.k8s.io/group-index "
                           "leaderworkerset.sigs.k8s.io/group-key") >= 0)
        field_warn(decoder, NULL, map, key,
                   "labels that differ from pod to pod are not simulated: no pod that berth makes "
                   "has %s",
                   label);
}

const Selector *field_pod_selector(Decoder *decoder, Value *map, const char *key)
{
    const Selector *selector = field_selector(decoder, map, key);
    if (selector)
        FOR_EACH (requirement, selector->requirements)
            fields_select_pods_by(decoder, map, key, requirement->key);
    return selector;
}

static void read_node_label(Decoder *decoder, Value *item, void *out)
{
    *(Requirement *)out = read_requirement(decoder, item, "In NotIn Exists DoesNotExist Gt Lt");
}

static void read_node_field(Decoder *decoder, Value *item, void *out)
{
    size_t errors = fields_error_count(decoder);
    Requirement *requirement = out;
    *requirement = read_requirement(decoder, item, "In NotIn");
    if (fields_error_count(decoder) > errors)
        return;
    if (requirement->key != SYM_METADATA_NAME)
        field_invalid(decoder, item, "key", "not a valid field selector key");
    if (requirement->values.count != 1)
        field_error(decoder, item, "values",
                    "Required value: must be only one value when `operator` is 'In' or 'NotIn' for "
                    "node field selector");
    check_values(decoder, item, NAME_SUBDOMAIN);
}

static NodeTerm read_node_term(Decoder *decoder, Value *fields)
{
    Value *by_label = field_list(decoder, fields, "matchExpressions");
    Value *by_field = field_list(decoder, fields, "matchFields");
    fields_known(decoder, fields, "matchExpressions matchFields");
    return (NodeTerm){.labels = READ_LIST(decoder, by_label, Requirement, read_node_label),
                      .fields = READ_LIST(decoder, by_field, Requirement, read_node_field)};
}

static void read_required_term(Decoder *decoder, Value *item, void *out)
{
    *(NodeTerm *)out = read_node_term(decoder, field_map(decoder, item, NULL));
    Value *expressions = value_get(item, "matchExpressions");
    VALUE_FOR_EACH (expression, expressions)
        check_values(decoder, expression, NAME_LABEL_VALUE);
}

static bool is_usable(const Requirement *requirement)
{
    bool compares = requirement->op == OPERATOR_GT || requirement->op == OPERATOR_LT;
    FOR_EACH (value, requirement->values)
        if (name_fault(NAME_LABEL_VALUE, *value) ||
            (compares && !g_ascii_string_to_signed(*value, 10, 0, INT64_MAX, NULL, NULL)))
            return false;
    return true;
}

/* The API server lets any value pass in a preferred term, and then the scheduler fails on it. */
static void warn_of_unusable(Decoder *decoder, const Value *item, Requirements requirements)
{
    FOR_EACH (requirement, requirements)
        if (!is_usable(requirement) && !decoder_reads_resident(decoder))
            field_warn(decoder, NULL, item, "preference",
                       "a value is no label value or, for Gt and Lt, no whole number: berth places "
                       "the pod, but kube-scheduler fails on it whenever several nodes fit");
}

static void read_preferred_term(Decoder *decoder, Value *item, void *out)
{
    NodeTerm *term = out;
    if (!field_item(decoder, item))
        return;
    *term = read_node_term(decoder, field_map(decoder, item, "preference"));
    warn_of_unusable(decoder, item, term->labels);
    if (field_require(decoder, item, "weight"))
        term->weight = field_integer(decoder, item, "weight", 1, 100, 1);
    fields_known(decoder, item, "weight preference");
}

NodeTerms field_node_terms(Decoder *decoder, Value *map, const char *key)
{
    Value *selector = field_map(decoder, map, key);
    Value *terms = field_list(decoder, selector, "nodeSelectorTerms");
    if (selector && (!terms || terms->length == 0))
        field_error(decoder, selector, "nodeSelectorTerms",
                    "Required value: must have at least one node selector term");
    fields_known(decoder, selector, "nodeSelectorTerms");
    return (NodeTerms)READ_LIST(decoder, terms, NodeTerm, read_required_term);
}

NodeAffinity field_node_affinity(Decoder *decoder, Value *map, const char *key)
{
    Value *fields = field_map(decoder, map, key);
    if (!fields)
        return (NodeAffinity){0};
    NodeTerms required = field_node_terms(decoder, fields, REQUIRED_TERMS);
    Value *preferred = field_list(decoder, fields, PREFERRED_TERMS);
    fields_known(decoder, fields, REQUIRED_TERMS " " PREFERRED_TERMS);
    return (NodeAffinity){required, READ_LIST(decoder, preferred, NodeTerm, read_preferred_term)};
}

static void read_spread(Decoder *decoder, Value *item, void *out)
{
    SpreadConstraint *constraint = out;
    if (!field_item(decoder, item))
        return;
    if (field_require(decoder, item, "maxSkew"))
        constraint->max_skew = (int32_t)field_integer(decoder, item, "maxSkew", 1, INT32_MAX, 1);
    constraint->key = field_required_sym(decoder, item, "topologyKey");
    field_require(decoder, item, "whenUnsatisfiable");
    constraint->hard =
        field_choice(decoder, item, "whenUnsatisfiable", "ScheduleAnyway DoNotSchedule", 1);
    constraint->selector = field_pod_selector(decoder, item, "labelSelector");
    constraint->min_domains = (int32_t)field_integer(decoder, item, "minDomains", 1, INT32_MAX, 1);
    if (!constraint->hard && field_any(item, "minDomains"))
        field_invalid(decoder, item, "minDomains",
                      "can only use minDomains if whenUnsatisfiable=DoNotSchedule, not "
                      "ScheduleAnyway");
    constraint->honors_affinity =
        (int16_t)field_choice(decoder, item, "nodeAffinityPolicy", "Ignore Honor", 1);
    constraint->honors_taints =
        (int16_t)field_choice(decoder, item, "nodeTaintsPolicy", "Ignore Honor", 0);
    fields_known(decoder, item,
                 "maxSkew topologyKey whenUnsatisfiable labelSelector minDomains "
                 "nodeAffinityPolicy nodeTaintsPolicy matchLabelKeys");
}

SpreadConstraints field_spread(Decoder *decoder, Value *map, const char *key)
{
    Value *list = field_list(decoder, map, key);
    SpreadConstraints spread = READ_LIST(decoder, list, SpreadConstraint, read_spread);
    if (spread.count < 2)
        return spread;
    Label *pairs = SCRATCH_NEW(decoder, Label, spread.count);
    for (size_t i = 0; i < spread.count; i++)
        pairs[i] = (Label){spread.at[i].key, spread.at[i].hard ? SYM_EMPTY : NULL};
    Value *repeat = fields_repeat(list, pairs, sizeof *pairs, sizeof *pairs);
    if (repeat)
        field_error(decoder, repeat, NULL,
                    "Duplicate value: an earlier constraint has the same topologyKey and "
                    "whenUnsatisfiable");
    return spread;
}
