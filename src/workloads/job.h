/* job.h - a Job. It follows the Job controller's syncJob, of which each member has its own. */
#ifndef BERTH_WORKLOADS_JOB_H
#define BERTH_WORKLOADS_JOB_H
#include "state/state.h"

#define JOB_DEADLINE_EXCEEDED "DeadlineExceeded: Job was active longer than specified deadline"

/* The controller holds a resumed Job to its last start, before it gives it a new one. */
bool job_resumes_too_late(const Engine *engine, const Binding *binding);
Time job_deadline(const Binding *binding); /* by activeDeadlineSeconds; or NEVER */
#endif
