/* cron_job_copies.h - a CronJob that a propagation policy selects. As in Karmada, each member that
 * the policy chooses gets a whole copy, which runs by itself. */
#ifndef BERTH_CONTROLLERS_CRON_JOB_COPIES_H
#define BERTH_CONTROLLERS_CRON_JOB_COPIES_H
#include "controllers/controller.h"
#include "model/cron_job.h"

/* Makes, updates and deletes the copies, and notes in the status when to look again. It returns
 * the CronJob as it is to make Jobs itself, or NULL if it is to make none. */
const Object *cron_job_propagate(Engine *engine, const Entry *entry, CronJobStatus *status,
                                 Commands *commands);

GPtrArray *cron_job_copies(const Engine *engine, const Entry *original); /* Entry, by member */
Entry *cron_job_original(const Engine *engine, const Entry *copy);       /* or NULL */
#endif
