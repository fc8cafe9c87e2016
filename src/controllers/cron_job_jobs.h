/* cron_job_jobs.h - the Jobs of each CronJob, by how they stand. It follows from the catalog, and
 * goes by name, so a Job may come before its owner. */
#ifndef BERTH_CONTROLLERS_CRON_JOB_JOBS_H
#define BERTH_CONTROLLERS_CRON_JOB_JOBS_H
#include "state/state.h"

typedef enum {
    STANDING_ACTIVE,
    STANDING_MANUAL, /* unfinished too, but made by hand, and so not in status.active */
    STANDING_SUCCEEDED,
    STANDING_FAILED,
    STANDING_COUNT
} JobStanding;

GHashTable *cron_job_jobs_new(void);

JobStanding job_standing(const Entry *job);
Entry *job_cron_job(const Engine *engine, const Object *job, Sym cluster); /* or NULL */

/* Files the Job as it stands now. False if it was there already. */
bool cron_job_jobs_file(Engine *engine, Entry *job);
void cron_job_jobs_remove(Engine *engine, Entry *job, const Object *as_filed);

int32_t cron_job_jobs_count(const Engine *engine, const Entry *cron_job, JobStanding standing);
/* Entry: all but the newest few, oldest first. */
GPtrArray *cron_job_jobs_beyond(const Engine *engine, const Entry *cron_job, JobStanding standing,
                                int32_t kept);
#endif
