#include "propagation/schedule.h"

#include "member/busy_works.h"
#include "member/members.h"
#include "member/pods.h"
#include "propagation/dispatch.h"
#include "propagation/room.h"
#include "state/bindings.h"
#include "state/phase.h"
#include "state/status.h"
#include "workloads/progress.h"
#include "workloads/scaling.h"

Cluster *binding_own_cluster(Engine *engine, const Binding *binding)
{
    if (binding->spec.home)
        return binding->spec.home;
    Cluster *only = NULL;
    FOR_EACH_WORK (work, binding) {
        if (work->target.assigned && only)
            return NULL;
        only = work->target.assigned ? work->cluster : only;
    }
    return only ? only : members_sole(engine);
}

bool binding_must_leave_a_member(const Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        if (work->target.assigned && work->cluster->object && work->cluster->object->deleting)
            return binding->spec.placement != NULL;
    return false;
}

static void set_phase(Binding *binding, SchedulePhase next)
{
    static const unsigned moves[] = {
        [SCHEDULE_NONE] = TO(SCHEDULE_TENTATIVE) | TO(SCHEDULE_ASSIGNED),
        [SCHEDULE_TENTATIVE] =
            TO(SCHEDULE_NONE) | TO(SCHEDULE_RECONSIDERED) | TO(SCHEDULE_ASSIGNED),
        [SCHEDULE_RECONSIDERED] =
            TO(SCHEDULE_NONE) | TO(SCHEDULE_TENTATIVE) | TO(SCHEDULE_ASSIGNED),
        [SCHEDULE_ASSIGNED] = TO(SCHEDULE_NONE),
    };
    PHASE_MOVE(moves, binding->schedule.phase, next);
}

void schedule_make_due(Binding *binding, Due due)
{
    binding->schedule.due = MAX(binding->schedule.due, due);
}

void schedule_set_replicas(Binding *binding, int32_t replicas)
{
    binding->schedule.replicas = replicas;
}

void schedule_ask_for_rest(Binding *binding)
{
    const Placement *placement = binding->spec.placement;
    if (binding->progress.succeeded > 0 && (!placement || placement_counts_room(placement)))
        binding->schedule.replicas = workload_replicas(binding);
}

void schedule_unassign(Work *work)
{
    work_wake(work);
    work->target.assigned = false;
    work->target.replicas = 0;
}

static void set_target(Work *work, int32_t replicas, uint32_t position)
{
    if (!work->target.assigned || work->target.replicas != replicas)
        work_wake(work);
    work->target = (WorkTarget){replicas, position, true};
}

static void assign(Engine *engine, Binding *binding, Assignments assignments)
{
    bool is_listed_by_name = binding_is_duplicated(binding);
    size_t had = 0, kept = 0;
    binding->last_pass.object = NULL;
    FOR_EACH_WORK (work, binding) {
        had += work->target.assigned;
        work->target.listed = UINT32_MAX;
    }
    FOR_EACH (assignment, assignments) {
        Work *work = binding_ensure_work(engine, binding, assignment->cluster);
        kept += work->target.assigned && work->target.replicas == assignment->replicas;
        set_target(work, assignment->replicas,
                   is_listed_by_name ? 0 : (uint32_t)(assignment - assignments.at));
    }
    if (had > 0)
        FOR_EACH_WORK (work, binding)
            if (work->target.assigned && work->target.listed == UINT32_MAX)
                schedule_unassign(work);
    workload_resume_everywhere(binding);
    if (kept != had || kept != assignments.count)
        binding_owe_event(binding);
}

/* A member that gets a bare pod again makes it anew. */
static void clear_ended_pods(Engine *engine, Binding *binding, Assignments assignments)
{
    FOR_EACH (assignment, assignments) {
        Work *work = binding_work(binding, assignment->cluster);
        if (work && !work->target.assigned)
            FOR_EACH_POD (pod, work)
                if (pod->state == POD_FAILED)
                    pod_discard(engine, pod);
    }
}

void schedule_review_member(Engine *engine, const Binding *binding, const Cluster *cluster)
{
    if (binding->last_pass.object)
        member_note_change(engine, member_of(engine, cluster));
}

/* A member that an eviction task bars is looked at again, as the task may end before the next pass.
 */
