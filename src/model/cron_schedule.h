/* cron_schedule.h - a CronJob's schedule, as robfig/cron 3 reads and follows it for Kubernetes.
 * Its times are dates: milliseconds since 1970. */
#ifndef BERTH_MODEL_CRON_SCHEDULE_H
#define BERTH_MODEL_CRON_SCHEDULE_H
#include "util/duration.h"
#include "util/pool.h"

#define LATEST_DATE (DAY * 365 * 10000) /* beyond any timestamp, and any run from it */

typedef enum {
    CRON_MINUTE,
    CRON_HOUR,
    CRON_DAY,
    CRON_MONTH,
    CRON_WEEKDAY,
    CRON_FIELD_COUNT
} CronField;

BEGIN_SHARED
typedef struct {
    uint64_t fields[CRON_FIELD_COUNT]; /* a bit for each value that matches */
    Time every;                        /* of @every, which has no fields; else 0 */
    GTimeZone *zone;                   /* borrowed; NULL for UTC */
} CronSchedule;
END_SHARED

/* Five fields, or a macro. It leaves `zone` NULL. */
bool cron_schedule_parse(const char *text, CronSchedule *schedule, GError **error);

/* The first time after this one; NEVER if the next five years have none. */
Time cron_schedule_next(const CronSchedule *schedule, Time after);

/* The last time after `after` and up to `now`, or NO_TIME. */
Time cron_schedule_latest(const CronSchedule *schedule, Time after, Time now);
#endif
