/* cron_job.h - a CronJob, and what its controller remembers. */
#ifndef BERTH_MODEL_CRON_JOB_H
#define BERTH_MODEL_CRON_JOB_H
#include "model/cron_schedule.h"
#include "model/kubernetes.h"
#include "model/object.h"

typedef enum { CONCURRENCY_ALLOW, CONCURRENCY_FORBID, CONCURRENCY_REPLACE } Concurrency;

BEGIN_SHARED
/* What all its Jobs share. */
typedef struct {
    Labels labels;
    const Annotations *annotations;
    const WorkloadSpec *spec; /* NULL if a dump's CronJob can make no valid Job */
    Sym source;
} JobTemplate;

/* Dates, or NO_TIME. */
typedef struct {
    Time last_schedule, last_success;
} CronJobRuns;

typedef struct {
    CronSchedule schedule;
    JobTemplate job;
    Time starting_deadline; /* NEVER when not given */
    int32_t successful_limit, failed_limit;
    int32_t concurrency, suspend;
    CronJobRuns loaded; /* from its status */
} CronJobSpec;

typedef struct {
    CronJobRuns runs;
    Time created; /* a date */
    Time sync_at; /* virtual, or NEVER */
    Sym policy;   /* that has claimed it, or NULL */
    Sym affinity_name;
    int64_t was_sent; /* to a sole member, which then keeps it */
} CronJobStatus;
END_SHARED

/* The Job for the run at this date. It is named after the minute, and has no spec if the template
 * has none. */
Object cron_job_make_job(Pool *pool, const Object *cron_job, Time date);

bool job_is_of_cron_job(const Object *object); /* false for any other kind */
/* The date of the run that such a Job is named after; NO_TIME if somebody made it by hand. */
Time job_scheduled_date(const Object *job);
#endif
