#include "propagation/failover.h"

#include "member/busy_works.h"
#include "member/cluster_taints.h"
#include "member/pods.h"
#include "propagation/dispatch.h"
#include "propagation/schedule.h"
#include "state/bindings.h"
#include "state/status.h"
#include "workloads/progress.h"

#define EVICTION_INTERVAL (2 * SECOND) /* Karmada's --resource-eviction-rate is 0.5 */

static void note_what_moves(Binding *binding, const Work *work)
{
    if (admission_limits(binding) && binding->schedule.moving_replicas == 0)
        binding->schedule.moving_replicas =
            binding_is_duplicated(binding)
                ? work->target.replicas
                : (int32_t)MIN(binding_assigned_replicas(binding), INT32_MAX);
}

bool failover_evict(Engine *engine, Binding *binding, Cluster *cluster, Time grace)
{
    Work *work = binding_work(binding, cluster);
    if (!work || binding_has_ended(binding))
        return false;
    if (grace == 0) {
        FOR_EACH_POD (pod, work)
            pod_evict(engine, pod, "moved off its member");
        work_withdraw(engine, work);
        binding_enqueue(engine, binding, 0);
    }
    if (!work->target.assigned)
        return false;
    note_what_moves(binding, work);
    schedule_unassign(work);
    schedule_review_member(engine, binding, cluster);
    binding_owe_event(binding);
    Time until = grace == NEVER ? NEVER : engine->now + (grace ? grace : DEFAULT_EVICTION_GRACE);
    schedule_add_eviction_task(binding, (GracefulEvictionTask){cluster, until, grace > 0});
    return true;
}

/* Those in the cluster, if one is given, and those that last no longer than `until`. */
static bool end_tasks(Binding *binding, const Cluster *cluster, Time until)
{
    GArray *tasks = binding->schedule.eviction_tasks;
    guint before = tasks->len;
    for (guint i = before; i-- > 0;) {
        const GracefulEvictionTask *task = &g_array_index(tasks, GracefulEvictionTask, i);
        if (task->cluster == cluster || task->until <= until)
            g_array_remove_index(tasks, i);
    }
    bool any = tasks->len < before;
    if (tasks->len == 0)
        g_clear_pointer(&binding->schedule.eviction_tasks, g_array_unref);
    return any;
}

bool failover_forget(Binding *binding, const Cluster *cluster)
{
    return binding->schedule.eviction_tasks && end_tasks(binding, cluster, NO_TIME);
}

static const EvictionTask *task_from(const ResourceBinding *record, const Cluster *cluster)
{
    if (record)
        FOR_EACH (task, record->evictions)
            if (task->cluster == cluster->name)
                return task;
    return NULL;
}

static bool suppresses_deletion(const Binding *binding, const Cluster *cluster)
{
    const GArray *tasks = binding->schedule.eviction_tasks;
    for (guint i = 0; tasks && i < tasks->len; i++)
        if (g_array_index(tasks, GracefulEvictionTask, i).cluster == cluster)
            return g_array_index(tasks, GracefulEvictionTask, i).until == NEVER;
    return false;
}

bool failover_end_with_outage(Binding *binding, const Cluster *cluster)
{
    return !suppresses_deletion(binding, cluster) && failover_forget(binding, cluster);
}

bool failover_confirm_deletions(Engine *engine, Binding *binding, const ResourceBinding *was)
{
    bool any = false;
    FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters) {
        const EvictionTask *before = task_from(was, cluster);
        const EvictionTask *task = task_from(binding_resource(binding), cluster);
        if (task ? task->grace != NEVER && suppresses_deletion(binding, cluster)
                 : before && before->grace == NEVER)
            any |= failover_forget(binding, cluster);
    }
    return any;
}

Time failover_toleration_ends(const Engine *engine, const Placement *placement,
                              const Cluster *cluster)
{
    if (cluster->taints.count == 0 || !placement || !fleet_fails_over(engine))
        return NEVER;
    return taint_times_deadline(member_of(engine, cluster)->taint_times, placement->tolerations,
                                NO_TIME, fleet_follows_taint_policies(engine));
}

static inline Time eviction_time(const Engine *engine, const Work *work)
{
    return work->target.assigned
               ? failover_toleration_ends(engine, work->binding->spec.placement, work->cluster)
               : NEVER;
}

static bool has_timed_toleration(const Placement *placement)
{
    FOR_EACH (toleration, placement->tolerations)
        if (toleration->seconds != NEVER)
            return true;
    return false;
}

