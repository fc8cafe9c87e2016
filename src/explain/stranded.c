/* stranded.c - replicas that wait only because of the estimator. Each is given a node on trial, so
 * that no room is counted twice. An indivisible binding counts with all its pods, or with none. */
#include "admission/request.h"
#include "explain/capacity.h"
#include "explain/explain.h"
#include "member/reserved_room.h"
#include "propagation/pass.h"
#include "propagation/trial.h"

typedef struct {
    Cluster *cluster;
    Pod *pod;
} Trial;

static void try_pods(const Asker *asker, Cluster *cluster, int32_t *left, GArray *trials)
{
    int32_t room = *left > 0 ? room_for_replicas(asker, cluster, *left) : 0;
    for (Pod *pod;
         room > 0 && (pod = room_find(asker->engine, cluster, asker_shape(asker, 0, cluster), 0));
         room--) {
        g_array_append_vals(trials, &(Trial){cluster, pod}, 1);
        if (--*left == 0)
            break;
    }
}

static bool try_copy(const Asker *asker, Cluster *cluster, GArray *trials)
{
    Component storage[MOST_POD_SETS];
    g_autoptr(GPtrArray) room = g_ptr_array_new();
    if (room_for_replicas(asker, cluster, 1) == 0 ||
        !trial_reserve(asker->engine, cluster, components_of_copy(asker, cluster, storage), room))
        return false;
    FOR_EACH_IN (Pod, pod, room)
        g_array_append_vals(trials, &(Trial){cluster, pod}, 1);
    return true;
}

/* The estimate was too high: the pods were sent where no node takes them. */
static void try_waiting_pods(Engine *engine, const Binding *binding, GArray *trials)
{
    int32_t left = 0;
    FOR_EACH_WORK (work, binding)
        left +=
            cluster_is_up(work->cluster) ? work_counts(work).active - work_counts(work).bound : 0;
    if (left == 0 || (binding->is_indivisible && binding->status.state == BINDING_RUNNING))
        return;
    g_autoptr(Arena) arena = arena_new();
    Asker asker = {engine, binding, binding->admission.flavors};
    ClusterExplanation pass = capacity_verdicts(&asker, arena);
    FOR_EACH (verdict, pass.clusters) {
        if (verdict->plugin)
            continue;
        if (!binding->is_indivisible)
            try_pods(&asker, verdict->cluster, &left, trials);
        else if (try_copy(&asker, verdict->cluster, trials))
            break;
    }
}

/* The estimate was too low: the pass failed. False if it does with Exact too. */
static bool try_exact_pass(Engine *engine, const Binding *binding, GArray *trials)
{
    g_auto(Pass) pass;
    pass_begin(&pass, engine, binding, binding->admission.flavors);
    pass.estimator = ESTIMATOR_EXACT;
    ScheduleResult decision = pass_decide(&pass);
    if (decision.outcome != PASS_PLACED)
        return false;
    FOR_EACH (assignment, decision.assignments) {
        int32_t left = room_needed(&pass.asker, assignment, 0);
        if (binding->is_indivisible)
            try_copy(&pass.asker, assignment->cluster, trials);
        else
            try_pods(&pass.asker, assignment->cluster, &left, trials);
    }
    return true;
}

int64_t engine_stranded(Engine *engine)
{
    if (engine->scenario->estimator == ESTIMATOR_EXACT)
        return 0;
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(Trial));
    g_autoptr(GHashTable) hopeless = g_hash_table_new(NULL, NULL); /* BindingGroup */
    FOR_EACH_BINDING (binding, engine) {
        if (binding_has_ended(binding) || !binding_counts_room(binding) || binding_is_held(binding))
            continue;
        if (!binding->admission.group || admission_is_needed(engine, binding))
            try_waiting_pods(engine, binding, trials);
        else if (!g_hash_table_contains(hopeless, binding->admission.group) &&
                 !try_exact_pass(engine, binding, trials))
            g_hash_table_add(hopeless, binding->admission.group);
    }
    for (guint i = 0; i < trials->len; i++) {
        const Trial *trial = &g_array_index(trials, Trial, i);
        cluster_unbind(trial->cluster, trial->pod);
        g_free(trial->pod);
    }
    return trials->len;
}
