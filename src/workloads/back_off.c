#include "workloads/back_off.h"

#include "member/busy_works.h"
#include "state/workload_ops.h"

#define FIRST_BACK_OFF (10 * SECOND)
#define LONGEST_BACK_OFF (5 * MINUTE)

Time back_off_delay(int32_t failures, Time longest)
{
    return MIN(FIRST_BACK_OFF << (MIN(failures, MOST_REFUSALS) - 1), longest);
}

BackOff *back_off_of(Work *work)
{
    work_wake(work);
    if (!work->status.back_off)
        work->status.back_off = g_memdup2(&(BackOff){.replace_at = NO_TIME}, sizeof(BackOff));
    work->binding->progress.has_backed_off = true;
    return work->status.back_off;
}

void back_off_share_loaded_failures(Binding *binding)
{
    int32_t left = binding->progress.failures, members = (int32_t)binding->work_count;
    FOR_EACH_WORK (work, binding) {
        int32_t failures = left / members--;
        if (failures > 0)
            back_off_of(work)->failures = failures;
        left -= failures;
    }
}

void back_off_pod_refused(Engine *engine, const Pod *pod, const char *why)
{
    Work *work = pod->work;
    BackOff *back_off = back_off_of(work);
    back_off->last_refusal = why;
    if (work_backs_off(work, engine->now))
        return;
    /* As with the kubelet's back-off, a pod that lasted has made up for those before it. */
    if (pod->started != NO_TIME && engine->now - pod->started > 2 * LONGEST_BACK_OFF)
        back_off->refusals = 0;
    back_off->refusals = MIN(back_off->refusals + 1, MOST_REFUSALS);
    back_off->replace_at = engine->now + back_off_delay(back_off->refusals, LONGEST_BACK_OFF);
}

void back_off_pod_succeeded(Work *work)
{
    if (!work->status.back_off)
        return;
    work->status.back_off->refusals = 0;
    if (work->binding->spec.ops->pod_failed)
        work->status.back_off->replace_at = NO_TIME;
}

void back_off_cancel(Binding *binding)
{
    if (binding->progress.has_backed_off)
        FOR_EACH_WORK (work, binding)
            if (work->status.back_off)
                work->status.back_off->replace_at = NO_TIME;
}

Time back_off_next_time(const Engine *engine, const Binding *binding)
{
    Time at = NEVER;
    if (!binding->progress.has_backed_off)
        return at;
    Works works = busy_works(engine, binding);
    FOR_EACH_WORK_IN (work, works)
        if (work_backs_off(work, engine->now))
            at = MIN(at, work->status.back_off->replace_at);
    return at;
}
