/* cron_job.c - CronJob: its schedule, and the Job that it makes. */
#include "model/cron_job.h"
#include "document/doc.h"
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/fields.h"
#include "manifest/fields/metadata.h"
#include "manifest/kubernetes/time_zones.h"
#include "model/scenario.h"
#include "util/json_writer.h"

#include <string.h>

enum { LONGEST_NAME = 52 }; /* it leaves room in a label for a Job's suffix */

static void read_zone(Decoder *decoder, Value *spec, const char *key, const char *name,
                      CronSchedule *schedule)
{
    g_autoptr(GError) error = NULL;
    if (!time_zone_find(decoder, name, &schedule->zone, &error))
        field_invalid(decoder, spec, key, error->message);
}

/* A stored CronJob may date from when a schedule could begin with TZ= or CRON_TZ=. */
static CronSchedule read_schedule(Decoder *decoder, Value *spec, const Object *object)
{
    CronSchedule schedule = {0};
    const char *text = field_required_sym(decoder, spec, "schedule");
    const char *zone = field_text(decoder, spec, "timeZone");
    if (!text)
        return schedule;
    g_auto(GStrv) parts = g_regex_split_simple("\\A(?:CRON_)?TZ=(\\S+) +", text, 0, 0);
    bool has_prefix = object->uid && !zone && g_strv_length(parts) == 3;
    g_autoptr(GError) error = NULL;
    if (!has_prefix && strstr(text, "TZ"))
        field_invalid(decoder, spec, "schedule",
                      "cannot use TZ or CRON_TZ in schedule, use timeZone field instead");
    else if (!cron_schedule_parse(has_prefix ? parts[2] : text, &schedule, &error))
        field_invalid(decoder, spec, "schedule", error->message);
    else if (cron_schedule_next(&schedule, DEFAULT_STARTS_AT) == NEVER)
        field_warn(decoder, NULL, spec, "schedule", "no year has such a day, so no Job is made");
    if (zone || has_prefix)
        read_zone(decoder, spec, zone ? "timeZone" : "schedule", zone ? zone : parts[1], &schedule);
    return schedule;
}

static void forbid(Decoder *decoder, const Value *map, const char *keys, const char *why)
{
    VALUE_FOR_EACH (field, value_is(map, VALUE_MAP) ? map : NULL)
        if (word_position(field->key, keys) >= 0 && field->type != VALUE_NULL &&
            !(field->type == VALUE_BOOL && g_str_equal(field->text, "false")))
            field_error(decoder, field, NULL, "Forbidden: %s", why);
}

static void check_template(Decoder *decoder, Value *template)
{
    forbid(decoder, value_get(template, "spec"), "selector manualSelector",
           "`selector` will be auto-generated");
    forbid(decoder, value_at(template, "metadata.annotations"),
           "berth.sim/arrive-at berth.sim/delete-at berth.sim/copies berth.sim/arrive-every",
           "the schedule says when Jobs come; move it to the CronJob's own metadata");
    forbid(decoder, value_at(template, "metadata.labels"), CLUSTER_LABEL,
           "Jobs belong where their CronJob does; move it to the CronJob's own metadata");
    fields_known(decoder, template, "metadata spec");
    value_remove(value_get(template, "status"));
}

static Sym source_of_jobs(Decoder *decoder, const Value *template)
{
    Doc job = doc_typed(decoder->state->scratch, "batch/v1", "Job");
    doc_put(job, "metadata.labels", value_at(template, "metadata.labels"));
    doc_put(job, "metadata.annotations", value_at(template, "metadata.annotations"));
    doc_put(job, "spec", value_get(template, "spec"));
    g_autofree char *json = value_to_json(job.map);
    return pool_sym(decoder->pool, json);
}

typedef struct {
    Value *fields;
    JobTemplate template;
} TemplateReading;

