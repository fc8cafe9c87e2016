#include "explain/binding_state.h"

#include "propagation/dispatch.h"
#include "state/state.h"
#include "templates/shapes.h"
#include "workloads/progress.h"

static bool is_paused(Engine *engine, const Binding *binding)
{
    if (binding_has_pause(binding))
        FOR_EACH_WORK (work, binding)
            if (binding_is_paused_in(binding, work->cluster) && work_is_behind(engine, work))
                return true;
    return false;
}

static bool is_unmatched(const Engine *engine, const Binding *binding)
{
    return !binding_is_placed(binding) &&
           (binding->spec.unclaimed ||
            (!binding->spec.placement && !binding->spec.home && engine->fleet.clusters->len != 1));
}

/* No pass comes for an unclaimed binding, which matters only if it lacks something. */
static bool misses_a_pass(Engine *engine, const Binding *binding)
{
    return binding_is_due(binding) &&
           !(binding->spec.unclaimed && binding_has_targets(binding) &&
             binding_assigned_replicas(binding) >= binding->schedule.replicas &&
             workload_is_ready(engine, binding));
}

BindingState binding_present_state(Engine *engine, const Binding *binding)
{
    if (binding_has_ended(binding))
        return binding->life.outcome;
    if (binding->spec.suspended)
        return BINDING_SUSPENDED;
    if (binding->admission.reservation)
        return BINDING_ADMITTING;
    if (is_unmatched(engine, binding))
        return BINDING_UNMATCHED;
    /* Pods that a member started before it had gates run on when it gets them. */
    if (binding_is_gated(binding) &&
        !(binding->counts.bound > 0 && workload_is_running(engine, binding)))
        return BINDING_GATED;
    if (misses_a_pass(engine, binding))
        return BINDING_PENDING;
    if (is_paused(engine, binding))
        return BINDING_PAUSED;
    if (binding_work_without_copy(engine, binding))
        return BINDING_SCHEDULED;
    return workload_is_running(engine, binding) ? BINDING_RUNNING : BINDING_SCHEDULED;
}
