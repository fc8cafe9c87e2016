#include "propagation/application_failover.h"

#include "member/busy_works.h"
#include "propagation/failover.h"
#include "workloads/progress.h"

/* As Karmada's interpreter sees it: each replica has the present template, and as many pods as have
 * that are available. It cannot tell the health of a Job or a ReplicationController. */
static bool is_unhealthy(const Work *work)
{
    const Binding *binding = work->binding;
    Kind kind = binding->spec.workload ? binding->spec.workload->kind : KIND_JOB;
    if (kind == KIND_JOB || kind == KIND_REPLICATION_CONTROLLER)
        return false;
    PodCounts counts = work_counts(work);
    int32_t updated = work_updated_pods(work), desired = 0;
    FOR_EACH_SET (set, work)
        desired += work_pods_desired(work, set, workload_pods_to_begin(binding, set));
    /* A daemon's node may be waiting for its old pod to exit. */
    if (binding->spec.ops->per_node)
        desired = MAX(counts.active, counts.terminating > 0);
    return updated < desired || counts.available < updated;
}

static bool is_watched(const Work *work)
{
    return work->target.assigned && work_is_applied(work);
}

/* A member that is down reports nothing, so its last word stands. */
static bool seems_unhealthy(const Work *work)
{
    return is_watched(work) && (work->cluster->down ? work->health.unhealthy : is_unhealthy(work));
}

bool application_failover_is_concerned(const Work *work)
{
    return work->health.unhealthy ||
           (application_failover_of(work->binding) && seems_unhealthy(work));
}

void application_failover_observe(const Engine *engine, Binding *binding)
{
    bool is_well = !binding->schedule.eviction_tasks && !binding_is_due(binding);
    Works works = busy_works(engine, binding);
    FOR_EACH_WORK_IN (work, works) {
        bool is_ill = seems_unhealthy(work);
        if (is_ill != work->health.unhealthy)
            work->health.since = is_ill ? engine->now : 0;
        work->health.unhealthy = is_ill;
        is_well &= !is_ill;
    }
    if (is_well)
        binding->schedule.application_failovers = 0;
}

void application_failover_forget(Binding *binding)
{
    binding->schedule.application_failovers = 0;
    FOR_EACH_WORK (work, binding)
        work->health = (WorkHealth){0};
}

/* A toleration of 0 still takes Karmada a second look. */
static Time eviction_time(const Work *work)
{
    Time toleration = greater(application_failover_of(work->binding)->toleration, SECOND);
    return work->health.unhealthy && is_watched(work) ? work->health.since + toleration : NEVER;
}

Time application_failover_next_time(const Engine *engine, const Binding *binding)
{
    Time at = NEVER;
    Works works = busy_works(engine, binding);
    FOR_EACH_WORK_IN (work, works)
        at = lesser(at, eviction_time(work));
    return at;
}

bool application_failover_evict(Engine *engine, Binding *binding)
{
    bool any = false;
    Works works = busy_works(engine, binding);
    FOR_EACH_WORK_IN (work, works) {
        if (eviction_time(work) > engine->now)
            continue;
        Time grace = application_failover_of(binding)->grace;
        grace = work->cluster->down && grace != NEVER ? 0 : grace;
        any |= seems_unhealthy(work) && failover_evict(engine, binding, work->cluster, grace);
        work->health = (WorkHealth){0};
    }
    binding->schedule.application_failovers +=
        any && !application_failover_goes_round(engine, binding);
    return any;
}

bool application_failover_goes_round(const Engine *engine, const Binding *binding)
{
    return binding->schedule.application_failovers > (int32_t)engine->fleet.clusters->len;
}