GPtrArray *failover_barred(const Engine *engine, const Binding *binding)
{
    bool is_timed = engine->fleet.has_no_execute && has_timed_toleration(binding->spec.placement);
    if (!binding->schedule.eviction_tasks && !is_timed)
        return NULL;
    GPtrArray *barred = g_ptr_array_new();
    for (guint i = 0; binding->schedule.eviction_tasks && i < binding->schedule.eviction_tasks->len;
         i++)
        g_ptr_array_add(
            barred,
            g_array_index(binding->schedule.eviction_tasks, GracefulEvictionTask, i).cluster);
    LINKS_FOR_EACH (member, engine->fleet.tainted, Member, as_tainted)
        if (is_timed && failover_toleration_ends(engine, binding->spec.placement,
                                                 member->cluster) <= engine->now)
            g_ptr_array_add(barred, member->cluster);
    return barred;
}

static bool purges_directly(const Binding *binding)
{
    if (binding->spec.policy)
        return ((const PropagationPolicy *)binding->spec.policy->spec)->purge_directly;
    return binding->spec.resource_binding && binding_resource(binding)->purge_directly;
}

static bool runs_elsewhere(Engine *engine, const Binding *binding)
{
    Works works = busy_works(engine, binding);
    FOR_EACH_WORK_IN (work, works)
        if (work_is_behind(engine, work))
            return false;
    return binding_is_placed(binding) && !binding_is_due(binding) &&
           workload_is_ready(engine, binding);
}

/* Karmada's taint manager works through one queue for the whole fleet. False while it must wait. */
static bool take_turn(Engine *engine, Schedule *schedule)
{
    if (!fleet_follows_taint_policies(engine))
        return true;
    if (schedule->eviction_turn == 0) {
        schedule->eviction_turn = MAX(engine->now, engine->propagation.next_eviction_turn);
        engine->propagation.next_eviction_turn = schedule->eviction_turn + EVICTION_INTERVAL;
    }
    if (schedule->eviction_turn > engine->now)
        return false;
    schedule->eviction_turn = 0;
    return true;
}

bool failover_evict_tainted(Engine *engine, Binding *binding)
{
    if (!engine->fleet.has_no_execute)
        return false;
    bool any = false;
    Works works = busy_works(engine, binding);
    FOR_EACH_WORK_IN (work, works) {
        if (eviction_time(engine, work) > engine->now)
            continue;
        if (!take_turn(engine, &binding->schedule))
            return any;
        bool is_graceful = !work->cluster->down && !purges_directly(binding);
        any |= failover_evict(engine, binding, work->cluster,
                              is_graceful ? DEFAULT_EVICTION_GRACE : 0);
    }
    binding->schedule.eviction_turn = 0;
    return any;
}

/* A task that lasts for ever is one that suppresses deletion. */
bool failover_end_tasks(Engine *engine, Binding *binding)
{
    return binding->schedule.eviction_tasks &&
           end_tasks(binding, NULL, runs_elsewhere(engine, binding) ? NEVER - 1 : engine->now);
}

/* From which a binding that waits has one member less to choose from. */
static Time next_barring(const Engine *engine, const Binding *binding, Time from)
{
    Time at = NEVER;
    if (!binding_is_due(binding) || !engine->fleet.has_no_execute)
        return at;
    LINKS_FOR_EACH (member, engine->fleet.tainted, Member, as_tainted) {
        Time ends = failover_toleration_ends(engine, binding->spec.placement, member->cluster);
        at = ends >= from ? MIN(at, ends) : at;
    }
    return at;
}

bool failover_bars_a_member_now(const Engine *engine, const Binding *binding)
{
    return next_barring(engine, binding, engine->now) == engine->now;
}

Time failover_next_time(const Engine *engine, const Binding *binding)
{
    Time at = next_barring(engine, binding, engine->now + 1);
    Works works = engine->fleet.has_no_execute ? busy_works(engine, binding) : (Works){0};
    FOR_EACH_WORK_IN (work, works)
        at = lesser(at, greater(eviction_time(engine, work), binding->schedule.eviction_turn));
    const GArray *tasks = binding->schedule.eviction_tasks;
    for (guint i = 0; tasks && i < tasks->len; i++)
        at = MIN(at, g_array_index(tasks, GracefulEvictionTask, i).until);
    return at;
}
