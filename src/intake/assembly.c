#include "intake/assembly.h"

#include "intake/adoption.h"
#include "intake/intake.h"
#include "intake/objects.h"
#include "manifest/kueue/pod_group.h"
#include "state/bindings.h"
#include "state/roster.h"
#include "state/status.h"
#include "util/text.h"

#include <string.h>

const Object *assembly_outline(Engine *engine, const Object *first)
{
    return pod_group_compose(engine->pool, &(Composition){.first = first, .run_for = NEVER});
}

void assembly_dismiss(Engine *engine, Entry *entry)
{
    roster_remove(entry->binding->spec.roster, entry, entry->installed);
    objects_drop(engine, entry);
}

void assembly_warn_of_excess(Engine *engine, const Object *pod)
{
    warn(engine, "excess pod", pod, "deleted, as group %s has all its pods without it",
         membership_of(pod)->group);
}

static const WorkloadSpec *spec_of(const Entry *entry)
{
    return entry->stored.object->spec;
}

Syms assembly_gates(Pool *pool, const Binding *binding)
{
    g_autoptr(GPtrArray) gates = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, binding->spec.roster->gates);
    for (void *gate; g_hash_table_iter_next(&each, &gate, NULL);)
        if (!gate_is_kueues(gate))
            g_ptr_array_add(gates, gate);
    g_ptr_array_sort(gates, texts_in_order);
    return (Syms)LIST_SHARE(pool, (const Sym *)gates->pdata, gates->len);
}

/* In the order in which pods get the group's places. */
typedef enum { STANDING_ADMITTED, STANDING_GATED, STANDING_SPENT } Standing;

static Standing standing_of(const Entry *entry)
{
    if (spec_of(entry)->phase == PHASE_FAILED || entry->installed->deleting)
        return STANDING_SPENT;
    return spec_of(entry)->membership->was_admitted ? STANDING_ADMITTED : STANDING_GATED;
}

static int by_standing(const void *left, const void *right)
{
    return (int)standing_of(*(Entry *const *)left) - (int)standing_of(*(Entry *const *)right);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const GroupRole *)left)->name, ((const GroupRole *)right)->name);
}

static void count_in_role(GArray *roles, const Object *pod)
{
    GroupRole role = {membership_of(pod)->role, pod, 1};
    for (guint i = 0; i < roles->len; i++) {
        if (g_array_index(roles, GroupRole, i).name == role.name) {
            g_array_index(roles, GroupRole, i).count++;
            return;
        }
    }
    g_array_append_val(roles, role);
}

/* The places that no pod stands for are of the first pod's role. */
static GroupRoles roles_of(Pool *pool, Entry *const *entries, int32_t count, int32_t total)
{
    g_autoptr(GArray) roles = g_array_new(FALSE, FALSE, sizeof(GroupRole));
    for (int32_t i = 0; i < count; i++)
        count_in_role(roles, entries[i]->installed);
    g_array_index(roles, GroupRole, 0).count += total - count;
    g_array_sort(roles, by_name);
    return (GroupRoles)LIST_SHARE(pool, &g_array_index(roles, GroupRole, 0), roles->len);
}

/* Its pods succeed together, and so after the longest time that any is given. */
static Composition compose(Pool *pool, const Binding *binding, const GPtrArray *entries)
{
    const Object *first = ((const Entry *)entries->pdata[0])->installed;
    const Membership *terms = membership_of(first);
    Composition composition = {.first = first,
                               .roles = roles_of(pool, (Entry *const *)entries->pdata,
                                                 terms->admits_fast ? 1 : (int32_t)entries->len,
                                                 terms->total),
                               .gates = assembly_gates(pool, binding),
                               .run_for = NEVER};
    FOR_EACH_IN (const Entry, entry, entries) {
        Time run_for = entry->installed->annotations->run_for;
        if (run_for != NEVER && (composition.run_for == NEVER || run_for > composition.run_for))
            composition.run_for = run_for;
        composition.is_unretriable |= spec_of(entry)->membership->is_unretriable;
    }
    return composition;
}

static void take_age_of_last(const Engine *engine, Binding *binding, const GPtrArray *entries)
{
    HeapKey *turn = &binding->spec.turn;
    turn->time = INT64_MIN;
    FOR_EACH_IN (const Entry, entry, entries) {
        turn->time = MAX(turn->time, arrival_of(engine, entry->installed));
        turn->order = MAX(turn->order, entry->stored.serial);
    }
    binding->spec.arrived_at = turn->time;
}

static void dismiss_excess(Engine *engine, const GPtrArray *entries, guint places)
{
    for (guint i = places; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        if (spec_of(entry)->membership->was_admitted)
            continue;
        assembly_warn_of_excess(engine, entry->installed);
        assembly_dismiss(engine, entry);
    }
}

static void assemble(Engine *engine, Binding *binding)
{
    g_autoptr(GPtrArray) entries = roster_entries(binding->spec.roster);
    g_ptr_array_sort(entries, by_standing);
    guint places = MIN(entries->len, (guint)spec_of(entries->pdata[0])->membership->total);
    dismiss_excess(engine, entries, places);
    g_ptr_array_set_size(entries, (gint)places);
    take_age_of_last(engine, binding, entries);
    Composition composition = compose(engine->pool, binding, entries);
    intake_replace(engine, binding, pod_group_compose(engine->pool, &composition));
}

static void adopt_admitted(Engine *engine, Binding *binding, GPtrArray *given)
{
    g_autoptr(GPtrArray) entries = roster_entries(binding->spec.roster);
    FOR_EACH_IN (Entry, entry, entries)
        if (spec_of(entry)->membership->was_admitted &&
            !adoption_take(engine, binding, entry, given))
            assembly_dismiss(engine, entry);
}

void assembly_review(Engine *engine, Binding *binding, GPtrArray *given)
{
    if (binding_has_ended(binding))
        return;
    binding_enqueue(engine, binding, 0);
    const Composition *composition = composition_of(binding->spec.workload);
    if (composition->roles.count > 0)
        return;
    const Roster *roster = binding->spec.roster;
    const Object *first = roster_first(roster);
    bool is_given = given && !binding->status.announced && roster->admitted > 0;
    bool is_complete =
        membership_of(first)->admits_fast || roster_size(roster) >= membership_of(first)->total;
    binding_owe_event(binding);
    if (roster_role_count(roster) <= MOST_ROLES &&
        (is_given || (is_complete && !roster_dissenter(roster)))) {
        assemble(engine, binding);
        if (is_given)
            adopt_admitted(engine, binding, given);
    } else if (first != composition->first) {
        intake_replace(engine, binding, assembly_outline(engine, first));
    }
}
