#include "workloads/registry.h"

extern const WorkloadOps bare_pod_ops, daemon_set_ops, deployment_ops, job_ops, replica_set_ops,
    stateful_set_ops;

static const WorkloadOps *const registry[] = {
    &job_ops, &deployment_ops, &bare_pod_ops, &stateful_set_ops, &daemon_set_ops,
};

const WorkloadOps *workload_ops_for(const Object *workload)
{
    for (size_t i = 0; workload && i < G_N_ELEMENTS(registry); i++)
        if (registry[i]->kind == workload->kind &&
            (!registry[i]->kind_name || g_str_equal(registry[i]->kind_name, workload->kind_name)))
            return registry[i];
    return &replica_set_ops;
}
