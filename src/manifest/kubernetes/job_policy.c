/* job_policy.c - the checks follow validateJobSpec. */
#include "manifest/kubernetes/job_policy.h"

#include <string.h>

enum { MOST_EXIT_CODES = 255, MOST_FAILED_INDEXES = 100000 };

static Value *read_bounded(Decoder *decoder, Value *map, const char *key, unsigned most)
{
    Value *list = field_list(decoder, map, key);
    if (!list || list->length <= most)
        return list;
    field_error(decoder, list, NULL, "Too many: %u: must have at most %u items",
                (unsigned)list->length, most);
    return NULL;
}

/* An init container has ended well by the time that its pod is killed. */
static bool names_running_container(Decoder *decoder, Value *codes, const Value *pod)
{
    const char *name = field_text(decoder, codes, "containerName");
    if (!name)
        return true;
    VALUE_FOR_EACH (container, value_get(pod, "containers"))
        if (g_strcmp0(value_text(value_get(container, "name")), name) == 0)
            return true;
    VALUE_FOR_EACH (container, value_get(pod, "initContainers"))
        if (g_strcmp0(value_text(value_get(container, "name")), name) == 0)
            return g_strcmp0(value_text(value_get(container, "restartPolicy")), "Always") == 0;
    field_invalid(decoder, codes, "containerName",
                  "must be one of the container or initContainer names in the pod template");
    return false;
}

static bool read_exit_codes(Decoder *decoder, Value *codes, const Value *pod)
{
    bool is_in = field_require(decoder, codes, "operator") &&
                 field_choice(decoder, codes, "operator", "NotIn In", 1);
    Value *values = read_bounded(decoder, codes, "values", MOST_EXIT_CODES);
    if (!field_any(codes, "values") || (values && values->length == 0))
        field_error(decoder, codes, "values", "Invalid value: at least one value is required");
    bool has_kill = false;
    int64_t last = INT64_MIN;
    VALUE_FOR_EACH (item, values) {
        int64_t code = field_integer(decoder, item, NULL, INT32_MIN, INT32_MAX, last + 1);
        if (is_in && code == 0)
            field_invalid(decoder, item, NULL, "must not be 0 for the In operator");
        else if (code <= last)
            field_invalid(decoder, item, NULL, "must be ordered, and each value be given once");
        has_kill |= code == EXIT_CODE_OF_KILL;
        last = code;
    }
    bool is_running = names_running_container(decoder, codes, pod);
    fields_known(decoder, codes, "containerName operator values");
    return is_running && has_kill == is_in;
}

static void read_condition(Decoder *decoder, Value *pattern, FailureRule *rule)
{
    Sym type = field_item(decoder, pattern)
                   ? field_required_name(decoder, pattern, "type", NAME_QUALIFIED)
                   : NULL;
    int status = field_choice(decoder, pattern, "status", "False True Unknown", true);
    fields_known(decoder, pattern, "type status");
    if (g_strcmp0(type, "DisruptionTarget") == 0 && status == true)
        rule->on_disrupted = true;
    else if (type && word_position(type, "Ready ContainersReady") >= 0 && status == false)
        rule->condition = type;
}

static void read_failure_rule(Decoder *decoder, Value *item, void *out)
{
    FailureRule *rule = out;
    if (!field_item(decoder, item))
        return;
    const Value *spec = item->parent->parent->parent;
    if (field_require(decoder, item, "action"))
        rule->action = field_choice(decoder, item, "action", "Count Ignore FailIndex FailJob", 0);
    if (rule->action == ACTION_FAIL_INDEX && !value_text(value_get(spec, "backoffLimitPerIndex")))
        field_invalid(decoder, item, "action", "requires the backoffLimitPerIndex to be set");
    Value *codes = field_map(decoder, item, "onExitCodes");
    Value *patterns = read_bounded(decoder, item, "onPodConditions", MOST_JOB_RULES);
    if (codes)
        rule->on_kill = read_exit_codes(decoder, codes, value_at(spec, "template.spec"));
    VALUE_FOR_EACH (pattern, patterns)
        read_condition(decoder, pattern, rule);
    if (!codes == !(patterns && patterns->length > 0))
        field_error(decoder, item, NULL,
                    "Invalid value: specifying one of onExitCodes and onPodConditions is required, "
                    "and both is not supported");
    fields_known(decoder, item, "action onExitCodes onPodConditions");
}

FailureRules job_policy_read_rules(Decoder *decoder, Value *spec)
{
    Value *map = field_map(decoder, spec, "podFailurePolicy");
    Value *list = read_bounded(decoder, map, "rules", MOST_JOB_RULES);
    FailureRules rules = READ_LIST(decoder, list, FailureRule, read_failure_rule);
    fields_known(decoder, map, "rules");
    return rules;
}

static void read_failure_policy(Decoder *decoder, Value *spec, const WorkloadSpec *job,
                                JobPolicy *policy)
{
    if (!field_map(decoder, spec, "podFailurePolicy"))
        return;
    policy->failure_rules = job_policy_read_rules(decoder, spec);
    if (job->template->spec->restart_policy == RESTART_ON_FAILURE)
        field_invalid(decoder, value_at(spec, "template.spec"), "restartPolicy",
                      "only \"Never\" is supported when podFailurePolicy is specified");
    if (job->replaces_terminating)
        field_error(decoder, spec, "podReplacementPolicy",
                    "Unsupported value: \"TerminatingOrFailed\": supported values with a "
                    "podFailurePolicy: \"Failed\"");
}

