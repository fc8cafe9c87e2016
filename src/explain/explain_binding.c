#include "explain/explain_binding.h"

#include "admission/admission.h"
#include "explain/capacity.h"
#include "explain/messages.h"
#include "member/members.h"
#include "propagation/pass.h"
#include "state/lookup.h"
#include "templates/shapes.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

static MemberExplanation explain_member(Engine *engine, Binding *binding, ClusterVerdict verdict,
                                        Arena *arena)
{
    MemberExplanation member = {.verdict = verdict, .exact = -1};
    Cluster *cluster = verdict.cluster;
    if (verdict.plugin)
        return member;
    member.exact = placing_exact_room(engine, binding, cluster, INT32_MAX);
    if (!binding->placement)
        member.verdict.available = member.exact;
    if (cluster->node_count == 0)
        return member;
    if (!cluster_is_up(cluster)) {
        member.refusals = capacity_ends(engine, binding, cluster, 0, arena);
        return member;
    }
    if (member.exact > 0 && member.exact < binding->replicas)
        member.ends = capacity_ends(engine, binding, cluster, member.exact, arena);
    /* Without a work it is a trial, and no extender hears of it. */
    Pod trial = {.shape = binding_shape_in(engine, binding, cluster)};
    const NodeExplanation *nodes =
        node_scheduler_explain(member_of(engine, cluster)->scheduler, &trial, arena);
    FOR_EACH (node, nodes->nodes)
        member.feasible_nodes += !node->plugin;
    member.refusals =
        nodes->nodes.count ? nodes->refusals : capacity_ends(engine, binding, cluster, 0, arena);
    return member;
}

static BindingExplanation *explain_members(Engine *engine, Binding *binding, Arena *arena)
{
    BindingExplanation *explanation = ARENA_NEW(arena, BindingExplanation, 1);
    *explanation = (BindingExplanation){.binding = binding->name,
                                        .at = engine->now,
                                        .as_of = engine->now,
                                        .policy = binding_policy_name(binding),
                                        .estimator = engine->scenario->estimator,
                                        .replicas = binding->replicas,
                                        .priority = binding_priority(binding),
                                        .flavors = binding->flavors,
                                        .gates = binding->gates};
    ClusterExplanation pass = capacity_verdicts(engine, binding, arena);
    MemberExplanation *members = ARENA_NEW(arena, MemberExplanation, pass.clusters.count);
    for (size_t i = 0; i < pass.clusters.count; i++)
        members[i] = explain_member(engine, binding, pass.clusters.at[i], arena);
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
    show_assignments(explanation, assignments_in(clusters), arena);
}

const BindingExplanation *explain_binding_attempt(Engine *engine, Binding *binding, Arena *arena)
{
    BindingExplanation *explanation = explain_members(engine, binding, arena);
    explanation->message = pass_message(engine, binding, WITH_NODES, arena);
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
    const char **names = ARENA_NEW(arena, const char *, binding->check_count);
    size_t count = 0;
    for (uint32_t i = 0; i < binding->check_count && !binding->reservation->evicting; i++)
        if (binding->checks[i].defers && binding->checks[i].state != CHECK_READY)
            names[count++] = binding->checks[i].name;
    return sorted(names, count);
}

static void show_checks(BindingExplanation *explanation, const Binding *binding, Arena *arena)
{
    explanation->checks.at =
        arena_copy(arena, binding->checks, binding->check_count * sizeof *binding->checks);
    explanation->checks.count = binding->check_count;
}

const BindingExplanation *explain_binding_plan(const Binding *binding,
                                               const BindingExplanation *attempt, Arena *arena)
{
    const Reservation *reservation = binding->reservation;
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

static BindingExplanation *explain_present(Engine *engine, Binding *binding, Arena *arena)
{
    Labels flavors = binding->flavors;
    const char *quota = quota_message(engine, binding, arena);
    BindingExplanation *explanation = explain_members(engine, binding, arena);
    admission_set_flavors(binding, flavors);
    explanation->quota = quota;
    show_own_clusters(explanation, binding, arena);
    return explanation;
}

/* The members are as the last attempt saw them; all else is as it is now. */
static const BindingExplanation *explain_last(Engine *engine, Binding *binding,
                                              const BindingExplanation *traced, Arena *arena)
{
    bool waits = binding->due && !binding->reservation;
    BindingExplanation *explanation = traced && !waits ? arena_copy(arena, traced, sizeof *traced)
                                                       : explain_present(engine, binding, arena);
    explanation->as_of = engine->now;
    explanation->gates = binding->gates;
    if (binding->reservation)
        return explain_binding_plan(binding, explanation, arena);
    explanation->state = binding->state;
    explanation->message = engine_binding_message(engine, binding, arena);
    explanation->planned_nodes = explanation->victims = explanation->holding_checks = (Texts){0};
    show_checks(explanation, binding, arena);
    return explanation;
}

const BindingExplanation *engine_explain_binding(Engine *engine, const char *name,
                                                 const char *cluster, Arena *arena, GError **error)
{
    const Trace *trace = &engine->trace;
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
