#include "explain/explain_binding.h"

#include "explain/capacity.h"
#include "explain/misfit.h"
#include "state/binding_groups.h"
#include "state/lookup.h"
#include "util/error.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

static int32_t in_pods(const Binding *binding, int32_t replicas)
{
    return replicas < 0 ? replicas : binding_pods_of(binding, replicas);
}

/* Of a binding that runs there, it tells of the room for another copy. */
static void find_ends(const Asker *asker, MemberExplanation *member, Arena *arena)
{
    Cluster *cluster = member->verdict.cluster;
    if (member->exact >= asker->binding->schedule.replicas)
        return;
    if (asker->binding->is_indivisible) {
        Component storage[MOST_POD_SETS];
        Components needed = components_needed(asker, &(Assignment){cluster, 1}, storage);
        member->misfit = components_with_pods(needed) > 0
                             ? misfit_of(asker, cluster, needed, WITH_NODES, arena)
                             : misfit_of_copy(asker, cluster, WITH_NODES, arena);
        member->ends = member->misfit.ends;
    } else if (member->exact > 0) {
        member->ends = capacity_ends(asker, cluster, 0, member->exact, arena);
    }
}

static void ask_nodes(const Asker *asker, MemberExplanation *member, Arena *arena)
{
    Cluster *cluster = member->verdict.cluster;
    if (cluster_is_up(cluster))
        find_ends(asker, member, arena);
    if (cluster->node_count == 0)
        return;
    unsigned set = misfit_is_found(&member->misfit) ? member->misfit.set
                   : asker->binding->set_count > 1  ? room_scarcest_set(asker, cluster).set
                                                    : 0;
    if (cluster_is_up(cluster))
        member->feasible_nodes = node_scheduler_feasible_nodes(
            member_of(asker->engine, cluster)->scheduler, asker_shape(asker, set, cluster));
    member->refusals = capacity_ends(asker, cluster, set, 0, arena);
}

static MemberExplanation explain_member(const Asker *asker, ClusterVerdict verdict, Arena *arena)
{
    const Binding *binding = asker->binding;
    MemberExplanation member = {.verdict = verdict, .exact = -1};
    if (verdict.plugin)
        return member;
    member.exact = room_for_replicas(asker, verdict.cluster, INT32_MAX);
    ask_nodes(asker, &member, arena);
    member.verdict.available =
        in_pods(binding, binding->spec.placement ? verdict.available : member.exact);
    member.verdict.assigned = in_pods(binding, verdict.assigned);
    member.exact = in_pods(binding, member.exact);
    return member;
}

static bool has_admitted_groups(const Binding *binding)
{
    return binding->admission.parts && binding_groups_admitted(binding) > 0;
}

/* An attempt is for further groups, so it does not tell the flavors of those that are admitted. */
static void show_sets(BindingExplanation *explanation, const Asker *asker, Arena *arena)
{
    const Binding *binding = asker->binding;
    explanation->flavors =
        has_admitted_groups(binding) ? binding_shown_flavors(binding) : asker->flavors;
    ShownSets shown = engine_shown_sets(asker->engine, binding, arena);
    ShownSet *sets = arena_copy(arena, shown.at, shown.count * sizeof *sets);
    FOR_EACH_SET (set, binding)
        sets[set].flavors = flavors_of_set(explanation->flavors, set);
    explanation->sets = (ShownSets){sets, shown.count};
}

static BindingExplanation *explain_members(const Asker *asker, Arena *arena)
{
    const Engine *engine = asker->engine;
    const Binding *binding = asker->binding;
    BindingExplanation *explanation = ARENA_NEW(arena, BindingExplanation, 1);
    *explanation = (BindingExplanation){.binding = binding->name,
                                        .at = engine->now,
                                        .as_of = engine->now,
                                        .policy = binding_policy_name(binding),
                                        .estimator = engine->scenario->estimator,
                                        .replicas = binding_shown_replicas(binding),
                                        .is_indivisible = binding->is_indivisible,
                                        .is_gang = binding_grouping(binding)->gang != NULL,
                                        .priority = binding_priority(binding),
                                        .progress = engine_work_done(engine, binding),
                                        .gates = binding->spec.gates};
    show_sets(explanation, asker, arena);
    ClusterExplanation pass = capacity_verdicts(asker, arena);
    MemberExplanation *members = ARENA_NEW(arena, MemberExplanation, pass.clusters.count);
    for (size_t i = 0; i < pass.clusters.count; i++)
        members[i] = explain_member(asker, pass.clusters.at[i], arena);
    explanation->affinity_name = pass.affinity_name;
    explanation->members.at = members;
    explanation->members.count = pass.clusters.count;
    return explanation;
}

static void show_assignments(BindingExplanation *explanation, Assignments assignments, Arena *arena)
{
    size_t count = explanation->members.count;
    MemberExplanation *members = ARENA_NEW(arena, MemberExplanation, count);
    for (size_t i = 0; i < count; i++) {
        members[i] = explanation->members.at[i];
        ClusterVerdict *verdict = &members[i].verdict;
        verdict->assigned = 0;
        FOR_EACH (assignment, assignments) {
            if (assignment->cluster != verdict->cluster)
                continue;
            verdict->assigned = assignment->replicas;
            verdict->selected = true;
        }
    }
    explanation->members.at = members;
}

