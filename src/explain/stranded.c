/* stranded.c - replicas that wait only because of the estimator. Each is given a node on trial, so
 * that no room is counted twice. */
#include "admission/admission.h"
#include "admission/lifecycle.h"
#include "admission/plan.h"
#include "explain/capacity.h"
#include "member/members.h"

static void try_pods(Engine *engine, Binding *binding, Cluster *cluster, int32_t *left,
                     GPtrArray *trials)
{
    int32_t room = *left > 0 ? placing_exact_room(engine, binding, cluster, *left) : 0;
    for (; room > 0 && *left > 0 && plan_find_node(engine, binding, cluster, trials); room--)
        (*left)--;
}

/* The estimate was too high: the pods were sent where no node takes them. */
static void try_waiting_pods(Engine *engine, Binding *binding, GPtrArray *trials)
{
    int32_t left = 0;
    FOR_EACH_WORK (work, binding)
        left += cluster_is_up(work->cluster) ? work->active - work->running : 0;
    if (left == 0)
        return;
    g_autoptr(Arena) arena = arena_new();
    ClusterExplanation pass = capacity_verdicts(engine, binding, arena);
    FOR_EACH (verdict, pass.clusters)
        if (!verdict->plugin)
            try_pods(engine, binding, verdict->cluster, &left, trials);
}

/* The estimate was too low: the pass failed. False if it does with Exact too. */
static bool try_exact_pass(Engine *engine, Binding *binding, GPtrArray *trials)
{
    g_auto(Pass) pass;
    pass_begin(&pass, engine, binding);
    pass.estimator = ESTIMATOR_EXACT;
    ClusterDecision decision = pass_decide(&pass);
    if (decision.outcome != PASS_PLACED)
        return false;
    FOR_EACH (assignment, decision.assignments) {
        int32_t left = placing_need(binding, assignment);
        try_pods(engine, binding, assignment->cluster, &left, trials);
    }
    return true;
}

int64_t engine_stranded(Engine *engine)
{
    if (engine->scenario->estimator == ESTIMATOR_EXACT)
        return 0;
    g_autoptr(GPtrArray) trials = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) hopeless = g_hash_table_new(NULL, NULL); /* WaitGroup */
    FOR_EACH_BINDING (binding, engine) {
        if (binding->ended || !placing_counts_room(binding) || binding_is_held(binding))
            continue;
        if (!binding->group || admission_is_due(engine, binding))
            try_waiting_pods(engine, binding, trials);
        else if (!g_hash_table_contains(hopeless, binding->group) &&
                 !try_exact_pass(engine, binding, trials))
            g_hash_table_add(hopeless, binding->group);
    }
    FOR_EACH_IN (Pod, pod, trials)
        cluster_unbind(pod->work->cluster, pod);
    return trials->len;
}