/* The Job's decoder sees a Job, while messages name the CronJob and paths within it. */
static void read_template(Decoder *decoder, void *context)
{
    TemplateReading *reading = context;
    Frame *frame = decoder->state->frame;
    const Object *cron_job = frame->object;
    Object shown = {.kind = KIND_JOB,
                    .kind_name = cron_job->kind_name,
                    .name = cron_job->name,
                    .ns = cron_job->ns,
                    .place = cron_job->place};
    check_template(decoder, reading->fields);
    frame->object = &shown;
    metadata_read_embedded(decoder, reading->fields, &shown);
    Object job = shown;
    job.name = pool_sym_printf(decoder->pool, "%.*s-00000000", LONGEST_NAME, cron_job->name);
    const WorkloadSpec *spec = decode_job(decoder, reading->fields, &job);
    frame->object = cron_job;
    reading->template =
        (JobTemplate){job.labels, job.annotations, spec, source_of_jobs(decoder, reading->fields)};
}

/* A cluster may hold a CronJob whose Jobs are all refused, and its dump must still load. */
static JobTemplate read_job_template(Decoder *decoder, Value *spec, const Object *object)
{
    TemplateReading reading = {.fields = field_section(decoder, spec, "jobTemplate")};
    if (!object->uid) {
        read_template(decoder, &reading);
        return reading.template;
    }
    const char *errors = fields_try(decoder, read_template, &reading);
    if (!errors)
        return reading.template;
    field_warn(decoder, NULL, spec, "jobTemplate",
               "it makes no Job, as each would be invalid: %.*s", (int)strcspn(errors, "\n"),
               errors);
    return (JobTemplate){0};
}

static void check_metadata(Decoder *decoder, const Value *metadata, const Object *object,
                           const JobTemplate *job)
{
    int32_t copies = object->annotations->copies;
    g_autofree char *longest =
        copies > 0 ? g_strdup_printf("%s-%d", object->name, copies - 1) : g_strdup(object->name);
    if (strlen(longest) > LONGEST_NAME)
        field_invalid(decoder, metadata, "name", "must be no more than 52 characters");
    if (labels_get(object->labels, SYM_QUEUE_NAME) && !labels_get(job->labels, SYM_QUEUE_NAME))
        field_warn(decoder, NULL, value_get(metadata, "labels"), SYM_QUEUE_NAME,
                   "it puts the Jobs in no queue; add it to spec.jobTemplate.metadata.labels");
}

static int32_t read_limit(Decoder *decoder, Value *spec, const char *key, int32_t fallback)
{
    return (int32_t)field_integer(decoder, spec, key, 0, INT32_MAX, fallback);
}

const void *decode_cron_job(Decoder *decoder, Value *document, Object *object)
{
    Value *spec = field_section(decoder, document, "spec");
    Value *status = field_map(decoder, document, "status");
    CronJobSpec cron_job;
    cron_job.schedule = read_schedule(decoder, spec, object);
    cron_job.starting_deadline = field_seconds(decoder, spec, "startingDeadlineSeconds", 0, NEVER);
    cron_job.concurrency =
        field_choice(decoder, spec, "concurrencyPolicy", "Allow Forbid Replace", CONCURRENCY_ALLOW);
    cron_job.suspend = field_bool(decoder, spec, "suspend", false);
    cron_job.successful_limit = read_limit(decoder, spec, "successfulJobsHistoryLimit", 3);
    cron_job.failed_limit = read_limit(decoder, spec, "failedJobsHistoryLimit", 1);
    cron_job.job = read_job_template(decoder, spec, object);
    cron_job.loaded.last_schedule = field_timestamp(decoder, status, "lastScheduleTime");
    cron_job.loaded.last_success = field_timestamp(decoder, status, "lastSuccessfulTime");
    check_metadata(decoder, value_get(document, "metadata"), object, &cron_job.job);
    fields_known(decoder, spec,
                 "schedule timeZone startingDeadlineSeconds concurrencyPolicy suspend jobTemplate "
                 "successfulJobsHistoryLimit failedJobsHistoryLimit");
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &cron_job);
}
