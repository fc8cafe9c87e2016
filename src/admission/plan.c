#include "admission/plan.h"

#include "admission/victims.h"
#include "member/reserved_room.h"
#include "state/bindings.h"

typedef struct {
    Pass *pass;
    const PlanTerms *terms;
    bool needs_nodes;
    bool may_stand;          /* the reserved division does, if it fits */
    ScheduleResult decision; /* the last */
} Search;

bool plan_checks_need_nodes(const Engine *engine, const Binding *binding, bool queue_has_checks)
{
    return binding_annotations(binding)->checks.count > 0 ||
           (queue_has_checks && engine->scenario->preemptors == PREEMPTORS_ALL);
}

static bool fits(void *context)
{
    Search *search = context;
    Pass *pass = search->pass;
    if (search->may_stand &&
        !(search->needs_nodes && room_first_misfit(&pass->asker, search->terms->reserved))) {
        search->decision = (ScheduleResult){
            .outcome = PASS_PLACED,
            .assignments = search->terms->reserved,
            .affinity_name = pass->asker.binding->admission.reservation->affinity_name};
        return true;
    }
    search->decision = pass_decide(pass);
    if (search->decision.outcome == PASS_PLACED && search->needs_nodes &&
        room_first_misfit(&pass->asker, search->decision.assignments))
        search->decision = (ScheduleResult){.outcome = PASS_NO_ROOM, .lacks_room = true};
    return search->decision.outcome == PASS_PLACED;
}

static bool find_nodes(Plan *plan, Binding *binding, const Asker *asker)
{
    bool found = true;
    FOR_EACH (assignment, assignments_in(plan->assignments)) {
        guint before = plan->room->len;
        found = found && room_reserve(asker, assignment, plan->room);
        /* The room needs a work to belong to, and a blank one changes nothing. */
        for (guint i = before; i < plan->room->len; i++)
            room_set_work(plan->room->pdata[i],
                          binding_ensure_work(asker->engine, binding, assignment->cluster));
    }
    FOR_EACH_IN (Pod, pod, plan->room)
        cluster_unbind(pod->work->cluster, pod);
    return found;
}

static bool make_room(Victims *victims, Search *search)
{
    if (fits(search))
        return true;
    return search->decision.lacks_room && search->needs_nodes &&
           victims_make_room(victims, search->terms->is_redone);
}

PassOutcome plan_make(Plan *plan, Binding *binding, Pass *pass, const PlanTerms *terms)
{
    *plan = (Plan){.assignments = g_array_new(FALSE, FALSE, sizeof(Assignment)),
                   .room = g_ptr_array_new_with_free_func(g_free),
                   .victims = g_ptr_array_new(),
                   .shrunk = g_ptr_array_new(),
                   .displaced = g_ptr_array_new(),
                   .vacating = g_ptr_array_new(),
                   .quota_claims = g_ptr_array_new()};
    Search search = {.pass = pass,
                     .terms = terms,
                     .needs_nodes = terms->needs_nodes || binding_counts_room(pass->asker.binding),
                     .may_stand = terms->is_redone &&
                                  pass_accepts(pass, pass->asker.binding->admission.reservation),
                     .decision.outcome = PASS_NO_ROOM};
    g_autoptr(GPtrArray) only = g_ptr_array_new();
    FOR_EACH (assignment, terms->reserved)
        g_ptr_array_add(only, assignment->cluster);
    pass->request.only = clusters_in(only);

    g_autoptr(Victims) victims = victims_new(&pass->asker, terms->job, fits, &search);
    bool found = (!terms->offer || victims_take_offer(victims, terms->offer)) &&
                 make_room(victims, &search) && fits(&search);
    pass->request.only = (ClusterList){0};
    if (!found)
        return search.decision.outcome == PASS_PLACED ? PASS_NO_ROOM : search.decision.outcome;

    Assignments chosen = search.decision.assignments;
    g_array_append_vals(plan->assignments, chosen.at, (guint)chosen.count);
    plan->affinity_name = search.decision.affinity_name;
    victims_list(victims, plan);
    bool has_nodes = !search.needs_nodes || find_nodes(plan, binding, &pass->asker);
    return has_nodes ? PASS_PLACED : PASS_NO_ROOM;
}

void plan_clear(Plan *plan)
{
    g_clear_pointer(&plan->assignments, g_array_unref);
    g_clear_pointer(&plan->room, g_ptr_array_unref);
    g_clear_pointer(&plan->victims, g_ptr_array_unref);
    g_clear_pointer(&plan->shrunk, g_ptr_array_unref);
    g_clear_pointer(&plan->displaced, g_ptr_array_unref);
    g_clear_pointer(&plan->vacating, g_ptr_array_unref);
    g_clear_pointer(&plan->quota_claims, g_ptr_array_unref);
}
