#include "engine/reconcile.h"

#include "admission/admission_checks.h"
#include "admission/grant.h"
#include "admission/lifecycle.h"
#include "admission/request.h"
#include "admission/reservations.h"
#include "controllers/manager.h"
#include "explain/binding_state.h"
#include "explain/explain.h"
#include "explain/messages.h"
#include "intake/spec.h"
#include "propagation/application_failover.h"
#include "propagation/dispatch.h"
#include "propagation/failover.h"
#include "propagation/schedule.h"
#include "state/bindings.h"
#include "state/room_index.h"
#include "state/status.h"
#include "state/unsaved.h"
#include "workloads/back_off.h"
#include "workloads/progress.h"
#include "workloads/scaling.h"

static void act_on_reasons(Engine *engine, Binding *binding)
{
    unsigned reasons = binding->reasons;
    binding->reasons = 0;
    if (reasons & REASON_GATES_DROPPED)
        binding_set_gates(engine, binding, (Syms){0});
    if ((reasons & REASON_NEEDS_ADMISSION) && !binding_is_due(binding))
        binding_make_due(engine, binding);
    /* If it waits to grow or to move, it now asks for less. */
    if ((reasons & REASON_PROGRESS) && binding_is_due(binding) && binding_is_placed(binding) &&
        !binding->admission.reservation) {
        schedule_ask_for_rest(binding);
        request_forget_minimum(binding);
        request_dequeue(engine, binding);
    }
    if ((reasons & REASON_MEMBER_BARRED) && binding->admission.reservation)
        reservation_review(engine, binding->admission.reservation);
    if (reasons & (REASON_REQUEUE | REASON_ASK_AGAIN | REASON_MEMBER_BARRED))
        request_dequeue(engine, binding);
    /* The jobs of its equivalence class were parked with it, and have had no offer. */
    if (reasons & REASON_ASK_AGAIN)
        quota_wake(engine->admission.quota);
}

/* Clusters that were chosen under a hold were promised nothing, so the choice is made again. The
 * pods are kept meanwhile, as it usually comes out the same. */
static void lift_hold(Engine *engine, Binding *binding)
{
    if (binding->schedule.phase != SCHEDULE_TENTATIVE || binding_is_held(binding))
        return;
    bool has_nodes = binding->counts.bound > 0;
    bool stands =
        admission_applies(binding)
            ? has_nodes && binding->admission.grant == GRANT_ADMITTED
            : has_nodes || binding->spec.unclaimed || !binding_is_promised_room(engine, binding);
    if (stands) {
        schedule_confirm(engine, binding);
        return;
    }
    schedule_reconsider(engine, binding);
    binding_make_due(engine, binding);
    g_ptr_array_add(engine->reconsidered, binding);
}

/* The pods that it is about to get would make the same pass fail in other words. */
static void keep_message(Engine *engine, Binding *binding)
{
    if (!binding_is_placed(binding) || binding->status.note ||
        binding_present_state(engine, binding) != BINDING_PENDING)
        return;
    g_autoptr(Arena) arena = arena_new();
    binding_set_note(binding,
                     pool_sym(engine->pool, engine_binding_message(engine, binding, arena)));
}

bool reconcile_reconsidered(Engine *engine)
{
    bool any = false;
    FOR_EACH_IN (Binding, binding, engine->reconsidered) {
        if (binding_is_loaded(binding)) {
            keep_message(engine, binding);
            binding_activate(engine, binding);
            any = true;
        } else if (binding->schedule.phase == SCHEDULE_RECONSIDERED) {
            schedule_abandon(engine, binding);
            binding_requeue(engine, binding);
            any = true;
        }
    }
    g_ptr_array_set_size(engine->reconsidered, 0);
    return any;
}

