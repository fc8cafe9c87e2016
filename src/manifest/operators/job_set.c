#include "manifest/operators/job_set.h"

#include "manifest/operators/declared.h"

const WorkloadKind job_set_kind = {
    .pod_sets = RULES({.each = "spec.replicatedJobs",
                       .name_from = "name",
                       .template = "template.spec.template",
                       .count = "replicas",
                       .job = "template.spec",
                       .labels = "jobset.sigs.k8s.io/replicatedjob-name=" SET_NAME,
                       .fields = "name groupName template replicas dependsOn"}),
    .is_gang = true,
    .name_label = JOB_SET_NAME_LABEL,
    .spec_fields = "replicatedJobs network successPolicy failurePolicy startupPolicy suspend "
                   "coordinator managedBy ttlSecondsAfterFinished volumeClaimPolicies",
    .suspend = "spec.suspend",
    .time_to_live = "spec.ttlSecondsAfterFinished",
    .status = {.succeeded = "Completed", .failed = "Failed"},
};

const void *decode_job_set(Decoder *decoder, Value *document, Object *object)
{
    return decode_declared(decoder, document, object, &job_set_kind);
}
