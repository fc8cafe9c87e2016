#include "propagation/pass.h"

#include "model/node_table.h"
#include "model/placement_rules.h"
#include "propagation/failover.h"
#include "propagation/schedule.h"
#include "scheduler/cluster/component_estimate.h"
#include "scheduler/cluster/estimate.h"
#include "state/room_index.h"
#include "state/workload_ops.h"
#include "util/numbers.h"

enum { IMPLICIT_TOLERATIONS = 2 };

bool binding_counts_room(const Binding *binding)
{
    return binding->spec.placement && placement_counts_room(binding->spec.placement);
}

bool binding_is_promised_room(const Engine *engine, const Binding *binding)
{
    return binding_counts_room(binding) && engine->scenario->estimator == ESTIMATOR_EXACT;
}

bool binding_chooses_regions(const Binding *binding)
{
    return binding->spec.placement &&
           spread_rules_find(binding->spec.placement->rules->spread, SPREAD_BY_REGION);
}

bool binding_may_preempt(const Engine *engine, const Binding *binding)
{
    Preemptors preemptors = engine->scenario->preemptors;
    bool is_preemptor = preemptors == PREEMPTORS_ANNOTATED
                            ? binding_annotations(binding)->checks.count > 0
                            : preemptors == PREEMPTORS_ALL;
    return is_preemptor && !binding->spec.never_preempts && !binding_is_held(binding);
}

/* What Karmada calls replicaRequirements; NULL if it would have none. */
static const Shape *requirements_of(const Asker *asker)
{
    const Binding *binding = asker->binding;
    const Shape *shape = asker_shape(asker, 0, NULL);
    if (!binding->spec.workload)
        return binding_resource(binding)->has_requirements ? shape : NULL;
    const NodeRules *rules = shape->rules;
    bool has_any = shape->summary_request.count > 0 || rules->node_selector.count > 0 ||
                   rules->affinity.required.count > 0 ||
                   rules->tolerations.count > IMPLICIT_TOLERATIONS;
    return has_any && !binding->spec.ops->per_node ? shape : NULL;
}

static int32_t replicas_kept(const Work *work)
{
    return work->status.winds_down ? MIN(work->target.replicas, work_counts(work).active)
                                   : work->target.replicas;
}

/* Replicas that it has been assigned there, and that have no node yet. */
static int32_t replicas_owed(const Binding *binding, const Cluster *cluster)
{
    const Work *work =
        binding_is_placed(binding) && binding->work_count ? binding_work(binding, cluster) : NULL;
    if (!work || binding->spec.gates.count > 0 || binding->is_indivisible)
        return 0;
    return cluster_is_summary_only(cluster)
               ? pods_without_node(binding, cluster, 0)
               : greater(0, replicas_kept(work) - work_counts(work).bound);
}

/* A fresh pass takes what a member has for room, which is so only of the replicas that run. */
static void count_only_running(const Binding *binding, GArray *previous)
{
    for (guint i = 0; i < previous->len; i++) {
        Assignment *kept = &g_array_index(previous, Assignment, i);
        kept->replicas -= MIN(kept->replicas, replicas_owed(binding, kept->cluster));
    }
}

typedef struct KnownCopies {
    uint64_t changes; /* of the member's nodes when they were counted */
    int32_t enough, copies;
} KnownCopies;

/* A search for victims repeats the pass for each one, which changes few of the members. */
static int32_t estimate_copies(const Pass *pass, Cluster *cluster, int32_t enough)
{
    if (!pass->known || cluster->node_count == 0)
        return room_estimate_copies(&pass->asker, cluster, enough);
    KnownCopies *known = &pass->known[cluster->id];
    if (known->changes != cluster->table->changes || known->enough != enough) {
        int32_t copies = room_estimate_copies(&pass->asker, cluster, enough);
        *known = (KnownCopies){cluster->table->changes, enough, copies};
    }
    return known->copies;
}

G_GNUC_NO_INLINE static int32_t estimate_exact(const Pass *pass, Cluster *cluster, int32_t enough)
{
    const Binding *binding = pass->asker.binding;
    if (binding->is_indivisible)
        return estimate_copies(pass, cluster, enough);
    if (!binding_is_placed(binding))
        return room_for_replicas(&pass->asker, cluster, enough);
    /* Any other pass keeps what it owes, so that comes first. */
    int32_t owed = binding_is_fresh(binding) ? 0 : replicas_owed(binding, cluster);
    enough = (int32_t)MIN((int64_t)enough + owed, INT32_MAX);
    return (int32_t)greater(0, room_for_replicas(&pass->asker, cluster, enough) - owed);
}

/* A long queue means full nodes, of which the room index visits only those that have room. */
static int32_t estimate_by_nodes(Engine *engine, Cluster *cluster, const Shape *shape,
                                 int32_t enough)
{
    if (!shape || shape->summary_request.count >= ROOM_RESOURCES || cluster->node_count == 0 ||
        !queue_is_long(&engine->admission.binding_queue.queue))
        return estimate_accurate(cluster, shape);
    FitPoint request;
    RoomKey key = room_key_of_claim(shape, EXITS_NONE, &request);
    const RoomIndex *index = room_index_for(engine, cluster, &key, RANK_FREE);
    if (!room_index_heeds_rules(index))
        return estimate_accurate(cluster, shape);
    int64_t most = lesser(estimate_general(cluster, shape), enough);
    return (int32_t)lesser(most, room_index_count(index, &request, RANK_FREE, most));
}

