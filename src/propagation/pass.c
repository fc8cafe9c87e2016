#include "propagation/pass.h"

#include "admission/admission.h"
#include "admission/lifecycle.h"
#include "intake/adoption.h"
#include "member/members.h"
#include "member/pods.h"
#include "model/placement_rules.h"
#include "propagation/failover.h"
#include "scheduler/cluster/estimate.h"
#include "templates/shapes.h"
#include "workloads/reconcile.h"

enum { IMPLICIT_TOLERATIONS = 2, MANY_ATTEMPTS = 8 };

bool placing_counts_room(const Binding *binding)
{
    return binding->placement && placement_counts_room(binding->placement);
}

bool placing_promises_room(const Engine *engine, const Binding *binding)
{
    return placing_counts_room(binding) && engine->scenario->estimator == ESTIMATOR_EXACT;
}

bool placing_chooses_regions(const Binding *binding)
{
    return binding->placement &&
           spread_rules_find(binding->placement->rules->spread, SPREAD_BY_REGION);
}

bool placing_may_preempt(const Engine *engine, const Binding *binding)
{
    return engine->scenario->binding_preemption && !binding->never_preempts &&
           !binding_is_held(binding);
}

/* What Karmada calls replicaRequirements; NULL if it would have none. */
static const Shape *requirements_of(Engine *engine, Binding *binding)
{
    const Shape *shape = binding_shape(engine, binding);
    if (!binding->workload)
        return binding_resource(binding)->has_requirements ? shape : NULL;
    const NodeRules *rules = shape->rules;
    bool has_any = shape->summary_request.count > 0 || rules->node_selector.count > 0 ||
                   rules->affinity.required.count > 0 ||
                   rules->tolerations.count > IMPLICIT_TOLERATIONS;
    return has_any && binding->workload->kind != KIND_DAEMON_SET ? shape : NULL;
}

static int32_t pods_without_node(const Binding *binding, const Cluster *cluster)
{
    const Work *work = binding->work_count ? binding_work(binding, cluster) : NULL;
    return work && binding->gates.count == 0 ? work->active - work->running : 0;
}

int32_t placing_exact_room(Engine *engine, Binding *binding, Cluster *cluster, int32_t enough)
{
    if (!cluster_is_up(cluster))
        return 0;
    const Shape *shape = binding_shape_in(engine, binding, cluster);
    if (!cluster_is_summary_only(cluster))
        return node_scheduler_room(member_of(engine, cluster)->scheduler, shape, enough);
    /* A summary has counted the binding's own waiting pods already. */
    return (int32_t)lesser(
        (int64_t)estimate_summary(cluster, shape) + pods_without_node(binding, cluster), INT32_MAX);
}

static int32_t replicas_kept(const Work *work)
{
    return work->winds_down ? MIN(work->replicas, work->active) : work->replicas;
}

/* Replicas that it has been assigned there, and that have no node yet. */
static int32_t replicas_owed(const Binding *binding, const Cluster *cluster)
{
    const Work *work =
        binding->placed && binding->work_count ? binding_work(binding, cluster) : NULL;
    if (!work || binding->gates.count > 0)
        return 0;
    return cluster_is_summary_only(cluster) ? pods_without_node(binding, cluster)
                                            : greater(0, replicas_kept(work) - work->running);
}

/* A fresh pass takes what a member has for room, which is so only of the replicas that run. */
static void count_only_running(const Binding *binding, GArray *previous)
{
    for (guint i = 0; i < previous->len; i++) {
        Assignment *kept = &g_array_index(previous, Assignment, i);
        kept->replicas -= MIN(kept->replicas, replicas_owed(binding, kept->cluster));
    }
}

G_GNUC_NO_INLINE static int32_t estimate_exact(const Pass *pass, Cluster *cluster, int32_t enough)
{
    Binding *binding = pass->binding;
    if (!binding->placed)
        return placing_exact_room(pass->engine, binding, cluster, enough);
    /* Any other pass keeps what it owes, so that comes first. */
    int32_t owed = binding->fresh ? 0 : replicas_owed(binding, cluster);
    enough = (int32_t)MIN((int64_t)enough + owed, INT32_MAX);
    return greater(0, placing_exact_room(pass->engine, binding, cluster, enough) - owed);
}

G_GNUC_NO_INLINE static int32_t estimate_as_karmada(const Pass *pass, Cluster *cluster)
{
    Sym lacking;
    if (pass->requirements && estimate_models_lack(cluster, pass->requirements, &lacking))
        warn(pass->engine, "resource models lack a resource",
             pass->binding->workload ? pass->binding->workload : pass->binding->record,
             "it asks for %s, which the resource models of cluster %s lack, so Karmada counts no "
             "room there",
             lacking, cluster->name);
    return (pass->estimator == ESTIMATOR_GENERAL ? estimate_general
                                                 : estimate_accurate)(cluster, pass->requirements);
}

