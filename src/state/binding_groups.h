/* binding_groups.h - the groups of a LeaderWorkerSet: which have quota, and whose a pod is. */
#ifndef BERTH_STATE_BINDING_GROUPS_H
#define BERTH_STATE_BINDING_GROUPS_H
#include "state/binding.h"

/* The job that holds the quota of a group of a LeaderWorkerSet; or NULL. */
static inline QuotaJob *binding_part(const Binding *binding, int64_t group)
{
    const Parts *parts = binding->admission.parts;
    return parts && group < parts->jobs->len ? parts->jobs->pdata[group] : NULL;
}

/* The body may drop the part. */
#define FOR_EACH_PART(part, binding)                                                               \
    for (guint part##_at = 0; part##_at < (binding)->admission.parts->jobs->len; part##_at++)      \
        for (QuotaJob *part = binding_part(binding, part##_at); part; part = NULL)

static inline int32_t binding_pods_of_groups(const Binding *binding, unsigned set, int32_t groups)
{
    return (int32_t)binding_grouping(binding)->group.at[set] * groups;
}

/* Whether that group may have pods. */
static inline bool binding_has_group(const Binding *binding, int64_t group)
{
    const QuotaJob *part = binding_part(binding, group);
    return group < binding_grouping(binding)->groups &&
           (!binding->admission.parts || (part && !part->evicted));
}

static inline int32_t binding_groups_admitted(const Binding *binding)
{
    const Admission *admission = &binding->admission;
    return admission->parts                     ? admission->parts->admitted
           : admission->grant == GRANT_ADMITTED ? binding_grouping(binding)->groups
                                                : 0;
}

/* Of a LeaderWorkerSet's pod. */
static inline int64_t pod_group_index(const Pod *pod)
{
    SetCounts group = binding_grouping(pod->work->binding)->group;
    return pod->set < group.count ? pod->ordinal / MAX(group.at[pod->set], 1) : 0;
}
#endif
