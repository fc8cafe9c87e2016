/* job.c - Job: how many pods run at once, how many must succeed, and how far a stored one is. */
#include "manifest/kubernetes/job_policy.h"
#include "manifest/kubernetes/workloads.h"

#include <string.h>

#define MIN_PARALLELISM "kueue.x-k8s.io/job-min-parallelism"

enum { MOST_INDEXED_AT_ONCE = 100000 };

static int32_t read_count(Decoder *decoder, Value *map, const char *key, int32_t fallback)
{
    return (int32_t)field_integer(decoder, map, key, 0, INT32_MAX, fallback);
}

/* An indexed pod's hostname is the Job's name and its index. */
static void check_hostnames(Decoder *decoder, Value *spec, const Object *object, int32_t count)
{
    int32_t copies = object->annotations->copies;
    g_autofree char *last = copies > 0
                                ? g_strdup_printf("%s-%d-%d", object->name, copies - 1, count - 1)
                                : g_strdup_printf("%s-%d", object->name, count - 1);
    if (count > 0 && !object->uid && name_fault(NAME_DNS_LABEL, last))
        field_error(decoder, spec, "completionMode",
                    "Invalid value: an Indexed Job's pods are hosts, and %.100s is no DNS label",
                    last);
}

static void read_counts(Decoder *decoder, Value *spec, const Object *object, WorkloadSpec *job)
{
    job->replicas = read_count(decoder, spec, "parallelism", 1);
    job->completions =
        read_count(decoder, spec, "completions", field_any(spec, "parallelism") ? -1 : 1);
    job->backoff_limit =
        read_count(decoder, spec, "backoffLimit",
                   field_any(spec, "backoffLimitPerIndex") ? INT32_MAX : DEFAULT_BACKOFF_LIMIT);
    if (field_choice(decoder, spec, "completionMode", "NonIndexed Indexed", 0) == 0)
        return;
    check_hostnames(decoder, spec, object, job->completions);
    if (job->completions < 0)
        field_error(decoder, spec, "completions",
                    "Required value: when completion mode is Indexed");
    if (job->replicas > MOST_INDEXED_AT_ONCE)
        field_invalid(decoder, spec, "parallelism",
                      "must be less than or equal to the limit of 100000 when completion mode is "
                      "Indexed");
}

/* As in a manifest that was copied from a cluster, and lost its uid or got a new name. */
static void check_own_labels(Decoder *decoder, Value *spec, Sym name)
{
    const Value *labels = value_at(spec, "template.metadata.labels");
    VALUE_FOR_EACH (label, value_is(labels, VALUE_MAP) ? labels : NULL) {
        if (word_position(label->key, "controller-uid batch.kubernetes.io/controller-uid") >= 0)
            field_invalid(decoder, label, NULL, "must be the Job's own uid; remove it");
        else if (word_position(label->key, "job-name batch.kubernetes.io/job-name") >= 0 &&
                 (!name || g_strcmp0(value_text(label), name) != 0))
            field_invalid(decoder, label, NULL, "must be the Job's own name; remove it");
    }
}

static bool selects_own_name(Pool *pool, const Selector *selector, Sym name)
{
    if (!name)
        return selector->requirements.count == 0;
    Labels given = labels_with(pool, (Labels){0}, SYM_JOB_NAME, name);
    return selector_matches(selector, labels_with(pool, given, SYM_BATCH_JOB_NAME, name));
}

/* Unless the selector is manual, the API server's generateSelector makes it and labels the pods
 * with the Job's name. */
static void check_identity(Decoder *decoder, Value *document, const Object *object,
                           const WorkloadSpec *job)
{
    Value *spec = value_get(document, "spec");
    if (field_bool(decoder, spec, "manualSelector", false)) {
        if (!job->selector || job->selector->requirements.count > 0)
            workload_check_selector(decoder, spec, job);
        return;
    }
    if (object->uid)
        return;
    Sym name = object->annotations->copies < 0 ? object->name : NULL; /* copies have others */
    check_own_labels(decoder, spec, name);
    if (job->selector && !selects_own_name(decoder->pool, job->selector, name))
        field_invalid(decoder, spec, "selector",
                      "`selector` not auto-generated; remove it, or set manualSelector");
    const char *fault = name_fault(NAME_LABEL_VALUE, object->name);
    if (fault && !name_fault(NAME_SUBDOMAIN, object->name))
        field_invalid(decoder, value_get(document, "metadata"), "name", fault);
}