static void remember_pass(Engine *engine, Binding *binding)
{
    binding->last_pass = (LastPass){binding_object(binding), engine->fleet.member_changes};
    const GArray *tasks = binding->schedule.eviction_tasks;
    for (guint i = 0; tasks && i < tasks->len; i++)
        schedule_review_member(engine, binding,
                               g_array_index(tasks, GracefulEvictionTask, i).cluster);
}

static void conclude_pass(Engine *engine, Binding *binding, Sym affinity_name, bool room_is_counted)
{
    Schedule *schedule = &binding->schedule;
    if (binding_is_duplicated(binding) && !admission_applies(binding))
        remember_pass(engine, binding);
    if (!binding_is_placed(binding)) {
        schedule->placed_at = schedule->active_since = engine->now;
        set_phase(binding, binding_is_held(binding) ? SCHEDULE_TENTATIVE : SCHEDULE_ASSIGNED);
    }
    schedule->due = binding_replicas_asked(binding) < schedule->replicas ? DUE_CHANGED : DUE_NO;
    schedule->moving_replicas = 0;
    schedule->applied = binding->spec.placement;
    schedule->affinity_name = affinity_name;
    binding_set_note(binding, NULL);
    engine->tally.binding_decisions++;

    engine->fleet.places_at_once = room_is_counted;
    dispatch(engine, binding);
    engine->fleet.places_at_once = false;
    binding_enqueue(engine, binding, 0);
}

/* A reservation has planned its nodes already. */
static void plan_nodes(Engine *engine, const Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        if (work->target.assigned && member_of(engine, work->cluster)->planned->len == 0)
            room_plan_nodes(&(Asker){engine, binding, binding->admission.flavors},
                            &(Assignment){work->cluster, work->target.replicas});
}

void schedule_assign(Engine *engine, Binding *binding, Assignments assignments, Sym affinity_name,
                     bool room_is_counted)
{
    if (binding_is_placed(binding))
        clear_ended_pods(engine, binding, assignments);
    assign(engine, binding, assignments);
    bool plans_nodes = room_is_counted && binding->set_count > 1;
    if (plans_nodes)
        plan_nodes(engine, binding);
    conclude_pass(engine, binding, affinity_name, room_is_counted);
    if (plans_nodes)
        FOR_EACH_WORK (work, binding)
            g_array_set_size(member_of(engine, work->cluster)->planned, 0);
}

void schedule_amend(Engine *engine, Binding *binding, Assignments gained, ClusterList lost)
{
    clear_ended_pods(engine, binding, gained);
    FOR_EACH (assignment, gained)
        set_target(binding_ensure_work(engine, binding, assignment->cluster), assignment->replicas,
                   0);
    FOR_EACH (cluster, lost)
        schedule_unassign(binding_work(binding, *cluster));
    if (gained.count + lost.count > 0)
        binding_owe_event(binding);
    conclude_pass(engine, binding, binding->schedule.affinity_name, false);
}

void schedule_clear_targets(Engine *engine, Binding *binding)
{
    assign(engine, binding, (Assignments){0});
    binding_enqueue(engine, binding, 0);
}

static void drop_targets(Engine *engine, Binding *binding)
{
    binding->last_pass.object = NULL;
    FOR_EACH_WORK (work, binding) {
        schedule_unassign(work);
        if (work->spec.phase != WORK_LINGERING)
            work_withdraw(engine, work);
    }
    binding_owe_event(binding);
}

void schedule_confirm(Engine *engine, Binding *binding)
{
    set_phase(binding, SCHEDULE_ASSIGNED);
    binding->schedule.active_since = engine->now;
}

void schedule_reconsider(Engine *engine, Binding *binding)
{
    if (binding_is_due(binding))
        drop_targets(engine, binding);
    set_phase(binding, SCHEDULE_RECONSIDERED);
}

void schedule_abandon(Engine *engine, Binding *binding)
{
    set_phase(binding, SCHEDULE_NONE);
    drop_targets(engine, binding);
    FOR_EACH_WORK (work, binding)
        if (!work_is_applied(work))
            work_discard_unstarted_pods(engine, work);
}

void schedule_release(Binding *binding, bool keeps_clusters)
{
    Schedule *schedule = &binding->schedule;
    if (!keeps_clusters)
        FOR_EACH_WORK (work, binding)
            schedule_unassign(work);
    set_phase(binding, SCHEDULE_NONE);
    g_clear_pointer(&schedule->eviction_tasks, g_array_unref);
    schedule->due = DUE_NO;
    schedule->moving_replicas = 0;
    schedule->eviction_turn = 0;
    binding->last_pass.object = NULL;
    schedule->applied = NULL;
    schedule->affinity_name = NULL;
}

