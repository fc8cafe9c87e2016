#include "propagation/rest.h"

#include "member/busy_works.h"
#include "propagation/application_failover.h"
#include "propagation/dispatch.h"
#include "workloads/progress.h"

/* Works that share a grant or gates depend on one another. So do those that share completions,
 * unless they are a Job's, and all their pods are needed. */
static bool has_independent_works(const Binding *binding)
{
    if (admission_applies(binding) || binding->spec.gates.count > 0)
        return false;
    return binding->progress.succeeded == 0 || binding_is_duplicated(binding) ||
           (binding->spec.ops->runs_to_completion &&
            binding->counts.active <= workload_pods_left(binding, 0));
}

void rest_begin_trial(Engine *engine, Binding *binding)
{
    if (!has_independent_works(binding) || engine->options.reference) {
        if (binding->busy)
            busy_works_end(binding);
        return;
    }
    if (!binding->busy)
        busy_works_begin(engine, binding);
    Works works = busy_works(engine, binding);
    FOR_EACH_WORK_IN (work, works)
        work->rest.phase = REST_ON_TRIAL;
}

/* Whether it goes by the clock, or by what is not its own. */
static bool is_waiting(Engine *engine, const Work *work)
{
    FOR_EACH_SET (set, work)
        if (work->sets[set].status.spare > 0)
            return true;
    return work->spec.phase != (work->target.assigned ? WORK_APPLIED : WORK_NONE) ||
           work_backs_off(work, engine->now) || work_is_behind(engine, work) ||
           (work->target.assigned && work->cluster->taints.count > 0) ||
           application_failover_is_concerned(work);
}

/* `to_begin` is the least that some set has, and `most_to_begin` the greatest. */
static bool try_to_rest(Engine *engine, Work *work, int32_t to_begin, int32_t most_to_begin)
{
    if (work->rest.phase != REST_ON_TRIAL || is_waiting(engine, work))
        return false;
    WorkRest rest = {REST_TAKEN, true, work_pods_are_ready(work), work->status.winds_down,
                     work->target.assigned ? work->sets[0].counts.active : 0};
    FOR_EACH_SET (set, work) {
        rest.is_running &= work_set_is_running(work, set, to_begin);
        rest.is_short |=
            to_begin != INT32_MAX && work->sets[set].counts.active < work->sets[set].spec.count;
    }
    if (rest.is_short && most_to_begin > 0)
        return false;
    work_put_to_rest(work, rest);
    return true;
}

void rest_end_trial(Engine *engine, Binding *binding)
{
    int32_t least = INT32_MAX, most = 0;
    FOR_EACH_SET (set, binding) {
        int32_t to_begin = workload_pods_to_begin(binding, set);
        least = MIN(least, to_begin);
        most = MAX(most, to_begin);
    }
    Works works = busy_works(engine, binding);
    FOR_EACH_WORK_IN (work, works)
        if (!try_to_rest(engine, work, least, most))
            work_wake(work);
    busy_works_sweep(binding);
}
