#include "model/cron_job.h"

#include <inttypes.h>
#include <string.h>

Object cron_job_make_job(Pool *pool, const Object *cron_job, Time date)
{
    const JobTemplate *template = &((const CronJobSpec *)cron_job->spec)->job;
    Owner owner = {.kind_name = cron_job->kind_name,
                   .name = cron_job->name,
                   .api_version = cron_job->api_version};
    return (Object){.kind = KIND_JOB,
                    .api_version = cron_job->api_version,
                    .kind_name = pool_sym(pool, "Job"),
                    .name = pool_sym_printf(pool, "%s-%" PRId64, cron_job->name, date / MINUTE),
                    .ns = cron_job->ns,
                    .cluster = cron_job->cluster,
                    .labels = template->labels,
                    .annotations = template->annotations,
                    .owner = POOL_SHARE(pool, &owner),
                    .created = NO_TIME,
                    .place = cron_job->place,
                    .spec = template->spec,
                    .source = template->source};
}

bool job_is_of_cron_job(const Object *object)
{
    return object->kind == KIND_JOB && object->owner &&
           g_str_equal(object->owner->kind_name, "CronJob");
}

Time job_scheduled_date(const Object *job)
{
    if (!g_str_has_prefix(job->name, job->owner->name))
        return NO_TIME;
    const char *suffix = job->name + strlen(job->owner->name);
    guint64 minutes;
    bool is_scheduled = suffix[0] == '-' &&
                        g_ascii_string_to_unsigned(suffix + 1, 10, 0, UINT32_MAX, &minutes, NULL);
    return is_scheduled ? (Time)minutes * MINUTE : NO_TIME;
}