void schedule_add_eviction_task(Binding *binding, GracefulEvictionTask eviction)
{
    if (!binding->schedule.eviction_tasks)
        binding->schedule.eviction_tasks = g_array_new(FALSE, FALSE, sizeof(GracefulEvictionTask));
    g_array_append_val(binding->schedule.eviction_tasks, eviction);
}

static void take_recorded_clusters(Engine *engine, Binding *binding)
{
    const ResourceBinding *record = binding_resource(binding);
    FOR_EACH (named, record->clusters) {
        Cluster *cluster = members_ensure(engine, named->cluster)->cluster;
        if (cluster->gone)
            warn(engine, "decision for an absent member", binding->spec.resource_binding,
                 "spec.clusters: member %s is not in the input, so nothing runs there",
                 cluster->name);
        set_target(binding_ensure_work(engine, binding, cluster),
                   binding->is_indivisible ? 1 : (int32_t)named->replicas,
                   (uint32_t)(named - record->clusters.at));
    }
    FOR_EACH (task, record->evictions) {
        Time until = task->grace == NEVER ? NEVER : engine->now + task->grace;
        schedule_add_eviction_task(
            binding, (GracefulEvictionTask){members_ensure(engine, task->cluster)->cluster, until,
                                            task->grace > 0});
    }
    binding->schedule.applied = record->applied;
    binding->schedule.affinity_name = record->affinity_name;
    binding->schedule.due = record->fresh ? DUE_FRESH : DUE_CHANGED;
}

/* Without a record, the pods and the members' copies of the workload tell what was decided. */
static void take_clusters_of_pods(Engine *engine, Binding *binding)
{
    FOR_EACH_WORK (work, binding) {
        bool has_all = binding->work_count == 1 && !binding->spec.placement;
        set_target(work,
                   has_all || binding->spec.ops->is_bare_pod
                       ? binding->schedule.replicas
                       : MIN(work_counts(work).active, binding->schedule.replicas),
                   work->cluster->id);
    }
    for (guint i = 0; binding->spec.adopted && i < binding->spec.adopted->len; i++) {
        const Entry *copy = binding->spec.adopted->pdata[i];
        const Object *object = copy->stored.object;
        if (copy->cluster && !binding->spec.home && binding->spec.workload &&
            binding->spec.workload->kind == object->kind) {
            Cluster *cluster = members_find(engine, copy->cluster)->cluster;
            set_target(binding_ensure_work(engine, binding, cluster),
                       binding->is_indivisible ? 1 : ((const WorkloadSpec *)object->spec)->replicas,
                       cluster->id);
        }
    }
    binding->schedule.applied = binding->spec.placement;
}

/* When Karmada would look at a binding again. */
static bool is_due(const Binding *binding)
{
    if (!binding->spec.placement)
        return binding->work_count == 0;

    const ResourceBinding *record = binding_resource(binding);
    if (record && record->ignored)
        return record->clusters.count == 0;
    bool is_workload = binding->schedule.replicas > 0 || (record && record->has_requirements);
    return binding_is_fresh(binding) || binding_must_leave_a_member(binding) || !is_workload ||
           binding_assigned_replicas(binding) != binding->schedule.replicas ||
           binding_is_duplicated(binding) ||
           placement_changed(binding->spec.placement, binding->schedule.applied,
                             binding->schedule.affinity_name);
}

void schedule_take_targets(Engine *engine, Binding *binding)
{
    if (binding->spec.resource_binding)
        take_recorded_clusters(engine, binding);
    else
        take_clusters_of_pods(engine, binding);
}

void schedule_take_as_given(Engine *engine, Binding *binding, Time active_since)
{
    if (!is_due(binding))
        binding->schedule.due = DUE_NO;
    if (binding_is_due(binding) && !binding_has_targets(binding))
        return;
    binding->schedule.placed_at = engine->now;
    binding->schedule.active_since = active_since;
    bool is_tentative = binding->counts.bound == 0 && binding_is_held(binding);
    set_phase(binding, is_tentative ? SCHEDULE_TENTATIVE : SCHEDULE_ASSIGNED);
}