static int32_t estimate(Cluster *cluster, int32_t enough, void *context)
{
    const Pass *pass = context;
    const Binding *binding = pass->binding;
    if (pass->estimator != ESTIMATOR_EXACT)
        return estimate_as_karmada(pass, cluster);
    /* A summary is read so quickly that the way to it would be most of the cost. */
    if (cluster_is_summary_only(cluster) && cluster_is_up(cluster) && binding->work_count == 0 &&
        binding->shape && shapes_are_plain_in(pass->engine, cluster))
        return estimate_summary(cluster, binding->shape);
    return estimate_exact(pass, cluster, enough);
}

static int by_listing(const void *left, const void *right, void *binding)
{
    uint32_t a = binding_work(binding, ((const Assignment *)left)->cluster)->listed;
    uint32_t b = binding_work(binding, ((const Assignment *)right)->cluster)->listed;
    return (a > b) - (a < b);
}

static GArray *assigned_to(Binding *binding)
{
    GArray *assignments = g_array_new(FALSE, FALSE, sizeof(Assignment));
    FOR_EACH_WORK (work, binding)
        if (work->assigned)
            g_array_append_vals(assignments, &(Assignment){work->cluster, replicas_kept(work)}, 1);
    g_array_sort_with_data(assignments, by_listing, binding);
    return assignments;
}

static Sym uid_of(const Binding *binding)
{
    if (binding->record && binding_resource(binding)->uid)
        return binding_resource(binding)->uid;
    return binding->workload ? binding->workload->uid : NULL;
}

void pass_begin(Pass *pass, Engine *engine, Binding *binding)
{
    *pass = (Pass){.engine = engine, .binding = binding, .estimator = engine->scenario->estimator};
    if (!binding->placement)
        return;
    pass->requirements = requirements_of(engine, binding);
    pass->request = (ClusterRequest){.placement = binding->placement,
                                     .api = binding_workload_api(binding),
                                     .uid = uid_of(binding),
                                     .replicas = binding->replicas,
                                     .is_workload = binding->replicas > 0 || pass->requirements,
                                     .fresh = binding->fresh,
                                     .affinity_name = binding->affinity_name,
                                     .estimate = estimate,
                                     .context = pass};
    if (binding->placed || binding->tentative)
        pass->previous = assigned_to(binding);
    if (binding->placed)
        pass->request.previous = assignments_in(pass->previous);
    if (binding->placed && binding->fresh && placing_promises_room(engine, binding))
        count_only_running(binding, pass->previous);
    pass->evicting = failover_barred(engine, binding);
    if (pass->evicting)
        pass->request.evicting = clusters_in(pass->evicting);
}

void pass_end(Pass *pass)
{
    g_clear_pointer(&pass->previous, g_array_unref);
    g_clear_pointer(&pass->evicting, g_ptr_array_unref);
}

int32_t placing_need(const Binding *binding, const Assignment *assignment)
{
    if (binding_is_paused_in(binding, assignment->cluster))
        return 0;
    const Work *work = binding_work(binding, assignment->cluster);
    return MAX(0, assignment->replicas - (work ? work->running : 0));
}

const Assignment *placing_first_misfit(Engine *engine, Binding *binding, Assignments assignments)
{
    FOR_EACH (assignment, assignments) {
        int32_t need = placing_need(binding, assignment);
        if (need > 0 && placing_exact_room(engine, binding, assignment->cluster, need) < need)
            return assignment;
    }
    return NULL;
}

ClusterDecision pass_decide(Pass *pass)
{
    Binding *binding = pass->binding;
    if (!binding->placement) {
        pass->whole = (Assignment){binding_own_cluster(pass->engine, binding), binding->replicas};
        return (ClusterDecision){.outcome = pass->whole.cluster ? PASS_PLACED : PASS_FAILED,
                                 .assignments = {&pass->whole, pass->whole.cluster != NULL}};
    }
    /* What was chosen under a hold stands, if the room is still there. */
    if (!binding->placed && pass->previous && pass->previous->len > 0 &&
        placing_counts_room(binding) &&
        !placing_first_misfit(pass->engine, binding, assignments_in(pass->previous)))
        return (ClusterDecision){.outcome = PASS_PLACED,
                                 .assignments = assignments_in(pass->previous),
                                 .affinity_name = binding->affinity_name};
    return cluster_scheduler_pass(pass->engine->cluster_scheduler, &pass->request);
}

bool pass_accepts(const Pass *pass, const Reservation *reservation)
{
    if (!pass->binding->placement)
        return true;
    g_autoptr(GPtrArray) reserved = g_ptr_array_new();
    FOR_EACH (assignment, assignments_in(reservation->assignments))
        g_ptr_array_add(reserved, assignment->cluster);
    ClusterRequest request = pass->request;
    request.only = clusters_in(reserved);
    request.affinity_name = reservation->affinity_name;
    request.fresh = false;
    return cluster_scheduler_accepts(pass->engine->cluster_scheduler, &request);
}

