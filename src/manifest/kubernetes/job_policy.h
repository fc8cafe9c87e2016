/* job_policy.h - a Job's podFailurePolicy, successPolicy and limits per index. */
#ifndef BERTH_MANIFEST_KUBERNETES_JOB_POLICY_H
#define BERTH_MANIFEST_KUBERNETES_JOB_POLICY_H
#include "manifest/kubernetes/workloads.h"

/* The rest of the Job must have been read. */
void job_policy_read(Decoder *decoder, Value *document, WorkloadSpec *job);
#endif
