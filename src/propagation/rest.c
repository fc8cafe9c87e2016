#include "propagation/rest.h"

#include "member/busy_works.h"
#include "propagation/application_failover.h"
#include "propagation/dispatch.h"
#include "workloads/progress.h"

/* Works that share a grant, gates or a Job's completions depend on one another. */
static bool has_independent_works(const Binding *binding)
{
    return !admission_applies(binding) && binding->spec.gates.count == 0 &&
           (binding->progress.succeeded == 0 || binding_is_duplicated(binding));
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
static bool is_waiting(Engine *engine, const Work *work, bool shares_completions)
{
    if (work->spec.phase != (work->target.assigned ? WORK_APPLIED : WORK_NONE) ||
        work->status.back_off || work->status.winds_down || work_is_behind(engine, work) ||
        (work->target.assigned && work->cluster->taints.count > 0) ||
        application_failover_is_concerned(work))
        return true;
    FOR_EACH_SET (set, work)
        if (work->sets[set].status.spare > 0 ||
            (shares_completions && work->sets[set].counts.active < work->sets[set].spec.count))
            return true;
    return false;
}

static bool is_running(const Work *work)
{
    FOR_EACH_SET (set, work)
        if (!work_set_is_running(work, set, INT32_MAX))
            return false;
    return true;
}

void rest_end_trial(Engine *engine, Binding *binding)
{
    bool shares_completions = false;
    FOR_EACH_SET (set, binding)
        shares_completions |= workload_pods_left(binding, set) != INT32_MAX;
    Works works = busy_works(engine, binding);
    FOR_EACH_WORK_IN (work, works) {
        if (work->rest.phase == REST_ON_TRIAL && !is_waiting(engine, work, shares_completions))
            work_put_to_rest(work, is_running(work), work_pods_are_ready(work));
        else
            work_wake(work);
    }
    busy_works_sweep(binding);
}
