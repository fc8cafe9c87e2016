#include "propagation/failover.h"

#include "admission/lifecycle.h"
#include "member/pods.h"
#include "templates/member_copy.h"
#include "workloads/reconcile.h"

void failover_add_task(Binding *binding, GracefulEvictionTask eviction)
{
    if (!binding->leaving)
        binding->leaving = g_array_new(FALSE, FALSE, sizeof(GracefulEvictionTask));
    g_array_append_val(binding->leaving, eviction);
}

void failover_evict(Engine *engine, Binding *binding, Cluster *cluster, bool gracefully)
{
    Work *work = binding_work(binding, cluster);
    if (!work || binding->ended)
        return;
    if (!gracefully) {
        FOR_EACH_POD (pod, work)
            pod_evict(engine, pod, "moved off its member");
        work->wanted = work->spare = 0;
        work->delivered = false;
    }
    if (!work->assigned)
        return;
    work->assigned = false;
    work->replicas = 0;
    binding->moved = true;
    failover_add_task(binding,
                      (GracefulEvictionTask){cluster, engine->now + EVICTION_TIMEOUT, gracefully});
    binding_make_due(engine, binding);
}

static void end_task(Engine *engine, Binding *binding, guint index)
{
    g_array_remove_index(binding->leaving, index);
    if (binding->leaving->len == 0)
        g_clear_pointer(&binding->leaving, g_array_unref);
    binding_requeue(engine, binding);
}

void failover_forget(Engine *engine, Binding *binding, const Cluster *cluster)
{
    for (guint i = binding->leaving ? binding->leaving->len : 0; i-- > 0;)
        if (g_array_index(binding->leaving, GracefulEvictionTask, i).cluster == cluster)
            end_task(engine, binding, i);
}

bool failover_lingers(const Binding *binding, const Cluster *cluster)
{
    for (guint i = 0; binding->leaving && i < binding->leaving->len; i++)
        if (g_array_index(binding->leaving, GracefulEvictionTask, i).cluster == cluster)
            return g_array_index(binding->leaving, GracefulEvictionTask, i).lingers;
    return false;
}

static Time patience_ends(const Engine *engine, const Binding *binding, const Cluster *cluster)
{
    if (cluster->taints.count == 0 || !binding->placement)
        return NEVER;
    return taint_times_deadline(member_of(engine, cluster)->taint_times,
                                binding->placement->tolerations, NO_TIME, false);
}

static inline Time eviction_time(const Engine *engine, const Work *work)
{
    return work->assigned ? patience_ends(engine, work->binding, work->cluster) : NEVER;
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
    bool is_timed = has_timed_toleration(binding->placement);
    if (!binding->leaving && !is_timed)
        return NULL;
    GPtrArray *barred = g_ptr_array_new();
    for (guint i = 0; binding->leaving && i < binding->leaving->len; i++)
        g_ptr_array_add(barred, g_array_index(binding->leaving, GracefulEvictionTask, i).cluster);
    FOR_EACH_IN (Cluster, cluster, engine->clusters)
        if (is_timed && patience_ends(engine, binding, cluster) <= engine->now)
            g_ptr_array_add(barred, cluster);
    return barred;
}

static bool purges_directly(const Binding *binding)
{
    if (binding->policy)
        return ((const PropagationPolicy *)binding->policy->spec)->purge_directly;
    return binding->record && binding_resource(binding)->purge_directly;
}

static bool runs_elsewhere(Engine *engine, const Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        if (work->assigned && work->wanted != member_copy_replicas(engine, work))
            return false;
    return binding->placed && !binding->due && workload_all_run(engine, binding);
}

void failover_review(Engine *engine, Binding *binding)
{
    FOR_EACH_WORK (work, binding) {
        if (eviction_time(engine, work) > engine->now)
            continue;
        if (engine->scenario->failover_after == NEVER && work->cluster->object)
            warn(engine, "NoExecute without failover", work->cluster->object,
                 "its NoExecute taint evicts %s though failoverAfter is never; Karmada does so "
                 "only with the Failover gate and --enable-no-execute-taint-eviction",
                 binding->name);
        failover_evict(engine, binding, work->cluster,
                       !work->cluster->down && !purges_directly(binding));
    }
    if (!binding->leaving)
        return;
    bool is_healthy = runs_elsewhere(engine, binding);
    for (guint i = binding->leaving->len; i-- > 0;)
        if (is_healthy ||
            g_array_index(binding->leaving, GracefulEvictionTask, i).until <= engine->now)
            end_task(engine, binding, i);
}

Time failover_next_time(const Engine *engine, const Binding *binding)
{
    Time at = NEVER;
    FOR_EACH_WORK (work, binding)
        at = lesser(at, eviction_time(engine, work));
    for (guint i = 0; binding->leaving && i < binding->leaving->len; i++)
        at = MIN(at, g_array_index(binding->leaving, GracefulEvictionTask, i).until);
    return at;
}
