/* wholeness.c - what is said of a workload that has only some of its pods. */
#include "explain/explain.h"
#include "member/gang_clock.h"
#include "state/binding_groups.h"
#include "workloads/leader_worker_set.h"

#include <inttypes.h>

/* NULL unless Kueue has admitted some of it, and not all. */
static const char *share_message(const Binding *binding, Arena *arena)
{
    int32_t groups = binding_grouping(binding)->groups;
    int32_t admitted = binding->admission.parts ? binding_groups_admitted(binding) : 0;
    if (admitted > 0 && admitted < groups)
        return arena_printf(arena, "%d of %d groups admitted", admitted, groups);
    int64_t asked = binding->admission.partial_count ? binding_pod_set(binding, 0).count : 0;
    if (binding->admission.partial_count >= asked)
        return NULL;
    return arena_printf(arena, "admitted with %d of %" PRId64 " pods",
                        binding->admission.partial_count, asked);
}

/* Without a pod on a node it holds no room, and waits like any other binding. */
static const char *gang_message(const Binding *binding, Arena *arena)
{
    FOR_EACH_WORK (work, binding) {
        PodCounts pods = work_counts(work);
        if (gang_works(work) || pods.bound == 0 || !work->target.assigned)
            continue;
        if (pods.bound == pods.active)
            return "the gang is not whole, and does no work";
        return arena_printf(arena, "the gang has nodes for %d of its %d pods, and does no work",
                            pods.bound, pods.active);
    }
    return "";
}

static const char *rollout_message(const Binding *binding, Arena *arena)
{
    FOR_EACH_WORK (work, binding) {
        int64_t group = work->target.assigned ? group_that_stalls_rollout(work) : -1;
        if (group >= 0)
            return arena_printf(
                arena, "its rollout is stuck at %d of %d pods updated, until group %" PRId64 " %s",
                work_updated_pods(work), work_counts(work).active, group,
                binding_has_group(binding, group) || !binding->admission.parts ? "has nodes"
                                                                               : "is admitted");
    }
    return "";
}

const char *binding_wholeness_message(const Binding *binding, Arena *arena)
{
    if (binding_has_ended(binding))
        return "";
    const Grouping *grouping = binding_grouping(binding);
    const char *share = share_message(binding, arena);
    const char *stall = grouping->gang         ? gang_message(binding, arena)
                        : grouping->groups > 0 ? rollout_message(binding, arena)
                                               : "";
    return !share ? stall : *stall ? arena_printf(arena, "%s; %s", share, stall) : share;
}
