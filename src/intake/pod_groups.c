#include "intake/pod_groups.h"

#include "intake/assembly.h"
#include "intake/intake.h"
#include "intake/objects.h"
#include "intake/pod_changes.h"
#include "intake/redecode.h"
#include "intake/spec.h"
#include "manifest/kubernetes/source.h"
#include "manifest/kueue/pod_group.h"
#include "member/pod_lookup.h"
#include "member/pods.h"
#include "state/bindings.h"
#include "state/roster.h"
#include "state/state.h"
#include "state/status.h"

/* Those that need it are kept at the end of the engine's list. */
static void ask_for_review(Engine *engine, Roster *roster)
{
    if (roster->needs_review)
        return;
    roster->needs_review = true;
    links_remove(&engine->intake.pod_groups, &roster->link);
    links_append(&engine->intake.pod_groups, &roster->link);
}

void pod_groups_review(Engine *engine, GPtrArray *given)
{
    const Links *groups = &engine->intake.pod_groups;
    Link *first = NULL;
    for (Link *link = links_last(groups); link && LINK_ITEM(link, Roster, link)->needs_review;
         link = links_before(groups, link))
        first = link;
    LINKS_FOR_EACH (roster, (Links){first}, Roster, link) {
        roster->needs_review = false;
        assembly_review(engine, roster->binding, given);
    }
}

/* Pods that have been deleted give up their places without waiting to exit. */
static void dismiss_terminating(Engine *engine, const Binding *binding)
{
    FOR_EACH_WORK (work, binding) {
        FOR_EACH_POD (pod, work) {
            Entry *entry =
                pod_is_active(pod) ? NULL : catalog_entry_of(&engine->catalog, pod->object);
            if (!entry)
                continue;
            assembly_dismiss(engine, entry);
            binding_mark_changed(engine, work->binding); /* its saved pod refers to the entry */
        }
    }
}

static bool is_full(const Binding *binding, unsigned set)
{
    PodSet role = binding_pod_set(binding, set);
    int32_t succeeded = 0;
    FOR_EACH_WORK (work, binding)
        succeeded = MAX(succeeded, work->sets[set].status.succeeded);
    return roster_size_of(binding->spec.roster, role.name) + succeeded >= role.count;
}

/* As in Kueue, a pod of a role that the group lacks is left alone, and is never started. */
static bool may_replace(Engine *engine, const Binding *binding, const Object *pod)
{
    int set = pod_group_set_of(binding->spec.workload, pod);
    if (set < 0) {
        warn(engine, "pod of no role", pod,
             "it is not started, as group %s has no role %s; only a pod like one that it had can "
             "replace that",
             binding_workload_name(binding), membership_of(pod)->role);
        return true;
    }
    if (is_full(binding, (unsigned)set) && binding->counts.terminating > 0)
        dismiss_terminating(engine, binding);
    if (!is_full(binding, (unsigned)set))
        return true;
    assembly_warn_of_excess(engine, pod);
    return false;
}

/* A group that has ended makes way for a new one of its name. */
static Binding *open_group(Engine *engine, const Entry *entry)
{
    Binding *binding = roster_find_binding(engine, entry);
    if (binding && !(binding->spec.roster && binding_has_ended(binding)))
        return binding;
    if (binding)
        pod_group_delete(engine, binding);
    return intake_new_binding(engine, entry, assembly_outline(engine, entry->stored.object));
}

/* A group is born when its last pod comes, so any pod until then may have it born suspended. */
static void follow_suspension(Engine *engine, Binding *binding, const Object *pod)
{
    if (!pod->annotations->suspend || binding_annotations(binding)->suspend)
        return;
    if (workload_is_being_assembled(binding->spec.workload))
        binding_set_suspended(engine, binding, true);
    else
        warn(engine, "suspension of a late pod", pod,
             "berth.sim/suspend counts only until its group is assembled: use suspend");
}

bool pod_group_join(Engine *engine, Entry *entry)
{
    const Object *pod = entry->stored.object;
    Binding *binding = open_group(engine, entry);
    if (!binding->spec.roster) {
        warn(engine, "name of a pod group", pod, "skipped, as binding %s is not a pod group's",
             binding->name);
        return false;
    }
    bool has_ended = ((const WorkloadSpec *)pod->spec)->phase >= PHASE_SUCCEEDED;
    if ((has_ended && binding->status.announced) ||
        (!workload_is_being_assembled(binding->spec.workload) &&
         !may_replace(engine, binding, pod)))
        return false;
    follow_suspension(engine, binding, pod);
    entry->binding = binding;
    roster_add(binding->spec.roster, entry, pod);
    ask_for_review(engine, binding->spec.roster);
    return true;
}

