/* job_set.h - the pod sets of a JobSet, which a TrainJob makes too. */
#ifndef BERTH_MANIFEST_OPERATORS_JOB_SET_H
#define BERTH_MANIFEST_OPERATORS_JOB_SET_H
#include "model/workload_kind.h"

#define JOB_SET_NAME_LABEL "jobset.sigs.k8s.io/jobset-name"

extern const WorkloadKind job_set_kind;
#endif
