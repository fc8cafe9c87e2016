/* job_set.c - JobSet: a pod set for each of its replicated Jobs. */
#include "manifest/operators/declared.h"

static const WorkloadKind job_set = {
    .pod_sets = RULES({.each = "spec.replicatedJobs",
                       .name_from = "name",
                       .template = "template.spec.template",
                       .count = "replicas",
                       .times = "template.spec.parallelism",
                       .at_most = "template.spec.completions",
                       .labels = "jobset.sigs.k8s.io/replicatedjob-name=" SET_NAME}),
    .is_gang = true,
    .labels = "jobset.sigs.k8s.io/jobset-name=" OWN_NAME,
    .spec_fields = "replicatedJobs network successPolicy failurePolicy startupPolicy suspend "
                   "coordinator managedBy ttlSecondsAfterFinished volumeClaimPolicies",
    .suspend = "spec.suspend",
    .time_to_live = "spec.ttlSecondsAfterFinished",
    .succeeded = "Completed",
    .failed = "Failed",
};

const void *decode_job_set(Decoder *decoder, Value *document, Object *object)
{
    return decode_declared(decoder, document, object, &job_set);
}
