/* statuses.h - what the controllers know of their objects, for those outside the engine. These may
 * be called while an event is delivered. */
#ifndef BERTH_CONTROLLERS_STATUSES_H
#define BERTH_CONTROLLERS_STATUSES_H
#include "model/autoscaler.h"
#include "model/cron_job.h"
#include "state/options.h"

/* A CronJobStatus or an AutoscalerStatus; NULL unless the object is in force. */
const void *engine_object_status(const Engine *engine, const Object *object);

/* StoredObject: its own, and those of its copies in members. */
GPtrArray *engine_active_jobs(const Engine *engine, const Object *cron_job);
#endif
