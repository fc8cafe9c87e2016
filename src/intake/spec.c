#include "intake/spec.h"

#include "admission/grant.h"
#include "admission/lifecycle.h"
#include "admission/request.h"
#include "admission/reservations.h"
#include "member/pods.h"
#include "propagation/schedule.h"
#include "state/bindings.h"
#include "state/queueing_hints.h"
#include "state/room_index.h"
#include "state/status.h"
#include "templates/classes.h"
#include "workloads/progress.h"
#include "workloads/registry.h"

void binding_take_kind(Engine *engine, Binding *binding)
{
    binding->spec.ops = workload_ops_for(binding->spec.workload);
    binding_fit_sets(engine, binding);
    g_hash_table_add(engine->catalog.inhabited, (void *)binding_namespace(binding));
}

void binding_rank(Engine *engine, Binding *binding)
{
    PriorityClass class = class_of_binding(engine, binding);
    if (class.value == binding_priority(binding) &&
        class.never_preempts == binding->spec.never_preempts)
        return;
    if (binding->admission.reservation)
        reservation_cancel(engine, binding->admission.reservation);
    if (binding->admission.claimed_by)
        reservation_break(engine, binding->admission.claimed_by->admission.reservation);
    binding_requeue(engine, binding);
    by_priority_set(engine->by_priority, binding, false);
    binding->spec.turn.priority = class.value;
    binding->spec.never_preempts = class.never_preempts;
    room_index_note_rank(engine, binding);
    by_priority_follow(engine->by_priority, binding);
    grant_follow_priority(engine, binding);
    binding_owe_event(binding);
    if (binding->counts.bound > 0)
        hints_room_everywhere(engine); /* others may now preempt it */
}

/* Several pod sets are one replica, whatever their counts. */
void binding_follow_replicas(Engine *engine, Binding *binding)
{
    workload_resume_everywhere(binding);
    int32_t replicas = workload_replicas(binding);
    if ((replicas == binding->schedule.replicas && !binding->is_indivisible) ||
        binding_has_ended(binding) || binding_is_frozen(binding))
        return;
    schedule_set_replicas(binding, replicas);
    binding_owe_event(binding);
    FOR_EACH_WORK (work, binding)
        work_forget_spare_pods(work);
    binding_make_due(engine, binding);
}

void binding_set_gates(Engine *engine, Binding *binding, Syms gates)
{
    if (binding->spec.gates.count != gates.count)
        binding_owe_event(binding);
    binding->spec.gates = gates;
    FOR_EACH_WORK (work, binding) {
        FOR_EACH_POD (pod, work) {
            if (pod->state != POD_GATED)
                continue;
            Syms left = gates_in_both(engine->pool, pod->shape->gates, gates);
            if (left.count != pod->shape->gates.count)
                pod_reshape(engine, pod, shape_with_gates(engine->pool, pod->shape, left));
        }
    }
    binding_requeue(engine, binding);
}

void binding_set_suspended(Engine *engine, Binding *binding, bool suspended)
{
    if (binding->spec.suspended == suspended)
        return;
    binding->spec.suspended = suspended;
    binding_requeue(engine, binding);
}
