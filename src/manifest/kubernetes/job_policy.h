/* job_policy.h - a Job's podFailurePolicy, successPolicy and limits per index. */
#ifndef BERTH_MANIFEST_KUBERNETES_JOB_POLICY_H
#define BERTH_MANIFEST_KUBERNETES_JOB_POLICY_H
#include "manifest/kubernetes/workloads.h"

enum { DEFAULT_BACKOFF_LIMIT = 6, EXIT_CODE_OF_KILL = 137 };

/* The rest of the Job must have been read. */
void job_policy_read(Decoder *decoder, Value *document, WorkloadSpec *job);
FailureRules job_policy_read_rules(Decoder *decoder, Value *spec); /* of its podFailurePolicy */
#endif
