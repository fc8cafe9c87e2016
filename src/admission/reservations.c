#include "admission/reservations.h"

#include "admission/admission_checks.h"
#include "admission/evictions.h"
#include "admission/grant.h"
#include "admission/lifecycle.h"
#include "admission/parts.h"
#include "admission/request.h"
#include "member/pods.h"
#include "member/reserved_room.h"
#include "state/bindings.h"
#include "state/checks.h"
#include "state/costs.h"
#include "state/queueing_hints.h"
#include "state/status.h"
#include "state/tracing.h"

Reservation *reservation_new(Engine *engine, Binding *binding)
{
    Reservation *reservation = g_new(Reservation, 1);
    *reservation = (Reservation){.binding = binding,
                                 .assignments = g_array_new(FALSE, FALSE, sizeof(Assignment)),
                                 .room = g_ptr_array_new_with_free_func(g_free),
                                 .victims = g_ptr_array_new(),
                                 .awaited = g_ptr_array_new(),
                                 .since = engine->now,
                                 .charged_until = engine->now};
    /* Kept in the order of the input, which a restart can find again. */
    GTreeNode *before = g_tree_node_previous(
        g_tree_insert_node(engine->admission.reservation_order, &binding->spec.turn, reservation));
    Reservation *ahead = before ? g_tree_node_value(before) : NULL;
    links_insert_after(&engine->admission.reservations, ahead ? &ahead->link : NULL,
                       &reservation->link);
    hints_list_victim(engine, binding);
    request_set_phase(binding, REQUEST_RESERVED);
    return binding->admission.reservation = reservation;
}

static void drop_room(Reservation *reservation)
{
    FOR_EACH_IN (Pod, pod, reservation->room)
        cluster_unbind(pod->work->cluster, pod);
    g_ptr_array_set_size(reservation->room, 0);
}

/* Gives up the room and the victims, and keeps the quota and the checks. */
static void drop_plan(Engine *engine, Reservation *reservation)
{
    costs_add_idle(engine, reservation);
    drop_room(reservation);
    evictions_call_off(engine, reservation);
}

static void close_reservation(Engine *engine, Reservation *reservation)
{
    Binding *binding = reservation->binding;
    g_tree_remove(engine->admission.reservation_order, &binding->spec.turn);
    links_remove(&engine->admission.reservations, &reservation->link);
    reservation_free(g_steal_pointer(&binding->admission.reservation));
    request_set_phase(binding, REQUEST_NONE);
    binding_owe_event(binding);
    binding_enqueue(engine, binding, 0);
}

void reservation_cancel(Engine *engine, Reservation *reservation)
{
    Binding *binding = reservation->binding;
    drop_plan(engine, reservation);
    engine->tally.needless += reservation->evicted;
    bool ran_checks = reservation->admits;
    close_reservation(engine, reservation);
    request_withdraw(engine, binding);
    if (ran_checks)
        admission_checks_abandon(engine, binding);
    hints_room_everywhere(engine);
}

static void take_plan(Engine *engine, Reservation *reservation, Plan *plan)
{
    Binding *binding = reservation->binding;
    FOR_EACH_IN (Binding, displaced, plan->displaced)
        reservation_cancel(engine, displaced->admission.reservation);
    evictions_plan(engine, reservation, plan);

    g_ptr_array_unref(reservation->room);
    reservation->room = g_steal_pointer(&plan->room);
    FOR_EACH_IN (Pod, pod, reservation->room) {
        room_bind(pod, reservation);
        hints_arrival(engine, pod->work->cluster);
    }
    g_array_unref(reservation->assignments);
    reservation->assignments = g_steal_pointer(&plan->assignments);
    reservation->affinity_name = plan->affinity_name;
    reservation->broken = false;
    binding_owe_event(binding);
    binding_enqueue(engine, binding, 0);
}

