/* kubeflow.c - the jobs of Kubeflow's training operator: a pod set for each role, in Kueue's order.
 */
#include "manifest/operators/declared.h"

#define ROLE(specs, name)                                                                          \
    {                                                                                              \
        .each = "spec." specs, .role = (name), .template = "template", .count = "replicas"         \
    }

static const WorkloadKind pytorch_job = {
    .pod_sets = RULES(ROLE("pytorchReplicaSpecs", "master"), ROLE("pytorchReplicaSpecs", "worker")),
    .is_gang = true,
    .suspend = "spec.runPolicy.suspend",
    .deadline = "spec.runPolicy.activeDeadlineSeconds",
    .time_to_live = "spec.runPolicy.ttlSecondsAfterFinished",
    .priority_class = "spec.runPolicy.schedulingPolicy.priorityClass",
    .succeeded = "Succeeded",
    .failed = "Failed",
};

const void *decode_kubeflow_job(Decoder *decoder, Value *document, Object *object)
{
    return decode_declared(decoder, document, object, &pytorch_job);
}
