/* job_failures.h - what a failed pod means for its Job, by its podFailurePolicy and its limits. */
#ifndef BERTH_WORKLOADS_JOB_FAILURES_H
#define BERTH_WORKLOADS_JOB_FAILURES_H
#include "state/state.h"
#include "state/workload_ops.h"

#define LONGEST_JOB_BACK_OFF (10 * MINUTE)

/* By its podFailurePolicy. `policy` may be NULL. */
FailureAction job_failure_action(const JobPolicy *policy, const Pod *pod, bool was_killed);
void job_pod_failed(Engine *engine, const Pod *pod, PodFailure failure);
const char *job_failure(const Binding *binding); /* why its failed pods fail it; or NULL */
void job_record_failures(const Engine *engine, Work *work);
#endif