static void show_own_clusters(BindingExplanation *explanation, const Binding *binding, Arena *arena)
{
    g_autoptr(GArray) clusters = binding_clusters(binding);
    for (guint i = 0; i < clusters->len; i++) {
        Assignment *assignment = &g_array_index(clusters, Assignment, i);
        assignment->replicas = in_pods(binding, assignment->replicas);
    }
    show_assignments(explanation, assignments_in(clusters), arena);
}

const BindingExplanation *explain_binding_attempt(const Asker *asker, Arena *arena)
{
    BindingExplanation *explanation = explain_members(asker, arena);
    explanation->message = pass_message(asker, WITH_NODES, arena);
    explanation->state = *explanation->message ? BINDING_PENDING : BINDING_SCHEDULED;
    if (*explanation->message)
        show_assignments(explanation, (Assignments){0}, arena);
    return explanation;
}

static Texts sorted(const char **texts, size_t count)
{
    if (count > 1)
        qsort((void *)texts, count, sizeof *texts, texts_in_order);
    return (Texts){texts, count};
}

static Texts planned_nodes(const Reservation *reservation, Arena *arena)
{
    const char **names = ARENA_NEW(arena, const char *, reservation->room->len);
    size_t count = 0;
    FOR_EACH_IN (const Pod, pod, reservation->room)
        if (pod->node)
            names[count++] =
                arena_printf(arena, "%s/%s", pod->work->cluster->name, pod->node->object->name);
    return sorted(names, count);
}

static Texts planned_victims(const Reservation *reservation, Arena *arena)
{
    const char **names = ARENA_NEW(arena, const char *, reservation->victims->len);
    size_t count = 0;
    FOR_EACH_IN (const Binding, victim, reservation->victims)
        names[count++] = victim->name;
    return sorted(names, count);
}

static Texts holding_checks(const Binding *binding, Arena *arena)
{
    const char **names = ARENA_NEW(arena, const char *, binding->admission.check_count);
    size_t count = 0;
    for (uint32_t i = 0;
         i < binding->admission.check_count && !binding->admission.reservation->evicting; i++)
        if (binding->admission.checks[i].defers &&
            binding->admission.checks[i].state != CHECK_READY)
            names[count++] = binding->admission.checks[i].name;
    return sorted(names, count);
}

static void show_checks(BindingExplanation *explanation, const Binding *binding, Arena *arena)
{
    explanation->checks.at =
        arena_copy(arena, binding->admission.checks,
                   binding->admission.check_count * sizeof *binding->admission.checks);
    explanation->checks.count = binding->admission.check_count;
}

const BindingExplanation *explain_binding_plan(const Binding *binding,
                                               const BindingExplanation *attempt, Arena *arena)
{
    const Reservation *reservation = binding->admission.reservation;
    BindingExplanation *explanation = arena_copy(arena, attempt, sizeof *attempt);
    explanation->state = BINDING_ADMITTING;
    explanation->message = reservation_message(reservation, arena);
    explanation->planned_nodes = planned_nodes(reservation, arena);
    explanation->victims = planned_victims(reservation, arena);
    explanation->holding_checks = holding_checks(binding, arena);
    show_checks(explanation, binding, arena);
    show_own_clusters(explanation, binding, arena);
    return explanation;
}

static BindingExplanation *explain_present(Engine *engine, const Binding *binding, Arena *arena)
{
    Asker asker = {engine, binding, binding->admission.flavors};
    const char *quota = quota_message(&asker, arena);
    BindingExplanation *explanation = explain_members(&asker, arena);
    explanation->quota = quota;
    show_own_clusters(explanation, binding, arena);
    return explanation;
}

/* The members are as the last attempt saw them; all else is as it is now. */
static const BindingExplanation *explain_last(Engine *engine, const Binding *binding,
                                              const BindingExplanation *traced, Arena *arena)
{
    bool waits = binding_is_due(binding) && !binding->admission.reservation;
    BindingExplanation *explanation = traced && !waits ? arena_copy(arena, traced, sizeof *traced)
                                                       : explain_present(engine, binding, arena);
    explanation->as_of = engine->now;
    explanation->gates = binding->spec.gates;
    explanation->progress = engine_work_done(engine, binding);
    if (has_admitted_groups(binding))
        show_sets(explanation, &(Asker){engine, binding, binding->admission.flavors}, arena);
    if (binding->admission.reservation)
        return explain_binding_plan(binding, explanation, arena);
    explanation->state = binding->status.state;
    explanation->message = engine_binding_message(engine, binding, arena);
    explanation->planned_nodes = explanation->victims = explanation->holding_checks = (Texts){0};
    show_checks(explanation, binding, arena);
    return explanation;
}

const BindingExplanation *engine_explain_binding(Engine *engine, const char *name,
                                                 const char *cluster, Arena *arena, GError **error)
{
    const Tracing *trace = &engine->trace;
    const BindingExplanation *traced =
        !trace->of_pod && g_strcmp0(trace->name, name) == 0 ? trace->explanation : NULL;
    g_autoptr(GError) absence = NULL;
    Binding *binding = engine_find_binding(engine, name, cluster, &absence);
    /* One that belongs to no member is traced whatever the cluster, but is not found in any. */
    bool was_deleted = !binding && traced && absence->code == ERROR_NOT_FOUND &&
                       !lookup_binding(engine, trace->name, NULL);
    if (!binding && !was_deleted) {
        g_propagate_error(error, g_steal_pointer(&absence));
        return NULL;
    }
    return !binding || (traced && trace->first) ? traced
                                                : explain_last(engine, binding, traced, arena);
}
