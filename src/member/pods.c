#include "member/pods.h"

#include "admission/lifecycle.h"
#include "admission/reservations.h"
#include "intake/objects.h"
#include "member/budgets.h"
#include "member/kubelet.h"
#include "member/nodes.h"
#include "member/schedule_one.h"
#include "state/costs.h"
#include "state/queueing_hints.h"
#include "workloads/reconcile.h"

#define FIRST_BACK_OFF (10 * SECOND)
#define LONGEST_BACK_OFF (5 * MINUTE)

static inline void count_state(Engine *engine, Pod *pod, int change)
{
    Work *work = pod->work;
    Binding *binding = work->binding;
    engine->tally.pods[pod->state] += change;
    if (G_UNLIKELY(engine->counts_for_budgets))
        budgets_count_pod(member_of(engine, work->cluster), pod, change);
    work->active += pod_is_active(pod) ? change : 0;
    if (pod->state == POD_RUNNING) {
        work->running += change;
        binding->running += change;
    } else if (pod->state == POD_TERMINATING) {
        work->terminating += change;
        binding->terminating += change;
        if (binding->terminating == 0)
            links_remove(&engine->vacating, &binding->as_vacating);
        else if (!binding->as_vacating.previous)
            links_append(&engine->vacating, &binding->as_vacating);
    }
}

void pod_count(Engine *engine, Pod *pod, int change)
{
    count_state(engine, pod, change);
    if (pod->state == POD_PENDING) {
        cluster_count_waiting(pod->work->cluster, pod->shape, change);
        engine->hints.arrivals |= change > 0 && engine->scenario->estimator != ESTIMATOR_EXACT;
    }
}

static void set_state(Engine *engine, Pod *pod, PodState state)
{
    pod_count(engine, pod, -1);
    pod->state = (uint8_t)state;
    pod_count(engine, pod, 1);
}

int pods_by_age(const void *left, const void *right)
{
    uint64_t a = (*(Pod *const *)left)->timer.order, b = (*(Pod *const *)right)->timer.order;
    return (a > b) - (a < b);
}

Pod *pod_new(Engine *engine, Work *work, const Shape *shape)
{
    Pod *pod = slab_take(&engine->pod_slab, sizeof *pod);
    *pod = (Pod){.shape = shape,
                 .work = work,
                 .timer = {.time = NEVER, .order = ++engine->serial},
                 .created = engine->now,
                 .started = NO_TIME,
                 .state = shape->gates.count ? POD_GATED : POD_PENDING};
    links_append(&work->pods, &pod->in_work);
    pod_count(engine, pod, 1);
    return pod;
}

G_GNUC_NO_INLINE static uint64_t emit_change(Engine *engine, const Pod *pod)
{
    return emit(engine, (Event){.type = EVENT_POD_CHANGED, .pod = pod, .created = !pod->announced});
}

void pod_announce(Engine *engine, Pod *pod)
{
    pod->revision = engine->options.on_event ? emit_change(engine, pod) : ++engine->seq;
    pod->announced = true;
    binding_mark_changed(engine, pod->work->binding);
}

static Time run_for(const Pod *pod)
{
    if (pod->object && pod->object->notes->run_for != NEVER)
        return pod->object->notes->run_for;
    return binding_notes(pod->work->binding)->run_for;
}

static Time completion_time(const Pod *pod)
{
    Time duration = run_for(pod);
    return duration == NEVER ? NEVER : pod->started + duration;
}

void pod_arm(Engine *engine, Pod *pod)
{
    Time at = completion_time(pod);
    if (pod->node && pod->node->taints.count > 0) {
        bool was_loaded = pod->object && ((const Workload *)pod->object->spec)->resident_on;
        at = lesser(at, taint_times_deadline(node_taint_times(engine, pod->node),
                                             pod->shape->rules->tolerations, pod->started,
                                             !was_loaded));
    }
    if (at != NEVER || pod->timer.slot) {
        timer_set(engine, TIMERS_OF_PODS, &pod->timer, at);
        binding_mark_changed(engine, pod->work->binding);
    }
    if (pod->node && pod_storage_used(pod) > 0)
        node_watch_storage(engine, pod->node);
}

