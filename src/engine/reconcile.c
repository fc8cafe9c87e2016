#include "engine/reconcile.h"

#include "admission/admission.h"
#include "admission/admission_checks.h"
#include "admission/lifecycle.h"
#include "admission/reservations.h"
#include "admission/victim_index.h"
#include "explain/messages.h"
#include "intake/adoption.h"
#include "member/pods.h"
#include "propagation/failover.h"
#include "propagation/pass.h"
#include "state/unsaved.h"
#include "workloads/reconcile.h"

static void drop_assignments(Binding *binding)
{
    FOR_EACH_WORK (work, binding) {
        work->assigned = work->delivered = false;
        work->replicas = work->wanted = 0;
    }
    binding->moved = true;
}

/* Clusters that were chosen under a hold were promised nothing, so the choice is made again. The
 * pods are kept meanwhile, as it usually comes out the same. */
static void lift_hold(Engine *engine, Binding *binding)
{
    if (!binding->tentative || !binding->placed || binding_is_held(binding))
        return;
    if (binding->running > 0 ||
        !(admission_applies(binding) || placing_promises_room(engine, binding))) {
        binding->tentative = false;
        binding->active_since = engine->now;
        return;
    }
    if (binding->due)
        drop_assignments(binding);
    binding->placed = false;
    binding_make_due(engine, binding);
    g_ptr_array_add(engine->reconsidered, binding);
}

/* The pods that it is about to get would make the same pass fail in other words. */
static void keep_message(Engine *engine, Binding *binding)
{
    if (!binding->placed || binding->note ||
        binding_present_state(engine, binding) != BINDING_PENDING)
        return;
    g_autoptr(Arena) arena = arena_new();
    binding->note = pool_sym(engine->pool, engine_binding_message(engine, binding, arena));
}

bool reconcile_reconsidered(Engine *engine)
{
    bool any = false;
    FOR_EACH_IN (Binding, binding, engine->reconsidered) {
        if (binding->unreviewed) {
            any = true;
            keep_message(engine, binding);
            adoption_end_review(engine, binding);
            continue;
        }
        if (!binding->tentative || binding->placed)
            continue;
        any = true;
        binding->tentative = false;
        drop_assignments(binding);
        FOR_EACH_WORK (work, binding) {
            FOR_EACH_POD (pod, work)
                pod_terminate(engine, pod);
            if (!work->pods.first)
                work->next_ordinal = 0; /* none of its pods ever ran */
        }
        binding_requeue(engine, binding);
    }
    g_ptr_array_set_size(engine->reconsidered, 0);
    return any;
}

static bool awaits_pass(Engine *engine, const Binding *binding)
{
    return binding->due && !binding->suspended && !binding->reservation &&
           binding->retry_at <= engine->now &&
           !(binding->record && binding_resource(binding)->ignored) &&
           (binding->placement || binding_own_cluster(engine, binding));
}

static Time if_later(const Engine *engine, Time time)
{
    return time > engine->now ? time : NEVER;
}

void binding_queue_and_arm(Engine *engine, Binding *binding)
{
    if (!binding->group && !binding->quota_asked && awaits_pass(engine, binding))
        admission_enqueue(engine, binding);
    by_priority_follow(engine->by_priority, binding);

    Time at = binding->deleted ? NEVER : workload_deadline(binding);
    if (!binding->ended && !binding->unreviewed) {
        at = MIN(at,
                 MIN(if_later(engine, binding->retry_at), if_later(engine, binding->replace_at)));
        at = lesser(at, lesser(admission_checks_next_time(engine, binding),
                               failover_next_time(engine, binding)));
    }
    timer_set(engine, TIMERS_OF_BINDINGS, &binding->timer, at);
}

void binding_reconcile(Engine *engine, Binding *binding)
{
    links_remove(&engine->enqueued, &binding->as_enqueued);
    workload_check_end(engine, binding);
    if (binding->reservation)
        admission_checks_take_due(engine, binding);
    if (binding->reservation)
        reservation_advance(engine, binding->reservation);
    if (!binding->ended && !binding->unreviewed) {
        lift_hold(engine, binding);
        failover_review(engine, binding);
    }
    if (binding->placed && !binding->unreviewed)
        workload_reconcile(engine, binding);
    admission_return_quota(engine, binding);
    if (binding->deleted && binding->terminating == 0)
        workload_free_names(engine, binding);
    binding_queue_and_arm(engine, binding);
}

static bool is_paused(const Binding *binding)
{
    if (!binding_has_pause(binding))
        return false;
    FOR_EACH_WORK (work, binding)
        if (work->assigned && (!work->delivered || work->wanted < work->replicas) &&
            binding_is_paused_in(binding, work->cluster))
            return true;
    return false;
}

BindingState binding_present_state(Engine *engine, const Binding *binding)
{
    if (binding->ended)
        return binding->outcome;
    if (binding->suspended)
        return BINDING_SUSPENDED;
    if (binding->reservation)
        return BINDING_ADMITTING;
    if (!binding->placed && !binding->placement && !binding->home && engine->clusters->len != 1)
        return BINDING_UNMATCHED;
    /* Pods that a member started before it had gates run on when it gets them. */
    if (binding_is_gated(binding) && !(binding->running > 0 && workload_all_run(engine, binding)))
        return BINDING_GATED;
    if (binding->due)
        return BINDING_PENDING;
    if (is_paused(binding))
        return BINDING_PAUSED;
    return workload_all_run(engine, binding) ? BINDING_RUNNING : BINDING_SCHEDULED;
}

static void note_start(Engine *engine, Binding *binding, BindingState state)
{
    Time ran_since = binding->ran_since;
    if (state == BINDING_RUNNING && (binding->state != BINDING_RUNNING || binding->interrupted)) {
        /* What a dump shows running began before time 0. */
        bool was_loaded = !binding->announced && ran_since != NO_TIME;
        Time ranked_since = victim_rank_of(binding).start;
        binding->started_at = was_loaded ? ran_since : engine->now;
        binding->interrupted = false;
        if (binding->started_at != ranked_since)
            victim_index_note_rank(engine, binding);
    } else if (state == BINDING_FINISHED && binding->started_at == NO_TIME) {
        binding->started_at = ran_since;
    }
    if (binding->first_started_at == NO_TIME)
        binding->first_started_at = binding->started_at;
}

static void announce(Engine *engine, Binding *binding, Arena *arena)
{
    BindingState state = binding_present_state(engine, binding);
    note_start(engine, binding, state);
    if (binding->announced && state == binding->state && !binding->moved)
        return;
    engine->tally.bindings[binding->state] -= binding->announced;
    engine->tally.bindings[state]++;
    binding->state = state;
    Event event = {
        .type = EVENT_BINDING_CHANGED, .binding = binding, .created = !binding->announced};
    if (arena)
        event.message = binding_message(engine, binding, WITHOUT_NODES, arena);
    binding->announced = true;
    binding->moved = false;
    binding->revision = emit(engine, event);
    if (arena)
        arena_reset(arena);
}

void announce_changed(Engine *engine)
{
    g_autoptr(Arena) arena = engine->options.on_event ? arena_new() : NULL;
    FOR_EACH_IN (Binding, binding, engine->changed) {
        binding->changed = false;
        if (binding->deleted && binding->terminating == 0) {
            binding_remove(engine, binding);
            continue;
        }
        if (!binding->deleted)
            announce(engine, binding, arena);
        unsaved_binding(engine, binding);
    }
    g_ptr_array_set_size(engine->changed, 0);
}