static void reserve_quota(Engine *engine, Binding *binding, const QuotaOffer *offer)
{
    QuotaJob *job = binding->admission.quota_asked;
    binding->admission.flavors = flavors_with_offer(engine->pool, binding, offer);
    if (offer->count > 0) {
        Amounts request =
            amounts_times(engine->pool, binding_request(engine, binding, 0, NULL), offer->count);
        quota_job_resize(engine->pool, job, &request);
    }
    quota_reserve(engine->admission.quota, job, offer->cluster_queue, offer->flavors,
                  ++engine->admission.reservations_made);
    job->min_count = 0;
    binding->admission.reservation->may_widen = binding->admission.parts;
}

void reservation_make(Engine *engine, Binding *binding, Plan *plan, const QuotaOffer *offer)
{
    Reservation *reservation = reservation_new(engine, binding);
    request_dequeue(engine, binding);
    if (offer)
        reserve_quota(engine, binding, offer);
    take_plan(engine, reservation, plan);
    binding->admission.attempt++;
    binding_set_note(binding, NULL);
    reservation->admits =
        offer || binding->admission.check_count > 0 || admission_is_needed(engine, binding);
    if (reservation->admits)
        admission_checks_begin(engine, binding);
    reservation->evicting = !reservation->admits || checks_allow_eviction(binding);
    if (trace_wants_binding(engine, binding))
        engine->handlers->binding_reserved(engine, binding);
    evictions_carry_out(engine, reservation);
}

static bool plan_again(Engine *engine, Reservation *reservation)
{
    Binding *binding = reservation->binding;
    drop_plan(engine, reservation);
    hints_room_everywhere(engine);

    QuotaOffer offer;
    QuotaJob *job = binding->admission.quota_asked;
    PlanTerms terms = {
        .job = job,
        .offer = job ? &offer : NULL,
        .reserved = assignments_in(reservation->assignments),
        .is_redone = true,
        .needs_nodes = reservation->admits &&
                       plan_checks_need_nodes(engine, binding, binding->admission.check_count > 0)};
    g_auto(Pass) pass;
    pass_begin(&pass, engine, binding, binding->admission.flavors);
    g_auto(Plan) plan = {0};
    if ((job && !quota_replan(engine->admission.quota, job, &offer)) ||
        plan_make(&plan, binding, &pass, &terms) != PASS_PLACED ||
        (job && !request_covers(engine, binding, assignments_in(plan.assignments))))
        return false;
    take_plan(engine, reservation, &plan);
    return true;
}

/* Further groups join one that waits, and evict only if it does, as else they would rather have
 * another flavor. False if it is left without a plan. */
static bool widen(Engine *engine, Reservation *reservation)
{
    Binding *binding = reservation->binding;
    bool waits = reservation->awaited->len > 0 || checks_first_unready(binding);
    if (!waits || parts_to_ask_for(binding) <= 1)
        return true;
    bool may_evict = reservation->awaited->len > 0;
    drop_plan(engine, reservation);
    for (int32_t groups = parts_most_with_quota(engine, binding, may_evict); groups > 0;
         groups /= 2) {
        parts_reserve(engine, binding, groups);
        if (plan_again(engine, reservation))
            return true;
    }
    return false;
}

static void start(Engine *engine, Reservation *reservation)
{
    Binding *binding = reservation->binding;
    bool has_room = reservation->room->len > 0;
    for (guint i = reservation->room->len; i-- > 0;) {
        const Pod *pod = g_ptr_array_index(reservation->room, i);
        if (pod->node)
            g_array_append_vals(member_of(engine, pod->work->cluster)->planned,
                                &(PlannedNode){pod->node, pod->set}, 1);
    }
    drop_plan(engine, reservation);
    g_autoptr(GArray) assignments = g_array_ref(reservation->assignments);
    Sym affinity_name = reservation->affinity_name;
    if (reservation->admits)
        grant_admit(engine, binding, assignments_in(assignments));
    close_reservation(engine, reservation);
    binding_place(engine, binding, assignments_in(assignments), affinity_name, has_room);
    FOR_EACH (assignment, assignments_in(assignments)) {
        Member *member = member_of(engine, assignment->cluster);
        /* Unlike the reserved room, its pods can be preempted. */
        if (has_room)
            hints_room(engine, member->cluster, NULL);
        g_array_set_size(member->planned, 0);
    }
}

