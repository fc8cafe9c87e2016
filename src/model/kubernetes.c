#include "model/kubernetes.h"

#include <stdlib.h>

int32_t workload_scale(const WorkloadSpec *workload)
{
    const Grouping *grouping = workload_grouping(workload);
    return grouping->group.count > 0 ? grouping->groups : workload->replicas;
}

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

int32_t index_ranges_count(IndexRanges ranges)
{
    return index_ranges_overlap(ranges, ranges);
}

static int compare_to_range(const void *index, const void *item)
{
    const IndexRange *range = item;
    return (*(const int32_t *)index > range->last) - (*(const int32_t *)index < range->first);
}

const IndexRange *index_ranges_find(IndexRanges ranges, int32_t index)
{
    return ranges.count > 0
               ? bsearch(&index, ranges.at, ranges.count, sizeof *ranges.at, compare_to_range)
               : NULL;
}

int32_t index_ranges_overlap(IndexRanges a, IndexRanges b)
{
    int32_t count = 0;
    for (size_t i = 0, j = 0; i < a.count && j < b.count;) {
        count += MAX(0, MIN(a.at[i].last, b.at[j].last) - MAX(a.at[i].first, b.at[j].first) + 1);
        if (a.at[i].last < b.at[j].last)
            i++;
        else
            j++;
    }
    return count;
}
