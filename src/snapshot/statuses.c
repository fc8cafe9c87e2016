/* statuses.c - what the controllers remember of CronJobs and autoscalers. */
#include "controllers/statuses.h"
#include "snapshot/saved.h"

/* clang-format off */
SAVED_FORM(cron_job_form, CronJobStatus,
    REQUIRED("createdOn", CronJobStatus, created, TIME),
    OPTIONAL("scheduledOn", CronJobStatus, runs.last_schedule, TIME),
    OPTIONAL("succeededOn", CronJobStatus, runs.last_success, TIME),
    OPTIONAL("syncAt", CronJobStatus, sync_at, TIME),
    OPTIONAL("policy", CronJobStatus, policy, TEXT),
    OPTIONAL("affinityName", CronJobStatus, affinity_name, TEXT),
    OPTIONAL("sent", CronJobStatus, was_sent, COUNT));
SAVED_FORM(replicas_form, ReplicasAt,
    REQUIRED("at", ReplicasAt, at, TIME),
    REQUIRED("replicas", ReplicasAt, replicas, INTEGER));
SAVED_FORM(autoscaler_form, AutoscalerStatus,
    OPTIONAL("inactive", AutoscalerStatus, outcome.inactive, TEXT),
    OPTIONAL("limit", AutoscalerStatus, outcome.limit, TEXT),
    OPTIONAL("scaledAt", AutoscalerStatus, outcome.scaled_at, TIME),
    REQUIRED("averageUse", AutoscalerStatus, outcome.average_use, INTEGER),
    REQUIRED("utilization", AutoscalerStatus, outcome.utilization, INTEGER),
    REQUIRED("current", AutoscalerStatus, outcome.current, COUNT),
    REQUIRED("desired", AutoscalerStatus, outcome.desired, COUNT),
    OPTIONAL("recommendations", AutoscalerStatus, recommendations, LIST, .form = &replicas_form),
    OPTIONAL("changes", AutoscalerStatus, changes, LIST, .form = &replicas_form),
    OPTIONAL("syncAt", AutoscalerStatus, sync_at, TIME));
SAVED_FORM(of_cron_job, Entry,
    OPTIONAL("status", Entry, status, STRUCT, .form = &cron_job_form));
SAVED_FORM(of_autoscaler, Entry,
    OPTIONAL("status", Entry, status, STRUCT, .form = &autoscaler_form));
/* clang-format on */

bool status_is_possible(const Entry *entry)
{
    const CronJobStatus *status =
        entry->stored.object->kind == KIND_CRON_JOB ? entry->status : NULL;
    return !status || MAX(status->created, status->runs.last_schedule) < LATEST_DATE;
}

const SavedForm *status_form_of(Kind kind)
{
    if (kind == KIND_CRON_JOB)
        return &of_cron_job;
    return kind == KIND_AUTOSCALER ? &of_autoscaler : NULL;
}
