/* pair_ops.c - a Pair does not outlive any of its pods. */
#include "workloads/replica_set.h"

static WorkloadOutcome outcome(G_GNUC_UNUSED Engine *engine, const Binding *binding)
{
    return (WorkloadOutcome){binding->progress.has_backed_off, BINDING_FAILED, "a pod has failed"};
}

const WorkloadOps pair_ops = {
    .kind = KIND_WORKLOAD,
    .kind_name = "Pair",
    .scale_down = replicas_scale_down,
    .scale_up = replicas_scale_up,
    .outcome = outcome,
};
