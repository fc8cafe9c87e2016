/* elastic_job.h - an Indexed Job whose completions fall loses the indexes beyond them: their pods
 * are deleted, and how they ended no longer counts. */
#ifndef BERTH_WORKLOADS_ELASTIC_JOB_H
#define BERTH_WORKLOADS_ELASTIC_JOB_H
#include "state/state.h"

void elastic_job_shrink(Engine *engine, Binding *binding);
#endif