static int32_t estimate_shape(const Pass *pass, Cluster *cluster, const Shape *shape,
                              int32_t enough)
{
    Sym lacking;
    if (shape && estimate_models_lack(cluster, shape, &lacking))
        warn(pass->asker.engine, "resource models lack a resource",
             binding_object(pass->asker.binding),
             "it asks for %s, which the resource models of cluster %s lack, so Karmada counts no "
             "room there",
             lacking, cluster->name);
    return pass->estimator == ESTIMATOR_GENERAL
               ? estimate_general(cluster, shape)
               : estimate_by_nodes(pass->asker.engine, cluster, shape, enough);
}

/* Karmada finds how many copies fit by packing one after another. Here only the first is packed,
 * and the sum and the scarcest set bound the rest. */
static int32_t estimate_components(const Pass *pass, Cluster *cluster, Components components,
                                   int32_t enough)
{
    int64_t copies = lesser(components_by_totals(cluster, components), enough);
    FOR_EACH_SET (set, pass->asker.binding) {
        int64_t count = components.at[set].count, pods = lesser(copies * count, INT32_MAX);
        if (count > 0)
            copies = lesser(copies,
                            estimate_shape(pass, cluster, components.at[set].shape, (int32_t)pods) /
                                count);
    }
    if (copies == 0 || components_with_pods(components) == 1)
        return (int32_t)copies;
    bool fits = components_fit_grades(cluster, components) &&
                (pass->estimator == ESTIMATOR_GENERAL || components_fit_nodes(cluster, components));
    return fits ? (int32_t)copies : 0;
}

/* Karmada knows the control plane's templates, and not what a member makes of them. */
static Components as_karmada_sees(const Asker *asker, Components components, Component *storage)
{
    FOR_EACH_SET (set, asker->binding)
        storage[set] = (Component){asker_shape(asker, set, NULL), components.at[set].count};
    return (Components){storage, components.count};
}

G_GNUC_NO_INLINE static int32_t estimate_as_karmada(const Pass *pass, Cluster *cluster,
                                                    int32_t enough)
{
    const Asker *asker = &pass->asker;
    if (!asker->binding->is_indivisible)
        return estimate_shape(pass, cluster, pass->requirements, enough);
    Component storage[MOST_POD_SETS];
    Components copy = components_of_copy(asker, cluster, storage);
    return estimate_components(pass, cluster, as_karmada_sees(asker, copy, storage), enough);
}

static bool has_room_to_grow(const Pass *pass, const Assignment *kept)
{
    const Asker *asker = &pass->asker;
    if (pass->estimator == ESTIMATOR_EXACT)
        return !room_first_misfit(asker, (Assignments){kept, 1});
    Component storage[MOST_POD_SETS];
    Components more = as_karmada_sees(asker, components_needed(asker, kept, storage), storage);
    room_count_waiting(asker->binding, kept->cluster, -1);
    bool has_room = estimate_components(pass, kept->cluster, more, 1) > 0;
    room_count_waiting(asker->binding, kept->cluster, 1);
    return has_room;
}

/* A gang starts over anyway. To move anything else would stop the pods that serve. */
static bool must_stay_in(const Pass *pass, const Cluster *cluster)
{
    const Binding *binding = pass->asker.binding;
    return !binding_grouping(binding)->gang && !binding_is_fresh(binding) &&
           binding->counts.bound > 0 &&
           cluster_scheduler_fits(pass->asker.engine->propagation.scheduler, &pass->request,
                                  cluster, true);
}

/* What is indivisible and has outgrown its member is placed anew. */
static void count_only_what_fits(Pass *pass)
{
    for (guint i = 0; i < pass->previous->len; i++) {
        Assignment *kept = &g_array_index(pass->previous, Assignment, i);
        if (has_room_to_grow(pass, kept))
            continue;
        kept->replicas = 0;
        pass->outgrown = kept->cluster;
        pass->must_stay = must_stay_in(pass, kept->cluster);
    }
}

/* Victims in its own member need make room only for the pods that it lacks. */
G_GNUC_NO_INLINE static int32_t estimate_for_growth(const Pass *pass, Cluster *cluster)
{
    return cluster == pass->outgrown && has_room_to_grow(pass, &(Assignment){cluster, 1});
}

static int32_t estimate(Cluster *cluster, int32_t enough, void *context)
{
    const Pass *pass = context;
    if (G_UNLIKELY(pass->outgrown) && (cluster == pass->outgrown || pass->must_stay))
        return estimate_for_growth(pass, cluster);
    if (pass->estimator != ESTIMATOR_EXACT)
        return estimate_as_karmada(pass, cluster, enough);
    /* A summary is read so quickly that the way to it would be most of the cost. */
    if (pass->plain && cluster_is_summary_only(cluster) && cluster_is_up(cluster) &&
        cluster_admits_plainly(cluster))
        return estimate_summary(cluster, pass->plain);
    return estimate_exact(pass, cluster, enough);
}

