#include "admission/evictions.h"

#include "admission/admission_checks.h"
#include "admission/lifecycle.h"
#include "admission/part_release.h"
#include "member/pods.h"
#include "member/reserved_room.h"
#include "state/bindings.h"
#include "state/costs.h"
#include "state/status.h"
#include "workloads/progress.h"

static void await(Reservation *reservation, Pod *pod)
{
    if (pod->reservation == reservation ||
        (pod->reservation && g_ptr_array_find(reservation->awaited, pod, NULL)))
        return;
    if (!pod->reservation) {
        if (pod->awaited)
            g_ptr_array_remove(reservation->awaited, pod);
        pod_set_reservation(pod, reservation);
    }
    pod_mark_awaited(pod, reservation);
    g_ptr_array_add(reservation->awaited, pod);
}

/* A victim that loses only some of its groups is claimed through their quota alone. */
static bool takes_whole(const Reservation *reservation, const Binding *victim)
{
    return victim->admission.claimed_by == reservation->binding;
}

static void await_claimed_parts(Reservation *reservation, const Binding *victim)
{
    g_autoptr(GPtrArray) parts = parts_claimed(victim, reservation->binding);
    g_autoptr(GPtrArray) pods = g_ptr_array_new();
    FOR_EACH_IN (const QuotaJob, part, parts)
        part_gather_pods(part, POD_RUNNING, pods);
    FOR_EACH_IN (Pod, pod, pods)
        await(reservation, pod);
}

static void await_pods_of(Reservation *reservation, const Binding *victim, PodState state)
{
    FOR_EACH_WORK (work, victim)
        FOR_EACH_POD (pod, work)
            if (pod->state == state)
                await(reservation, pod);
}

void evictions_plan(Engine *engine, Reservation *reservation, const Plan *plan)
{
    Binding *binding = reservation->binding;
    FOR_EACH_IN (Binding, victim, plan->victims) {
        victim->admission.claimed_by = binding;
        g_ptr_array_add(reservation->victims, victim);
        await_pods_of(reservation, victim, POD_RUNNING);
    }
    FOR_EACH_IN (Pod, pod, plan->vacating)
        await(reservation, pod);
    if (binding->counts.terminating > 0 && workload_awaits_exits(binding))
        await_pods_of(reservation, binding, POD_TERMINATING);
    FOR_EACH_IN (QuotaJob, job, plan->quota_claims)
        quota_claim(engine->admission.quota, job, binding->admission.quota_asked);
    FOR_EACH_IN (Binding, victim, plan->shrunk) {
        g_ptr_array_add(reservation->victims, victim);
        await_claimed_parts(reservation, victim);
    }
}

void evictions_call_off(Engine *engine, Reservation *reservation)
{
    FOR_EACH_IN (Pod, pod, reservation->awaited)
        if (pod->reservation == reservation)
            pod_set_reservation(pod, NULL);
    g_ptr_array_set_size(reservation->awaited, 0);
    FOR_EACH_IN (Binding, victim, reservation->victims)
        if (takes_whole(reservation, victim))
            victim->admission.claimed_by = NULL;
    g_ptr_array_set_size(reservation->victims, 0);
    if (reservation->binding->admission.quota_asked)
        quota_unclaim(engine->admission.quota, reservation->binding->admission.quota_asked);
}

static bool leaves_some_groups(const Reservation *reservation, const Binding *victim)
{
    if (takes_whole(reservation, victim))
        return false;
    g_autoptr(GPtrArray) claimed = parts_claimed(victim, reservation->binding);
    return (int32_t)claimed->len < victim->admission.parts->admitted;
}

static void evict(Engine *engine, Reservation *reservation, Binding *victim)
{
    reservation->evicted++;
    if (leaves_some_groups(reservation, victim)) {
        parts_preempt(engine, victim, reservation->binding);
        return;
    }
    const Parts *parts = victim->admission.parts;
    victim->admission.evictions += parts ? MAX(parts->admitted - 1, 0) : 0;
    binding_preempt(engine, victim, reservation->binding);
    admission_checks_reset(engine, victim);
}

void evictions_carry_out(Engine *engine, Reservation *reservation)
{
    /* Each takes itself off the list as it stops. */
    while (reservation->evicting && reservation->victims->len > 0)
        evict(engine, reservation, g_ptr_array_index(reservation->victims, 0));
}

static void strike_victim(Reservation *reservation, Binding *victim)
{
    if (takes_whole(reservation, victim))
        victim->admission.claimed_by = NULL;
    g_ptr_array_remove(reservation->victims, victim);
    binding_owe_event(reservation->binding);
}

void reservation_lose_victim(Engine *engine, Binding *victim)
{
    Binding *claimer = victim->admission.claimed_by;
    if (!claimer)
        return;
    costs_add_idle(engine, claimer->admission.reservation);
    strike_victim(claimer->admission.reservation, victim);
    await_pods_of(claimer->admission.reservation, victim, POD_TERMINATING);
    binding_enqueue(engine, claimer, 0);
}

void reservation_lose_part(Engine *engine, Reservation *reservation, Binding *victim)
{
    if (!takes_whole(reservation, victim) && !parts_are_claimed(victim, reservation->binding))
        strike_victim(reservation, victim);
    binding_enqueue(engine, reservation->binding, 0);
}

bool reservation_has_room_on(const Reservation *reservation, const Node *node)
{
    FOR_EACH_IN (const Pod, pod, reservation->room)
        if (pod->node == node)
            return true;
    return false;
}

/* Its other pods do not matter to the plan, unless they hold quota that it counts on. */
static bool has_left_the_plan(const Reservation *reservation, const Binding *victim)
{
    if (victim->admission.claimed_by != reservation->binding ||
        (victim->admission.quota_held && victim->admission.quota_held->claimed_by) ||
        parts_are_claimed(victim, reservation->binding))
        return false;
    FOR_EACH_IN (const Pod, pod, reservation->awaited)
        if (pod->work->binding == victim)
            return false;
    return true;
}

static void stop_awaiting(Engine *engine, Reservation *reservation, Pod *pod)
{
    guint at;
    if (!g_ptr_array_find(reservation->awaited, pod, &at))
        return;
    costs_add_idle(engine, reservation);
    g_ptr_array_remove_index(reservation->awaited, at);
    if (has_left_the_plan(reservation, pod->work->binding))
        strike_victim(reservation, pod->work->binding);
    binding_enqueue(engine, reservation->binding, 0);
}

void evictions_skip_stranded_pods(Engine *engine, Reservation *reservation)
{
    for (guint i = engine->fleet.has_had_outage ? reservation->awaited->len : 0; i-- > 0;) {
        Pod *pod = g_ptr_array_index(reservation->awaited, i);
        if (!pod_is_stranded(pod) || reservation_has_room_on(reservation, pod->node))
            continue;
        stop_awaiting(engine, reservation, pod);
        if (pod->reservation == reservation)
            pod_set_reservation(pod, NULL);
    }
}

void reservations_pod_exits(Engine *engine, Pod *pod)
{
    /* Its own binding first, so that its quota is back before anyone starts on it. */
    binding_enqueue(engine, pod->work->binding, 0);
    if (pod->awaited_by_others)
        LINKS_FOR_EACH (reservation, engine->admission.reservations, Reservation, link)
            stop_awaiting(engine, reservation, pod);
    else if (pod->reservation)
        stop_awaiting(engine, pod->reservation, pod);
}