static bool assign(Engine *engine, Binding *binding, Assignments assignments)
{
    size_t had = 0, kept = 0;
    FOR_EACH_WORK (work, binding) {
        had += work->assigned;
        work->listed = UINT32_MAX;
        work->winds_down = false;
    }
    FOR_EACH (assignment, assignments) {
        Work *work = binding_ensure_work(engine, binding, assignment->cluster);
        kept += work->assigned && work->replicas == assignment->replicas;
        work->assigned = true;
        work->replicas = assignment->replicas;
        work->listed = (uint32_t)(assignment - assignments.at);
    }
    if (had > 0) {
        FOR_EACH_WORK (work, binding) {
            if (work->listed != UINT32_MAX)
                continue;
            work->assigned = false;
            work->replicas = 0;
        }
    }
    return kept != had || kept != assignments.count;
}

/* A member that gets a bare pod again makes it anew. */
static void clear_ended_pods(Engine *engine, Binding *binding, Assignments assignments)
{
    FOR_EACH (assignment, assignments) {
        Work *work = binding_work(binding, assignment->cluster);
        if (work && !work->assigned)
            FOR_EACH_POD (pod, work)
                if (pod->state == POD_FAILED)
                    pod_discard(engine, pod);
    }
}

void placing_deliver(Engine *engine, Binding *binding, Assignments assignments, Sym affinity_name,
                     bool room_is_counted)
{
    binding_dequeue(engine, binding);
    if (binding->unreviewed)
        adoption_end_review(engine, binding);
    if (binding->placed)
        clear_ended_pods(engine, binding, assignments);
    binding->moved |= assign(engine, binding, assignments);
    if (!binding->placed) {
        binding->placed_at = binding->active_since = engine->now;
        binding->tentative = binding_is_held(binding);
    }
    binding->placed = true;
    binding->due = binding->fresh = false;
    binding->applied = binding->placement;
    binding->affinity_name = affinity_name;
    binding->note = NULL;
    engine->tally.binding_decisions++;

    engine->places_at_once = room_is_counted;
    workload_reconcile(engine, binding);
    engine->places_at_once = false;
    binding_enqueue(engine, binding);
}

void placing_fail(Engine *engine, Binding *binding, Pass *pass, PassOutcome outcome)
{
    if (outcome != PASS_NO_CLUSTER_FITS || pass->request.previous.count == 0)
        return;
    /* Karmada now empties spec.clusters, after which the same pass would give other reasons. */
    g_autoptr(Arena) arena = arena_new();
    binding->note = pool_sym(
        engine->pool,
        cluster_scheduler_explain(engine->cluster_scheduler, &pass->request, arena).message);
    binding->moved |= assign(engine, binding, (Assignments){0});
    binding_enqueue(engine, binding);
}

Demand placing_demand(Engine *engine, Binding *binding)
{
    /* Queues' rules can make preemption go round. Quota ends that for each job by itself. */
    bool may_go_round = binding->attempt >= MANY_ATTEMPTS;
    bool has_past = may_go_round || binding->placed || binding->tentative || binding->leaving ||
                    binding->fresh || binding->affinity_name || binding->terminating > 0 ||
                    binding->record;
    /* Overrides go by the workload's name, and a fixed division's ties by its uid. */
    bool is_special =
        engine->overrides.all->len > 0 || (uid_of(binding) && !placing_counts_room(binding)) ||
        (binding->policy &&
         ((const PropagationPolicy *)binding->policy->spec)->pause.clusters.count > 0);
    return (Demand){.alone = has_past || is_special ? binding : NULL,
                    .placement = binding->placement,
                    .home = binding->home,
                    .shape = binding_shape(engine, binding),
                    .source = binding->workload ? binding_workload(binding)->template : NULL,
                    .api = binding_workload_api(binding),
                    .replicas = binding->replicas,
                    .priority = binding_priority(binding),
                    .may_preempt = placing_may_preempt(engine, binding),
                    .has_checks = binding_notes(binding)->checks.count > 0,
                    .is_held = binding_is_held(binding)};
}

/* Whether a pod's arrival can help it by changing a count of room. Its nodes may have to be found
 * in whichever members the count chooses; and Karmada's summaries count waiting pods, whose room
 * can be had by preemption only once they run. And regions are ranked by their room, so the best
 * may be one that cannot take it. */
static bool is_steered_by_estimates(const Engine *engine, const Binding *binding)
{
    if (placing_counts_room(binding) && placing_chooses_regions(binding))
        return true;
    if (placing_counts_room(binding) && !placing_promises_room(engine, binding))
        return admission_applies(binding) || placing_may_preempt(engine, binding);
    return binding->placement && binding->placement->rules->spread.count > 0 &&
           admission_applies(binding);
}

WaitsFor placing_waits_for(Engine *engine, Binding *binding)
{
    if (is_steered_by_estimates(engine, binding))
        return WAITS_FOR_PODS;
    const Shape *shape = binding_shape(engine, binding);
    FOR_EACH_IN (Cluster, cluster, engine->clusters)
        if (cluster->node_count > 0 && !shape_only_gains_from_exits(shape, cluster))
            return WAITS_FOR_PODS;
    return WAITS_FOR_ROOM;
}