/* Kueue's webhook writes down a pod's role when it is created, so no change gives it another. */
static const Object *with_its_role(Engine *engine, const Entry *entry)
{
    const Object *pod = entry->stored.object;
    Sym role = membership_of(entry->installed)->role;
    if (membership_of(pod)->role == role)
        return pod;
    g_autoptr(Arena) arena = arena_new();
    Value *source = object_source(arena, pod);
    value_set(value_ensure_map(arena, value_get(source, "metadata"), "annotations"), POD_GROUP_ROLE,
              value_new_string(arena, role));
    const Object *annotated = redecode_edited(engine, pod, source, pod->cluster);
    return annotated ? annotated : pod;
}

/* The group follows its first pod's labels, and any pod's berth.sim/run-for. */
static void follow_pod(Engine *engine, Binding *binding, const Object *old, const Object *pod)
{
    const Composition *present = composition_of(binding->spec.workload);
    Composition next = *present;
    bool keeps_queue = labels_get(pod->labels, SYM_QUEUE_NAME) == admission_queue_of(binding);
    if (pod->name == next.first->name && (keeps_queue || binding->admission.grant == GRANT_NONE))
        next.first = pod;
    if (pod->annotations->run_for != old->annotations->run_for)
        next.run_for = pod->annotations->run_for;
    next.is_unretriable |= membership_of(pod)->is_unretriable;
    if (next.first != present->first || next.run_for != present->run_for ||
        next.is_unretriable != present->is_unretriable)
        intake_update(engine, binding, pod_group_compose(engine->pool, &next));
}

static void follow_gates(Engine *engine, Binding *binding)
{
    Syms left =
        gates_in_both(engine->pool, binding->spec.gates, assembly_gates(engine->pool, binding));
    if (left.count < binding->spec.gates.count)
        binding_set_gates(engine, binding, left);
}

static void delete_pods(Engine *engine, const GPtrArray *pods)
{
    FOR_EACH_IN (Pod, pod, pods)
        pod_delete(engine, pod, "deleted", 0);
}

/* The user takes it out, and so the group goes with its last pod. */
static void withdraw(Engine *engine, Entry *entry)
{
    Binding *binding = entry->binding;
    g_autoptr(GPtrArray) pods = lookup_pods_of(entry);
    roster_remove(binding->spec.roster, entry, entry->installed);
    entry->binding = NULL;
    FOR_EACH_IN (Pod, pod, pods)
        pod_part_from_entry(engine, pod);
    if (roster_size(binding->spec.roster) == 0) {
        intake_delete_binding(engine, binding);
        return;
    }
    delete_pods(engine, pods);
    ask_for_review(engine, binding->spec.roster);
}

bool pod_group_take_change(Engine *engine, Entry *entry)
{
    Binding *binding = entry->binding;
    const Object *old = entry->installed;
    const Membership *membership = membership_of(entry->stored.object);
    if (!membership || membership->group != membership_of(old)->group) {
        withdraw(engine, entry);
        return false;
    }
    const Object *next = entry->stored.object = with_its_role(engine, entry);
    g_autoptr(GPtrArray) pods = lookup_pods_of(entry);
    roster_remove(binding->spec.roster, entry, old);
    roster_add(binding->spec.roster, entry, next);
    FOR_EACH_IN (Pod, pod, pods)
        pod_take_change(engine, entry, pod, next);
    ask_for_review(engine, binding->spec.roster);
    if (workload_is_being_assembled(binding->spec.workload) || binding_has_ended(binding))
        return true;
    follow_pod(engine, binding, old, next);
    if (pods->len == 0 && binding->spec.gates.count > 0)
        follow_gates(engine, binding);
    return true;
}

void pod_group_delete_pod(Engine *engine, Entry *entry)
{
    withdraw(engine, entry);
    objects_remove(engine, entry);
    pod_groups_review(engine, NULL);
}

/* Kueue leaves a gated pod alone, and Karmada keeps the object of one whose member has failed. */
static bool object_outlasts(const Pod *pod)
{
    const Binding *binding = pod->work->binding;
    return pod->state == POD_GATED ||
           (pod->state == POD_PENDING && binding_is_tentative(binding)) ||
           (pod->state != POD_SUCCEEDED && binding->spec.placement &&
            !cluster_is_up(pod->work->cluster));
}

void pod_group_lose_pod(Engine *engine, Entry *entry)
{
    g_autoptr(GPtrArray) pods = lookup_pods_of(entry);
    if (pods->len == 1 && !object_outlasts(pods->pdata[0]))
        assembly_dismiss(engine, entry);
}

void pod_group_delete(Engine *engine, Binding *binding)
{
    g_autoptr(GPtrArray) entries = roster_entries(binding->spec.roster);
    FOR_EACH_IN (Entry, entry, entries)
        assembly_dismiss(engine, entry);
    intake_delete_binding(engine, binding);
}

void pod_groups_delete_in(Engine *engine, Sym ns, Sym cluster)
{
    LINKS_FOR_EACH (roster, engine->intake.pod_groups, Roster, link) {
        Binding *binding = roster->binding;
        const Cluster *home = binding->spec.home;
        if (!binding_is_deleted(binding) && (!ns || binding_namespace(binding) == ns) &&
            (!cluster || (home && home->name == cluster)))
            pod_group_delete(engine, binding);
    }
}