static Time next_time(const Engine *engine, const Binding *binding)
{
    if (binding_has_ended(binding))
        return NEVER;
    Time at = workload_deadline(binding);
    if (binding_is_loaded(binding))
        return at;
    if (binding->admission.request == REQUEST_BACKOFF)
        at = MIN(at, binding->admission.retry_at);
    at = lesser(at, back_off_next_time(engine, binding));
    if (application_failover_of(binding))
        at = lesser(at, application_failover_next_time(engine, binding));
    return lesser(at, lesser(admission_checks_next_time(engine, binding),
                             failover_next_time(engine, binding)));
}

void binding_queue_and_arm(Engine *engine, Binding *binding)
{
    request_enqueue(engine, binding);
    by_priority_follow(engine->by_priority, binding);
    timer_set(engine, TIMERS_OF_BINDINGS, &binding->timer, next_time(engine, binding));
}

static void propagate(Engine *engine, Binding *binding)
{
    lift_hold(engine, binding);
    if (failover_evict_tainted(engine, binding))
        binding_make_due(engine, binding);
    bool follows_health = application_failover_of(binding);
    if (follows_health && application_failover_evict(engine, binding))
        binding_make_due(engine, binding);
    if (failover_end_tasks(engine, binding)) {
        /* No taint keeps it from that member, so it is duplicated there again. */
        if (follows_health && binding_is_duplicated(binding))
            binding_make_due(engine, binding);
        binding_requeue(engine, binding);
    }
    if (binding->work_count > 0 && binding->schedule.phase != SCHEDULE_RECONSIDERED)
        dispatch(engine, binding);
}

void binding_reconcile(Engine *engine, Binding *binding)
{
    if (binding->reasons)
        act_on_reasons(engine, binding);
    links_remove(&engine->enqueued, &binding->as_enqueued);

    WorkloadOutcome outcome =
        binding_has_ended(binding) ? (WorkloadOutcome){0} : workload_outcome(engine, binding);
    if (outcome.has_ended)
        binding_end(engine, binding, outcome.state, outcome.why);
    if (binding->admission.reservation)
        admission_checks_take_due(engine, binding);
    if (binding->admission.reservation)
        reservation_advance(engine, binding->admission.reservation);

    if (binding->life.phase == LIFE_ACTIVE)
        propagate(engine, binding);
    else if (binding->life.phase == LIFE_ENDED)
        controllers_binding_ended(engine, binding);
    else if (binding->life.phase == LIFE_DELETED && binding->counts.terminating == 0)
        workload_free_names(engine, binding);

    if (binding->admission.grant != GRANT_NONE)
        grant_return_unused(engine, binding);
    if (binding->admission.quota_asked)
        request_review(engine, binding);
    binding_queue_and_arm(engine, binding);
}

static void announce(Engine *engine, Binding *binding, Arena *arena)
{
    Time ranked_since = victim_start_of(binding);
    bool is_owed = binding_set_state(engine, binding, binding_present_state(engine, binding));
    if (victim_start_of(binding) != ranked_since)
        room_index_note_rank(engine, binding);
    if (!is_owed)
        return;
    binding_announce(engine, binding,
                     arena ? binding_message(engine, binding, WITHOUT_NODES, arena) : NULL);
    if (arena)
        arena_reset(arena);
}

void announce_changed(Engine *engine)
{
    g_autoptr(Arena) arena = engine->options.on_event ? arena_new() : NULL;
    FOR_EACH_IN (Binding, binding, engine->changed) {
        binding->changed = false;
        controllers_binding_settled(engine, binding);
        if (binding_is_deleted(binding) && binding->counts.terminating == 0) {
            binding_remove(engine, binding);
            continue;
        }
        if (application_failover_of(binding) && binding->life.phase == LIFE_ACTIVE) {
            application_failover_observe(engine, binding);
            timer_set(engine, TIMERS_OF_BINDINGS, &binding->timer, next_time(engine, binding));
        }
        if (!binding_is_deleted(binding))
            announce(engine, binding, arena);
        unsaved_binding(engine, binding);
    }
    g_ptr_array_set_size(engine->changed, 0);
}