void reservation_advance(Engine *engine, Reservation *reservation)
{
    Binding *binding = reservation->binding;
    if (binding_is_held(binding) && binding->spec.gates.count == 0) {
        reservation_cancel(engine, reservation);
        return;
    }
    if (reservation->may_widen) {
        reservation->may_widen = false;
        if (!widen(engine, reservation)) {
            reservation_cancel(engine, reservation);
            return;
        }
    }
    bool is_let_go = !reservation->evicting && checks_allow_eviction(binding);
    reservation->evicting |= is_let_go;
    if ((reservation->broken || (is_let_go && reservation->victims->len > 0)) &&
        !plan_again(engine, reservation)) {
        reservation_cancel(engine, reservation);
        return;
    }
    evictions_skip_stranded_pods(engine, reservation);
    evictions_carry_out(engine, reservation);
    if (reservation->awaited->len == 0 && reservation->victims->len == 0 &&
        !(reservation->admits && checks_first_unready(binding)))
        start(engine, reservation);
}

void reservation_break(Engine *engine, Reservation *reservation)
{
    reservation->broken = true;
    binding_enqueue(engine, reservation->binding, 0);
}

static bool is_outdated(Engine *engine, const Reservation *reservation)
{
    Binding *binding = reservation->binding;
    FOR_EACH_IN (const Pod, room, reservation->room)
        if (room->shape != binding_shape(engine, binding, room->set, room->work->cluster))
            return true;
    g_auto(Pass) pass;
    pass_begin(&pass, engine, binding, binding->admission.flavors);
    return !pass_accepts(&pass, reservation);
}

void reservation_review(Engine *engine, Reservation *reservation)
{
    if (!request_covers_reservation(engine, reservation) ||
        (checks_first_unready(reservation->binding) &&
         admission_checks_lack_an_object(engine, reservation->binding))) {
        reservation_cancel(engine, reservation);
        return;
    }
    if (reservation->admits)
        admission_checks_follow(engine, reservation->binding);
    if (is_outdated(engine, reservation))
        reservation_break(engine, reservation);
}

void reservation_lose_cluster(Engine *engine, Reservation *reservation, const Cluster *cluster)
{
    FOR_EACH (assignment, assignments_in(reservation->assignments))
        if (assignment->cluster == cluster)
            reservation_break(engine, reservation);
}

void reservations_lose_node(Engine *engine, Node *node)
{
    LINKS_FOR_EACH (reservation, engine->admission.reservations, Reservation, link) {
        if (!reservation_has_room_on(reservation, node))
            continue;
        costs_add_idle(engine, reservation);
        drop_room(reservation);
        reservation_break(engine, reservation);
    }
}

static bool no_longer_fits(Engine *engine, const Pod *room)
{
    const Node *node = room->node;
    if (node_is_out_of_service(node) ||
        !node_scheduler_suits(member_of(engine, node->cluster)->scheduler, room->shape, node))
        return true;
    FOR_EACH (amount, room->shape->request)
        if (node_free(node, amount->resource) < 0)
            return true;
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
        if (!pod->reservation && host_ports_conflict(pod->shape->ports, room->shape->ports))
            return true;
    return false;
}

void reservations_review_node(Engine *engine, Node *node)
{
    if (node->outage == OUTAGE_UNREACHABLE)
        LINKS_FOR_EACH (reservation, engine->admission.reservations, Reservation, link)
            if (reservation->awaited->len > 0)
                binding_enqueue(engine, reservation->binding, 0);
    if (node->reserved == 0)
        return;
    LINKS_FOR_EACH (reservation, engine->admission.reservations, Reservation, link)
        FOR_EACH_IN (const Pod, room, reservation->room)
            if (room->node == node && !reservation->broken && no_longer_fits(engine, room))
                reservation_break(engine, reservation);
}
