#include "workloads/registry.h"

extern const WorkloadOps bare_pod_ops, daemon_set_ops, deployment_ops, gang_ops, job_ops,
    leader_worker_set_ops, pod_group_ops, replica_set_ops, stateful_set_ops;

static const WorkloadOps *const registry[] = {
    &job_ops, &deployment_ops, &bare_pod_ops, &stateful_set_ops, &daemon_set_ops,
};

/* For an operator's kind, built in or taught. */
static const WorkloadOps *ops_by_traits(const WorkloadSpec *workload)
{
    const Grouping *grouping = workload_grouping(workload);
    if (grouping->composition)
        return &pod_group_ops;
    if (grouping->gang)
        return &gang_ops;
    if (grouping->group.count > 0)
        return &leader_worker_set_ops;
    bool rolls = workload->template->hash && !workload_is_indivisible(workload);
    return rolls ? &deployment_ops : &replica_set_ops;
}

const WorkloadOps *workload_ops_for(const Object *workload)
{
    for (size_t i = 0; workload && i < G_N_ELEMENTS(registry); i++)
        if (registry[i]->kind == workload->kind &&
            (!registry[i]->kind_name || g_str_equal(registry[i]->kind_name, workload->kind_name)))
            return registry[i];
    return workload && workload->kind == KIND_WORKLOAD ? ops_by_traits(workload->spec)
                                                       : &replica_set_ops;
}
