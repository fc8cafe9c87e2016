#include "admission/lifecycle.h"

#include "admission/evictions.h"
#include "admission/grant.h"
#include "admission/request.h"
#include "admission/reservations.h"
#include "member/members.h"
#include "member/pods.h"
#include "propagation/amendment.h"
#include "propagation/dispatch.h"
#include "propagation/schedule.h"
#include "state/bindings.h"
#include "state/phase.h"
#include "state/rounds.h"
#include "state/status.h"
#include "state/waits.h"
#include "workloads/back_off.h"
#include "workloads/progress.h"
#include "workloads/update.h"

static void set_phase(Binding *binding, LifePhase next)
{
    static const unsigned moves[] = {
        [LIFE_ACTIVE] = TO(LIFE_LOADED) | TO(LIFE_ENDED),
        [LIFE_LOADED] = TO(LIFE_ACTIVE) | TO(LIFE_ENDED),
        [LIFE_ENDED] = TO(LIFE_DELETED),
        [LIFE_DELETED] = 0,
    };
    PHASE_MOVE(moves, binding->life.phase, next);
}

void binding_mark_loaded(Binding *binding)
{
    set_phase(binding, LIFE_LOADED);
}

static bool summary_includes(const ResourceSummary *summary, const Shape *shape, int32_t replicas)
{
    FOR_EACH (entry, summary->entries) {
        int64_t each =
            entry->resource == SYM_PODS ? 1 : amounts_get(shape->summary_request, entry->resource);
        if (entry->used < amount_times(each, replicas))
            return false;
    }
    return true;
}

void binding_activate(Engine *engine, Binding *binding)
{
    set_phase(binding, LIFE_ACTIVE);
    binding_enqueue(engine, binding, 0);
    if (!binding->spec.resource_binding || binding->spec.gates.count > 0)
        return;
    /* The replicas that it has had are about to become pods, which must not count twice. */
    FOR_EACH (named, binding_resource(binding)->clusters) {
        Member *member = members_find(engine, named->cluster);
        Cluster *cluster = member->cluster;
        if (!cluster_is_summary_only(cluster) || binding_is_paused_in(binding, cluster))
            continue;
        const Shape *shape = binding_shape(engine, binding, 0, cluster);
        if (summary_includes(cluster->spec->summary, shape, (int32_t)named->replicas))
            member_presume(member, shape, named->replicas);
    }
}

static void make_due(Engine *engine, Binding *binding, Due due)
{
    if (binding_has_ended(binding))
        return;
    if (binding->admission.reservation)
        reservation_cancel(engine, binding->admission.reservation);
    request_forget_minimum(binding);
    schedule_ask_for_rest(binding);
    schedule_make_due(binding, due);
    binding_set_note(binding, NULL);
    binding_requeue(engine, binding);
}

void binding_make_due(Engine *engine, Binding *binding)
{
    make_due(engine, binding, DUE_CHANGED);
}

void binding_rebalance(Engine *engine, Binding *binding)
{
    make_due(engine, binding, binding_is_placed(binding) ? DUE_FRESH : DUE_CHANGED);
}

void binding_place(Engine *engine, Binding *binding, Assignments assignments, Sym affinity_name,
                   bool room_is_counted)
{
    request_dequeue(engine, binding);
    request_forget_minimum(binding);
    if (binding_is_loaded(binding))
        binding_activate(engine, binding);
    schedule_assign(engine, binding, assignments, affinity_name, room_is_counted);
}

bool binding_amend_schedule(Engine *engine, Binding *binding)
{
    if (!binding->last_pass.object)
        return false;
    g_auto(Amendment) amendment = {0};
    if (!amendment_find(engine, binding, &amendment))
        return false;
    decision_begins(engine);
    request_dequeue(engine, binding);
    request_forget_minimum(binding);
    schedule_amend(engine, binding, assignments_in(amendment.gained), clusters_in(amendment.lost));
    decision_ends(engine);
    return true;
}

static void release_all(Engine *engine, Binding *binding, bool keeps_clusters)
{
    grant_give_up(engine, binding); /* first, so that its checks do not fall back on the grant */
    if (binding->admission.reservation)
        reservation_cancel(engine, binding->admission.reservation);
    FOR_EACH_WORK (work, binding) {
        FOR_EACH_POD (pod, work)
            pod_terminate(engine, pod);
        work_withdraw(engine, work);
        work_cancel_update(work);
    }
    reservation_lose_victim(engine, binding);
    schedule_release(binding, keeps_clusters);
    binding_note_stop(binding);
    binding_requeue(engine, binding);
}

static void stop(Engine *engine, Binding *binding, const char *why)
{
    const char *fault = rounds_count_stop(engine, binding);
    if (fault || (binding->spec.ops->is_bare_pod && binding->counts.bound > 0)) {
        binding_end(engine, binding, BINDING_FAILED, fault ? fault : why);
        return;
    }
    release_all(engine, binding, false);
    schedule_set_replicas(binding, workload_replicas(binding));
    binding_make_due(engine, binding);
}

void binding_stop(Engine *engine, Binding *binding, const char *why)
{
    back_off_cancel(binding);
    stop(engine, binding, why);
}

void binding_preempt(Engine *engine, Binding *victim, const Binding *by)
{
    emit(engine, (Event){.type = EVENT_PREEMPTED, .binding = victim, .by = by});
    engine->tally.victims++;
    victim->admission.evictions++;
    Sym why = pool_sym_printf(engine->pool, "preempted by %s", by->name);
    /* Only a back-off from this eviction outlasts it. */
    back_off_cancel(victim);
    FOR_EACH_WORK (work, victim)
        FOR_EACH_POD (pod, work)
            if (pod->state == POD_RUNNING)
                pod_note_preemption(engine, pod, why);
    stop(engine, victim, why);
}

void binding_end(Engine *engine, Binding *binding, BindingState outcome, const char *why)
{
    if (binding_has_ended(binding))
        return;
    set_phase(binding, LIFE_ENDED);
    back_off_cancel(binding);
    release_all(engine, binding, outcome != BINDING_REJECTED);
    request_set_phase(binding, REQUEST_NONE);
    binding->life.outcome = outcome;
    binding->life.finished_at = engine->now;
    binding_set_note(binding, why);
}

void binding_delete(Engine *engine, Binding *binding)
{
    binding_announce_deletion(engine, binding);
    binding_release_name(engine, binding);
    past_waits_add(engine, binding);
    if (engine->options.on_deleted)
        engine->options.on_deleted(binding, engine->options.context);
    binding_end(engine, binding, BINDING_FAILED, NULL);
    set_phase(binding, LIFE_DELETED);
    FOR_EACH_WORK (work, binding)
        FOR_EACH_POD (pod, work)
            if (!pod->bound)
                pod_discard(engine, pod);
    binding_enqueue(engine, binding, 0);
}