static int by_listing(const void *left, const void *right)
{
    const Work *a = *(Work *const *)left, *b = *(Work *const *)right;
    if (a->target.listed != b->target.listed)
        return a->target.listed < b->target.listed ? -1 : 1;
    return strcmp(a->cluster->name, b->cluster->name);
}

static GArray *assigned_to(const Binding *binding)
{
    g_autoptr(GPtrArray) works = g_ptr_array_sized_new(binding->work_count);
    FOR_EACH_WORK (work, binding)
        if (work->target.assigned)
            g_ptr_array_add(works, work);
    g_ptr_array_sort(works, by_listing);
    GArray *assignments = g_array_sized_new(FALSE, FALSE, sizeof(Assignment), works->len);
    FOR_EACH_IN (const Work, work, works)
        g_array_append_vals(assignments, &(Assignment){work->cluster, replicas_kept(work)}, 1);
    return assignments;
}

Sym binding_uid(const Binding *binding)
{
    if (binding->spec.resource_binding && binding_resource(binding)->uid)
        return binding_resource(binding)->uid;
    return binding->spec.workload ? binding->spec.workload->uid : NULL;
}

void pass_begin(Pass *pass, Engine *engine, const Binding *binding, SetFlavors flavors)
{
    int32_t replicas = binding_replicas_asked(binding);
    *pass = (Pass){.asker = {engine, binding, flavors}, .estimator = engine->scenario->estimator};
    if (!binding->spec.placement)
        return;
    pass->requirements = requirements_of(&pass->asker);
    if (binding->work_count == 0 && !binding->is_indivisible && binding->spec.overrides.count == 0)
        pass->plain = asker_shape(&pass->asker, 0, NULL);
    pass->request = (ClusterRequest){.placement = binding->spec.placement,
                                     .api = binding_workload_api(binding),
                                     .uid = binding_uid(binding),
                                     .replicas = replicas,
                                     .is_workload = replicas > 0 || pass->requirements,
                                     .fresh = binding_is_fresh(binding),
                                     .affinity_name = binding->schedule.affinity_name,
                                     .estimate = estimate,
                                     .context = pass};
    if (binding_has_schedule(binding))
        pass->previous = assigned_to(binding);
    if (binding_is_placed(binding))
        pass->request.previous = assignments_in(pass->previous);
    if (binding_is_placed(binding) && binding_is_fresh(binding) &&
        binding_is_promised_room(engine, binding))
        count_only_running(binding, pass->previous);
    pass->evicting = failover_barred(engine, binding);
    if (pass->evicting)
        pass->request.evicting = clusters_in(pass->evicting);
    if (binding->is_indivisible && binding_is_placed(binding) && binding_counts_room(binding))
        count_only_what_fits(pass);
}

void pass_end(Pass *pass)
{
    g_clear_pointer(&pass->previous, g_array_unref);
    g_clear_pointer(&pass->known, g_free);
    g_clear_pointer(&pass->evicting, g_ptr_array_unref);
}

ScheduleResult pass_decide(Pass *pass)
{
    const Binding *binding = pass->asker.binding;
    if (!binding->spec.placement) {
        pass->whole = (Assignment){binding_own_cluster(pass->asker.engine, binding),
                                   binding_replicas_asked(binding)};
        return (ScheduleResult){.outcome = pass->whole.cluster ? PASS_PLACED : PASS_FAILED,
                                .assignments = {&pass->whole, pass->whole.cluster != NULL}};
    }
    /* What was chosen under a hold stands, if the room is still there. */
    if (!binding_is_placed(binding) && pass->previous && pass->previous->len > 0 &&
        binding_counts_room(binding) &&
        !room_first_misfit(&pass->asker, assignments_in(pass->previous)))
        return (ScheduleResult){.outcome = PASS_PLACED,
                                .assignments = assignments_in(pass->previous),
                                .affinity_name = binding->schedule.affinity_name};
    Engine *engine = pass->asker.engine;
    if (binding->set_count > 1 && pass->has_decided && !pass->known && !engine->options.reference)
        pass->known = g_new0(KnownCopies, engine->fleet.members->len);
    pass->has_decided = true;
    return cluster_scheduler_pass(engine->propagation.scheduler, &pass->request);
}

bool pass_accepts(const Pass *pass, const Reservation *reservation)
{
    if (!pass->asker.binding->spec.placement)
        return true;
    g_autoptr(GPtrArray) reserved = g_ptr_array_new();
    FOR_EACH (assignment, assignments_in(reservation->assignments))
        g_ptr_array_add(reserved, assignment->cluster);
    ClusterRequest request = pass->request;
    request.only = clusters_in(reserved);
    request.affinity_name = reservation->affinity_name;
    request.fresh = false;
    return cluster_scheduler_accepts(pass->asker.engine->propagation.scheduler, &request);
}