void pod_start(Engine *engine, Pod *pod, Node *node)
{
    Work *work = pod->work;
    Binding *binding = work->binding;
    if (pod->waiting)
        pod_queue_remove(&engine->pod_queue, pod->work->cluster, pod);
    if (pod->nominated)
        hints_room(engine, work->cluster, pod->node);
    if (pod->started == NO_TIME)
        pod->started = engine->now;
    if (pod->state == POD_PENDING && !pod->reservation) {
        count_state(engine, pod, -1);
        pod->state = POD_RUNNING;
        count_state(engine, pod, 1);
        cluster_bind_waiting(work->cluster, pod, node);
    } else {
        set_state(engine, pod, POD_RUNNING);
        cluster_bind(work->cluster, pod, node);
    }
    if (binding->running == 1)
        by_priority_set(engine->by_priority, binding, true);
    pod_arm(engine, pod);
    pod_announce(engine, pod);
    if (node)
        hints_arrival(engine, work->cluster);
    else
        engine->hints.arrivals = true;
    /* Its owner has something to do only once all have a node, or while it replaces them. */
    if (work->running == work->active || binding->rolling)
        binding_enqueue(engine, binding);
}

void pod_set_reservation(Pod *pod, Reservation *reservation)
{
    cluster_unbind(pod->work->cluster, pod);
    pod->reservation = reservation;
    cluster_bind(pod->work->cluster, pod, pod->node);
}

void pod_nominate(Engine *engine, Pod *pod, Node *node)
{
    if (pod->nominated && pod->node != node)
        hints_room(engine, pod->work->cluster, pod->node);
    pod_queue_remove(&engine->pod_queue, pod->work->cluster, pod);
    cluster_nominate(pod->work->cluster, pod, node);
    pod_announce(engine, pod);
    pod_enqueue(engine, pod);
}

static void leave_queue(Engine *engine, Pod *pod)
{
    /* Karmada's summaries have counted it. */
    if (pod->state == POD_PENDING && (engine->scenario->estimator != ESTIMATOR_EXACT ||
                                      cluster_is_summary_only(pod->work->cluster)))
        hints_room(engine, pod->work->cluster, NULL);
    pod_queue_remove(&engine->pod_queue, pod->work->cluster, pod);
    if (!pod->nominated)
        return;
    hints_room(engine, pod->work->cluster, pod->node);
    cluster_nominate(pod->work->cluster, pod, NULL);
}

void pod_reshape(Engine *engine, Pod *pod, const Shape *shape)
{
    Cluster *cluster = pod->work->cluster;
    bool bound = pod->bound;
    leave_queue(engine, pod);
    if (bound)
        cluster_unbind(cluster, pod);
    pod_count(engine, pod, -1);
    pod->shape = shape;
    if (pod->state == POD_GATED && shape->gates.count == 0)
        pod->state = POD_PENDING;
    pod_count(engine, pod, 1);
    if (bound) {
        cluster_bind(cluster, pod, pod->node);
        hints_room(engine, cluster, NULL);
    }
    if (pod->state == POD_RUNNING)
        pod_arm(engine, pod);
    pod->work->binding->has_idle_pods |= pod->state == POD_PENDING;
    pod_announce(engine, pod);
    binding_enqueue(engine, pod->work->binding);
}

void pod_discard(Engine *engine, Pod *pod)
{
    Binding *binding = pod->work->binding;
    leave_queue(engine, pod);
    if (pod->announced)
        emit(engine, (Event){.type = EVENT_POD_DELETED, .pod = pod});
    if (pod->object && pod->object != binding->workload)
        objects_forget(engine, pod->object);
    pod_count(engine, pod, -1);
    links_remove(&pod->work->pods, &pod->in_work);
    slab_give(&engine->pod_slab, pod);
    binding_enqueue(engine, binding);
}

static void end(Engine *engine, Pod *pod, PodState outcome)
{
    Binding *binding = pod->work->binding;
    leave_queue(engine, pod);
    timer_set(engine, TIMERS_OF_PODS, &pod->timer, NEVER);
    if (pod->bound) {
        if (pod->awaited)
            reservations_pod_exits(engine, pod);
        cluster_unbind(pod->work->cluster, pod);
        hints_room(engine, pod->work->cluster, pod->node);
    }
    pod->reservation = NULL;
    pod->awaited = false;
    /* A victim has waited in a group of its own, and can now join its likes. */
    if (pod->state == POD_TERMINATING && binding->terminating == 1 && binding->group)
        binding_requeue(engine, binding);
    set_state(engine, pod, outcome);
    pod_announce(engine, pod);
    binding_enqueue(engine, binding);
    if (!binding_is_kind(binding, KIND_POD) || binding->deleted)
        pod_discard(engine, pod);
}