/* Such as "1,3-5,7", of which none may reach `limit`. */
static IndexRanges read_indexes(Decoder *decoder, Value *map, const char *key, int32_t limit)
{
    const char *text = field_text(decoder, map, key);
    g_auto(GStrv) parts = g_strsplit(text ? text : "", ",", -1);
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(IndexRange));
    gint64 least = 0, first, last;
    for (char **part = parts; *part; part++, least = last + 1) {
        char *dash = strchr(*part, '-');
        if (dash)
            *dash = '\0';
        if (least >= limit ||
            !g_ascii_string_to_signed(*part, 10, least, limit - 1, &first, NULL) ||
            !g_ascii_string_to_signed(dash ? dash + 1 : *part, 10, first, limit - 1, &last, NULL)) {
            field_invalid(decoder, map, key,
                          "must be rising indexes below completions, such as \"0,2-4\"");
            return (IndexRanges){0};
        }
        g_array_append_vals(ranges, &(IndexRange){(int32_t)first, (int32_t)last}, 1);
    }
    return (IndexRanges)LIST_SHARE(decoder->pool, (const IndexRange *)(void *)ranges->data,
                                   ranges->len);
}

static SuccessRule read_success_rule(Decoder *decoder, Value *item, int32_t completions)
{
    if (!field_item(decoder, item))
        return (SuccessRule){0};
    IndexRanges indexes = read_indexes(decoder, item, "succeededIndexes", completions);
    int32_t most = indexes.count > 0 ? index_ranges_count(indexes) : completions;
    if (!field_any(item, "succeededIndexes") && !field_any(item, "succeededCount"))
        field_error(
            decoder, item, NULL,
            "Required value: at least one of succeededCount or succeededIndexes must be specified");
    SuccessRule rule = {indexes, field_integer(decoder, item, "succeededCount", 0, most, most)};
    fields_known(decoder, item, "succeededIndexes succeededCount");
    return rule;
}

static void read_success_policy(Decoder *decoder, Value *spec, int32_t completions,
                                JobPolicy *policy)
{
    Value *map = field_map(decoder, spec, "successPolicy");
    Value *list = read_bounded(decoder, map, "rules", MOST_JOB_RULES);
    if (map && (!field_any(map, "rules") || (list && list->length == 0)))
        field_error(decoder, map, "rules", "Required value: at least one rule must be specified");
    SuccessRule rules[MOST_JOB_RULES];
    size_t count = 0;
    VALUE_FOR_EACH (item, list)
        rules[count++] = read_success_rule(decoder, item, completions);
    policy->success_rules = (SuccessRules)LIST_SHARE(decoder->pool, rules, count);
    fields_known(decoder, map, "rules");
}

static void read_limits_per_index(Decoder *decoder, Value *spec, int32_t completions,
                                  JobPolicy *policy)
{
    policy->limit_per_index =
        (int32_t)field_integer(decoder, spec, "backoffLimitPerIndex", 0, INT32_MAX, -1);
    policy->max_failed_indexes = (int32_t)field_integer(
        decoder, spec, "maxFailedIndexes", 0, MIN(completions, MOST_FAILED_INDEXES), INT32_MAX);
    bool has_limit = field_any(spec, "backoffLimitPerIndex");
    if (field_any(spec, "maxFailedIndexes") && !has_limit)
        field_error(decoder, spec, "backoffLimitPerIndex",
                    "Required value: when maxFailedIndexes is specified");
    if (has_limit && completions > MOST_FAILED_INDEXES && !field_any(spec, "maxFailedIndexes"))
        field_error(decoder, spec, "maxFailedIndexes",
                    "Required value: when completions is above %d", MOST_FAILED_INDEXES);
}

static bool is_indexed(Decoder *decoder, Value *spec)
{
    static const char *const keys[] = {"successPolicy", "backoffLimitPerIndex", "maxFailedIndexes"};
    if (g_strcmp0(value_text(value_get(spec, "completionMode")), "Indexed") == 0)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (field_any(spec, keys[i]))
            field_error(decoder, spec, keys[i], "Invalid value: requires indexed completion mode");
    return false;
}

/* This follows Kueue's validateSyncCompletionCreate. */
static bool syncs_completions(Decoder *decoder, Value *document, const WorkloadSpec *job,
                              bool is_indexed)
{
    static const char key[] = "kueue.x-k8s.io/job-completions-equal-parallelism";
    Value *annotations = value_at(document, "metadata.annotations");
    if (!value_is(value_get(annotations, key), VALUE_STRING) ||
        field_choice(decoder, annotations, key, "true True TRUE t T 1 false False FALSE f F 0",
                     6) >= 6)
        return false;
    if (!is_indexed)
        field_invalid(decoder, annotations, key, "should not be enabled for NonIndexed jobs");
    else if (job->completions != job->replicas)
        field_invalid(decoder, annotations, key, "completions should be equal to parallelism");
    return true;
}

void job_policy_read(Decoder *decoder, Value *document, WorkloadSpec *job)
{
    Value *spec = value_get(document, "spec");
    JobPolicy policy = {.limit_per_index = -1, .max_failed_indexes = INT32_MAX};
    read_failure_policy(decoder, spec, job, &policy);
    policy.is_indexed = is_indexed(decoder, spec) && job->completions >= 0;
    policy.syncs_completions = syncs_completions(decoder, document, job, policy.is_indexed);
    if (policy.is_indexed) {
        Value *status = value_get(document, "status");
        read_success_policy(decoder, spec, job->completions, &policy);
        read_limits_per_index(decoder, spec, job->completions, &policy);
        job->completed_indexes = read_indexes(decoder, status, "completedIndexes", INT32_MAX);
        job->succeeded = MAX(job->succeeded, index_ranges_count(job->completed_indexes));
        job->failed_indexes = read_indexes(decoder, status, "failedIndexes", INT32_MAX);
    }
    if (policy.is_indexed || policy.failure_rules.count > 0)
        job->policy = POOL_SHARE(decoder->pool, &policy);
}
