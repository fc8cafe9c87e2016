#include "admission/plan.h"

#include "admission/lifecycle.h"
#include "admission/victims.h"
#include "member/members.h"
#include "templates/shapes.h"

typedef struct {
    Pass *pass;
    const PlanTerms *terms;
    bool needs_nodes;
    bool may_stand;           /* the reserved division does, if it fits */
    ClusterDecision decision; /* the last */
} Search;

static bool fits(void *context)
{
    Search *search = context;
    Pass *pass = search->pass;
    if (search->may_stand &&
        !(search->needs_nodes &&
          placing_first_misfit(pass->engine, pass->binding, search->terms->reserved))) {
        search->decision =
            (ClusterDecision){.outcome = PASS_PLACED,
                              .assignments = search->terms->reserved,
                              .affinity_name = pass->binding->reservation->affinity_name};
        return true;
    }
    search->decision = pass_decide(pass);
    if (search->decision.outcome == PASS_PLACED && search->needs_nodes &&
        placing_first_misfit(pass->engine, pass->binding, search->decision.assignments))
        search->decision = (ClusterDecision){.outcome = PASS_NO_ROOM, .lacks_room = true};
    return search->decision.outcome == PASS_PLACED;
}

bool plan_find_node(Engine *engine, Binding *binding, Cluster *cluster, GPtrArray *room)
{
    /* Without a work it is a trial, and no extender hears of it. */
    Pod trial = {.shape = binding_shape_in(engine, binding, cluster),
                 .timer.time = NEVER,
                 .created = engine->now,
                 .started = engine->now,
                 .state = POD_RESERVED};
    if (!cluster_is_summary_only(cluster)) {
        trial.node = node_scheduler_choose(member_of(engine, cluster)->scheduler, &trial);
        if (!trial.node)
            return false;
    }
    Pod *pod = g_memdup2(&trial, sizeof trial);
    pod->work = binding_ensure_work(engine, binding, cluster);
    cluster_bind(cluster, pod, pod->node);
    g_ptr_array_add(room, pod);
    return true;
}

static bool find_nodes(Plan *plan, Engine *engine, Binding *binding)
{
    bool found = true;
    FOR_EACH (assignment, assignments_in(plan->assignments))
        for (int32_t need = placing_need(binding, assignment); need > 0 && found; need--)
            found = plan_find_node(engine, binding, assignment->cluster, plan->room);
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

PassOutcome plan_make(Plan *plan, Pass *pass, const PlanTerms *terms)
{
    *plan = (Plan){.assignments = g_array_new(FALSE, FALSE, sizeof(Assignment)),
                   .room = g_ptr_array_new_with_free_func(g_free),
                   .victims = g_ptr_array_new(),
                   .displaced = g_ptr_array_new(),
                   .vacating = g_ptr_array_new(),
                   .quota_claims = g_ptr_array_new()};
    Search search = {.pass = pass,
                     .terms = terms,
                     .needs_nodes = terms->needs_nodes || placing_counts_room(pass->binding),
                     .may_stand =
                         terms->is_redone && pass_accepts(pass, pass->binding->reservation),
                     .decision.outcome = PASS_NO_ROOM};
    g_autoptr(GPtrArray) only = g_ptr_array_new();
    FOR_EACH (assignment, terms->reserved)
        g_ptr_array_add(only, assignment->cluster);
    pass->request.only = clusters_in(only);

    g_autoptr(Victims) victims =
        victims_new(pass->engine, pass->binding, terms->job, fits, &search);
    bool found = (!terms->offer || victims_take_offer(victims, terms->offer)) &&
                 make_room(victims, &search) && fits(&search);
    pass->request.only = (ClusterList){0};
    if (!found)
        return search.decision.outcome == PASS_PLACED ? PASS_NO_ROOM : search.decision.outcome;

    Assignments chosen = search.decision.assignments;
    g_array_append_vals(plan->assignments, chosen.at, (guint)chosen.count);
    plan->affinity_name = search.decision.affinity_name;
    victims_list(victims, plan);
    bool has_nodes = !search.needs_nodes || find_nodes(plan, pass->engine, pass->binding);
    return has_nodes ? PASS_PLACED : PASS_NO_ROOM;
}

void plan_clear(Plan *plan)
{
    g_clear_pointer(&plan->assignments, g_array_unref);
    g_clear_pointer(&plan->room, g_ptr_array_unref);
    g_clear_pointer(&plan->victims, g_ptr_array_unref);
    g_clear_pointer(&plan->displaced, g_ptr_array_unref);
    g_clear_pointer(&plan->vacating, g_ptr_array_unref);
    g_clear_pointer(&plan->quota_claims, g_ptr_array_unref);
}
