#include "model/kubernetes.h"

bool workloads_have_same_sets(const WorkloadSpec *a, const WorkloadSpec *b)
{
    bool are_same = workload_set_count(a) == workload_set_count(b);
    for (unsigned set = 0; are_same && set < workload_set_count(a); set++)
        are_same = workload_pod_set(a, set).name == workload_pod_set(b, set).name;
    return are_same;
}

bool workloads_have_same_templates(const WorkloadSpec *a, const WorkloadSpec *b)
{
    bool are_same = workload_set_count(a) == workload_set_count(b);
    for (unsigned set = 0; are_same && set < workload_set_count(a); set++)
        are_same = workload_pod_set(a, set).template == workload_pod_set(b, set).template;
    return are_same;
}

bool workloads_have_same_counts(const WorkloadSpec *a, const WorkloadSpec *b)
{
    bool are_same = workload_set_count(a) == workload_set_count(b);
    for (unsigned set = 0; are_same && set < workload_set_count(a); set++)
        are_same = workload_pod_set(a, set).count == workload_pod_set(b, set).count;
    return are_same;
}
