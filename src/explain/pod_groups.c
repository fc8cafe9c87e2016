#include "explain/pod_groups.h"

#include "explain/explain.h"
#include "manifest/kueue/pod_group.h"
#include "member/pod_lookup.h"
#include "state/roster.h"
#include "state/state.h"

#include <inttypes.h>

static const char *dissent_message(const Object *a, const Object *b, Arena *arena)
{
    Sym queue = labels_get(a->labels, SYM_QUEUE_NAME),
        other = labels_get(b->labels, SYM_QUEUE_NAME);
    if (queue != other)
        return arena_printf(arena, "pods %s and %s name different queues: \"%s\" and \"%s\"",
                            a->name, b->name, queue ? queue : "", other ? other : "");
    return arena_printf(arena, "pods %s and %s give different totals for their group: %d and %d",
                        a->name, b->name, membership_of(a)->total, membership_of(b)->total);
}

static const char *assembly_message(const Roster *roster, Arena *arena)
{
    const Object *first = roster_first(roster), *dissenter = roster_dissenter(roster);
    if (dissenter)
        return dissent_message(first, dissenter, arena);
    if (roster_role_count(roster) > MOST_ROLES)
        return arena_printf(arena, "pod group can't include more than %d roles", MOST_ROLES);
    int32_t total = first ? membership_of(first)->total : 0;
    return arena_printf(arena, "waiting for %d more of its %d pods", total - roster_size(roster),
                        total);
}

/* Where it has been sent, a place is filled by a pod that is active or has succeeded. */
static int64_t vacancies(const Binding *binding, unsigned set)
{
    PodSet role = binding_pod_set(binding, set);
    int64_t filled = roster_size_of(binding->spec.roster, role.name), succeeded = 0;
    FOR_EACH_WORK (work, binding) {
        const WorkSet *there = &work->sets[set];
        succeeded = MAX(succeeded, there->status.succeeded);
        if (work->spec.phase == WORK_APPLIED && !work->status.lacks_pod)
            filled = MIN(filled, there->counts.active);
    }
    return MAX(0, role.count - filled - succeeded);
}

const char *pod_group_message(const Binding *binding, Arena *arena)
{
    if (!binding->spec.roster || binding_has_ended(binding))
        return NULL;
    if (workload_is_being_assembled(binding->spec.workload))
        return assembly_message(binding->spec.roster, arena);
    int64_t absent = 0;
    FOR_EACH_SET (set, binding)
        absent += vacancies(binding, set);
    return absent > 0 ? arena_printf(arena, "waiting for %" PRId64 " replacement pod%s", absent,
                                     absent == 1 ? "" : "s")
                      : NULL;
}

const char *engine_unstarted_pod_message(const Engine *engine, const Object *pod, const char *why,
                                         Arena *arena)
{
    const Entry *entry = catalog_entry_of(&engine->catalog, pod);
    if (!entry || !entry_awaits_its_pod(entry))
        return NULL;
    const Binding *binding = entry->binding;
    const Object *group = binding->spec.workload;
    if (!workload_is_being_assembled(group) && pod_group_set_of(group, pod) < 0)
        return arena_printf(arena, "it is never started, as its group %s has no role %s",
                            binding->name, membership_of(pod)->role);
    return arena_printf(arena, "it is gated while its group %s is %s%s%s", binding->name,
                        binding_state_name(binding->status.state), *why ? ": " : "", why);
}