void pod_succeed(Engine *engine, Pod *pod)
{
    Binding *binding = pod->work->binding;
    pod->work->succeeded++;
    binding->succeeded++;
    engine->instant_pods += pod->started == engine->now;
    binding->refusals = 0;
    if (pod->started != NO_TIME && binding->first_started_at == NO_TIME)
        binding->ran_since = MAX(binding->ran_since, pod->started);
    end(engine, pod, POD_SUCCEEDED);
    /* If it waits to grow or to move, it now asks for less. */
    if (binding->due && binding->placed && !binding->reservation) {
        workload_ask_for_rest(binding);
        binding_requeue(engine, binding);
    }
}

static void explain_end(Pod *pod, const char *why)
{
    Binding *binding = pod->work->binding;
    if (binding_is_kind(binding, KIND_POD) && !binding->ended && pod_is_active(pod))
        binding->note = why;
}

void pod_fail(Engine *engine, Pod *pod, const char *why)
{
    explain_end(pod, why);
    pod->work->winds_down = false;
    end(engine, pod, POD_FAILED);
}

static void back_off(Engine *engine, const Pod *pod, const char *why)
{
    Binding *binding = pod->work->binding;
    binding->last_refusal = why;
    if (binding->replace_at > engine->now) {
        if (binding->backs_off_in != pod->work->cluster)
            binding->backs_off_in = NULL;
        return;
    }
    binding->backs_off_in = pod->work->cluster;
    /* As with the kubelet's back-off, a pod that lasted has made up for those before it. */
    if (pod->started != NO_TIME && engine->now - pod->started > 2 * LONGEST_BACK_OFF)
        binding->refusals = 0;
    binding->replace_at = engine->now + MIN(FIRST_BACK_OFF << binding->refusals, LONGEST_BACK_OFF);
    binding->refusals = MIN(binding->refusals + 1, MOST_REFUSALS);
}

void pod_note_failure(Engine *engine, const Pod *pod, const char *why)
{
    pod->work->binding->failures++;
    back_off(engine, pod, why);
}

void pod_fail_on_node(Engine *engine, Pod *pod, const char *why)
{
    pod_note_failure(engine, pod, why);
    pod_fail(engine, pod, why);
}

void pod_terminate(Engine *engine, Pod *pod)
{
    Work *work = pod->work;
    work->winds_down = false;
    if (pod->state <= POD_PENDING) {
        pod_discard(engine, pod);
    } else if (pod->state == POD_RUNNING) {
        cluster_unbind(work->cluster, pod);
        set_state(engine, pod, POD_TERMINATING);
        cluster_bind(work->cluster, pod, pod->node);
        timer_set(engine, TIMERS_OF_PODS, &pod->timer, engine->now + pod->shape->grace);
        hints_room(engine, work->cluster, pod->node);
        pod_announce(engine, pod);
        binding_enqueue(engine, work->binding);
    }
}

void pod_evict(Engine *engine, Pod *pod, const char *why)
{
    explain_end(pod, why);
    pod_terminate(engine, pod);
}

void pod_note_preemption(Engine *engine, const Pod *pod, const char *why)
{
    costs_add_lost(engine, pod);
    /* Its replacement skips the scheduler, and would be back in the room before the preemptor. */
    if (pod->shape->rules->node_name && pod->shape->grace == 0)
        back_off(engine, pod, why);
}

void pod_on_timer(Engine *engine, Pod *pod)
{
    if (pod->state == POD_TERMINATING) {
        end(engine, pod, POD_FAILED);
    } else if (completion_time(pod) <= engine->now) {
        pod_succeed(engine, pod);
    } else {
        const char *why = "evicted by a NoExecute taint of its node";
        /* Its replacement might come straight back, and go again, for ever. */
        if (pod->started == engine->now)
            back_off(engine, pod, why);
        pod_evict(engine, pod, why);
    }
}