static void read_failure_handling(Decoder *decoder, Value *spec, WorkloadSpec *job)
{
    const char *manager = field_text(decoder, spec, "managedBy");
    if (manager && strcmp(manager, "kubernetes.io/job-controller") != 0)
        field_warn(decoder, NULL, spec, "managedBy",
                   "another controller is not simulated: the Job makes its pods as usual");
    job->replaces_terminating =
        (int16_t)field_choice(decoder, spec, "podReplacementPolicy", "Failed TerminatingOrFailed",
                              !field_any(spec, "podFailurePolicy"));
}

static void read_status(Decoder *decoder, Value *status, WorkloadSpec *job)
{
    job->succeeded = read_count(decoder, status, "succeeded", 0);
    job->failed = read_count(decoder, status, "failed", 0);
    job->complete =
        status_condition(status, "Complete") || status_condition(status, "SuccessCriteriaMet");
    job->has_failed =
        status_condition(status, "Failed") || status_condition(status, "FailureTarget");
    job->started = field_timestamp(decoder, status, "startTime");
}

/* This follows Kueue's validatePartialAdmissionCreate. In a dump, Kueue may have lowered the
 * parallelism to the minimum already. */
static int32_t read_min_count(Decoder *decoder, Value *annotations, const Object *object,
                              int32_t count)
{
    const char *text = value_is(value_get(annotations, MIN_PARALLELISM), VALUE_STRING)
                           ? field_text(decoder, annotations, MIN_PARALLELISM)
                           : NULL;
    if (!text)
        return 0;
    gint64 least = 0;
    bool is_number = g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, &least, NULL);
    if (is_number && least > 0 && least < count)
        return (int32_t)least;
    g_autofree char *range = g_strdup_printf("should be between 0 and %d", count - 1);
    if (!object->uid)
        field_invalid(decoder, annotations, MIN_PARALLELISM,
                      is_number ? range : "must be a whole number");
    return 0;
}

static void read_grouping(Decoder *decoder, Value *document, const Object *object,
                          WorkloadSpec *job)
{
    Value *annotations = value_get(value_get(document, "metadata"), "annotations");
    if (!value_is(annotations, VALUE_MAP))
        return;
    int32_t count = job->completions < 0 ? job->replicas : MIN(job->replicas, job->completions);
    Grouping grouping = {.min_count = read_min_count(decoder, annotations, object, count)};
    if (g_strcmp0(value_text(value_get(annotations, "berth.sim/gang")), "true") == 0) {
        grouping.gang = POOL_SHARE(decoder->pool, &(GangPolicy){0});
        grouping.is_indivisible = true;
        job->replicas = count;
    }
    if (grouping.gang || grouping.min_count > 0)
        job->grouping = POOL_SHARE(decoder->pool, &grouping);
}

const void *decode_job(Decoder *decoder, Value *document, Object *object)
{
    size_t errors = fields_error_count(decoder);
    Value *spec = field_section(decoder, document, "spec");
    WorkloadSpec job = workload_plain();
    job.template = workload_read_template(decoder, spec, false);
    job.selector = field_selector(decoder, spec, "selector");
    if (fields_error_count(decoder) == errors)
        check_identity(decoder, document, object, &job);
    if (job.template->spec->restart_policy == RESTART_ALWAYS && value_at(spec, "template.spec"))
        field_error(decoder, value_at(spec, "template.spec"), "restartPolicy",
                    "Required value: valid values: \"OnFailure\", \"Never\"");
    read_counts(decoder, spec, object, &job);
    read_failure_handling(decoder, spec, &job);
    job.suspend = field_bool(decoder, spec, "suspend", false);
    job.active_deadline = field_seconds(decoder, spec, "activeDeadlineSeconds", 0, NEVER);
    job.time_to_live = field_seconds(decoder, spec, "ttlSecondsAfterFinished", 0, NEVER);
    read_status(decoder, field_map(decoder, document, "status"), &job);
    job_policy_read(decoder, document, &job);
    if (object->labels.count == 0)
        object->labels = job.template->labels;
    read_grouping(decoder, document, object, &job);
    fields_known(decoder, spec, JOB_SPEC_FIELDS);
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &job);
}
