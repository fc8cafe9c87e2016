#include "member/pods.h"

#include "member/budgets.h"
#include "member/checkpoints.h"
#include "member/drain.h"
#include "member/gang_clock.h"
#include "member/gang_placement.h"
#include "member/kubelet.h"
#include "member/lost_work.h"
#include "member/nodes.h"
#include "member/pod_index.h"
#include "member/pod_timers.h"
#include "member/schedule_one.h"
#include "member/taint_eviction.h"
#include "state/bindings.h"
#include "state/queueing_hints.h"
#include "state/status.h"
#include "state/workload_ops.h"
#include "util/numbers.h"

static inline void count_bound(Binding *binding, PodCounts *counts, const Pod *pod, int change)
{
    counts->bound += change;
    counts->ready += pod->ready * change;
    counts->available += pod->available * change;
    counts->lost += pod->lost * change;
    binding->counts.bound += change;
}

static inline bool is_indexed(const Engine *engine, const Work *work)
{
    return work->indexes || work->rest.phase != REST_NONE || engine->fleet.indexes_pods ||
           engine->fleet.counts_for_budgets;
}

G_GNUC_NO_INLINE static void count_in_indexes(Engine *engine, Pod *pod, int change)
{
    if (engine->fleet.counts_for_budgets)
        budgets_count_pod(member_of(engine, pod->work->cluster), pod, change);
    if (engine->fleet.drain_queue)
        drains_count_pod(engine, pod, change);
    if (engine->fleet.roomless_pods)
        nodes_count_roomless_pod(engine, pod, change);
    pod_indexes_count(pod, change);
}

G_ALWAYS_INLINE static inline void pod_count(Engine *engine, Pod *pod, int change)
{
    Work *work = pod->work;
    Binding *binding = work->binding;
    PodCounts *counts = &work->sets[pod->set].counts;
    engine->tally.pods[pod_shown_state(pod)] += change;
    if (G_UNLIKELY(is_indexed(engine, work)))
        count_in_indexes(engine, pod, change);
    counts->active += pod_is_active(pod) ? change : 0;
    binding->counts.active += pod_is_active(pod) ? change : 0;
    if (G_UNLIKELY(pod->outdated) && pod_is_active(pod))
        work->sets[pod->set].active_outdated += change;
    if (pod->state == POD_PENDING) {
        cluster_count_waiting(work->cluster, pod->shape, change);
        engine->hints.arrivals |= change > 0 && engine->scenario->estimator != ESTIMATOR_EXACT;
    } else if (pod->state == POD_RUNNING) {
        count_bound(binding, counts, pod, change);
        if (G_UNLIKELY(pod->lost) && pod->ready)
            work->ready_but_lost += change;
    } else if (pod->state == POD_TERMINATING) {
        counts->terminating += change;
        binding->counts.terminating += change;
        if (binding->counts.terminating == 0)
            links_remove(&engine->fleet.vacating, &binding->as_vacating);
        else if (!binding->as_vacating.previous)
            links_append(&engine->fleet.vacating, &binding->as_vacating);
    }
}

/* For a pod that does not run, or no longer. */
static void set_state(Engine *engine, Pod *pod, PodState state)
{
    bool leaves_gang = gang_works(pod->work) && pod_shows_ready(pod);
    pod_count(engine, pod, -1);
    pod->state = (uint8_t)state;
    pod->ready = pod->available = false;
    pod->lost &= state == POD_TERMINATING;
    pod_count(engine, pod, 1);
    if (leaves_gang)
        gang_clock_lose_pod(engine, pod);
}

int pods_by_age(const void *left, const void *right)
{
    uint64_t a = (*(Pod *const *)left)->timer.order, b = (*(Pod *const *)right)->timer.order;
    return (a > b) - (a < b);
}

G_ALWAYS_INLINE static inline void join_work(Engine *engine, Pod *pod)
{
    WorkSet *set = &pod->work->sets[pod->set];
    const Amount *request = pod->shape->request.at;
    if (G_UNLIKELY(set->common_request != request) && pod_is_active(pod))
        set->common_request = set->counts.active == 0 ? request : NULL;
    set->counts.outdated += pod->outdated;
    links_append(&pod->work->pods, &pod->in_work);
    pod_count(engine, pod, 1);
}

static inline void leave_work(Engine *engine, Pod *pod)
{
    pod_count(engine, pod, -1);
    pod->work->sets[pod->set].counts.outdated -= pod->outdated;
    pod->outdated = false;
    links_remove(&pod->work->pods, &pod->in_work);
}

void pod_join_work(Engine *engine, Pod *pod)
{
    join_work(engine, pod);
}

Pod *pod_new(Engine *engine, const PodOrigin *origin)
{
    Pod *pod = slab_take(&engine->fleet.pod_slab, sizeof *pod);
    *pod = (Pod){.shape = origin->shape,
                 .node = origin->node,
                 .work = origin->work,
                 .object = origin->object,
                 .timer = {.time = NEVER, .order = ++engine->serial},
                 .created = origin->created,
                 .started = origin->started,
                 .ordinal = origin->ordinal,
                 .set = origin->set,
                 .state = origin->shape->gates.count ? POD_GATED : POD_PENDING,
                 .tied = origin->tied,
                 .outdated = origin->outdated};
    join_work(engine, pod);
    return pod;
}

void pod_set_object(Pod *pod, const Object *object)
{
    pod_indexes_count(pod, -1);
    pod->object = object;
    pod_indexes_count(pod, 1);
}

void pod_set_node(Engine *engine, Pod *pod, Node *node)
{
    count_in_indexes(engine, pod, -1);
    pod->node = node;
    count_in_indexes(engine, pod, 1);
}

void pod_set_outdated(Pod *pod, bool outdated)
{
    if (outdated == pod->outdated)
        return;
    WorkSet *set = &pod->work->sets[pod->set];
    set->counts.outdated += outdated - pod->outdated;
    set->active_outdated += pod_is_active(pod) ? outdated - pod->outdated : 0;
    pod_indexes_count(pod, -1);
    pod->outdated = outdated;
    pod_indexes_count(pod, 1);
}

void pod_set_ready_at(Pod *pod, Time at)
{
    pod_indexes_count(pod, -1);
    pod->ready_at = at;
    pod_indexes_count(pod, 1);
}

void pod_mark_preempted(Pod *pod)
{
    pod->preempted = true;
}

void pod_leave_idle(Pod *pod)
{
    pod->work->binding->counts.has_idle |= pod->state == POD_PENDING;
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

static bool saves_work(const Pod *pod)
{
    return pod->state == POD_RUNNING && binding_pods_save_work(pod->work->binding);
}

static void note_stop(Engine *engine, const Pod *pod)
{
    if (saves_work(pod))
        checkpoint_leave(engine, pod);
    if (pod->work->status.winds_down || pod->work->status.indexes)
        engine->handlers->pod_stopped(pod);
}

/* Its owner has something to do once all have their nodes, and for each one that is available while
 * it makes or replaces them in turn, or that may be the last which its gang needs. */
static inline void tell_owner(Engine *engine, const Pod *pod)
{
    const Work *work = pod->work;
    const PodCounts *counts = &work->sets[pod->set].counts;
    if (counts->bound == counts->active ||
        (pod->available &&
         (counts->outdated > 0 || work->status.replica_sets ||
          work->binding->spec.ops->has_stable_names ||
          (work->clock && binding_grouping(work->binding)->gang->min_available > 0))))
        binding_enqueue(engine, work->binding, 0);
}

G_ALWAYS_INLINE static inline void start(Engine *engine, Pod *pod, Node *node, Time ready_at)
{
    Work *work = pod->work;
    Binding *binding = work->binding;
    if (pod->waiting)
        pod_queue_remove(&engine->fleet.pod_queue, pod->work->cluster, pod);
    if (pod->nominated)
        hints_room(engine, work->cluster, pod->node);
    bool is_plain = pod->state == POD_PENDING && !pod->reservation && !is_indexed(engine, work);
    if (!is_plain)
        pod_count(engine, pod, -1);
    pod->state = POD_RUNNING;
    pod->ready_at = ready_at;
    pod->lost = node && node_is_down(node);
    pod->ready = !pod->lost && ready_at <= engine->now;
    pod->available = pod->ready && pod_available_at(pod) <= engine->now;
    if (is_plain) {
        engine->tally.pods[POD_PENDING]--;
        engine->tally.pods[pod->lost ? POD_LOST : POD_RUNNING]++;
        count_bound(binding, &work->sets[pod->set].counts, pod, 1);
        cluster_bind_waiting(work->cluster, pod, node);
    } else {
        cluster_bind(work->cluster, pod, node);
        pod_count(engine, pod, 1);
    }
    if (binding->counts.bound == 1)
        hints_list_victim(engine, binding);
    if (!pod->available || pod_may_have_timer(pod, node)) {
        if (saves_work(pod))
            checkpoint_resume(engine, pod);
        pod_arm(engine, pod);
    }
    pod_announce(engine, pod);
    if (node)
        hints_arrival(engine, work->cluster);
    else
        engine->hints.arrivals = true;
    /* If it waits to be admitted again, its plan now needs one node less. */
    if (G_UNLIKELY(binding->admission.request == REQUEST_QUEUED) &&
        binding->admission.grant == GRANT_ADMITTED)
        binding_enqueue(engine, binding, REASON_REQUEUE);
    tell_owner(engine, pod);
}

void pod_start(Engine *engine, Pod *pod, Node *node)
{
    pod->started = engine->now;
    start(engine, pod, node, pod_ready_at(pod, engine->now));
}

void pod_take_as_started(Engine *engine, Pod *pod, Node *node, Time ready_at)
{
    start(engine, pod, node, ready_at);
}

void pod_set_health(Engine *engine, Pod *pod, PodHealth health)
{
    if (pod->lost == health.lost && pod->ready == health.ready &&
        pod->available == health.available)
        return;
    bool is_interrupted = pod_shows_ready(pod) && (health.lost || !health.ready);
    if (is_interrupted && saves_work(pod))
        checkpoint_save(engine, pod);
    pod_count(engine, pod, -1);
    pod->lost = health.lost;
    pod->ready = health.ready;
    pod->available = health.available;
    pod_count(engine, pod, 1);
    if (is_interrupted && gang_works(pod->work))
        gang_clock_lose_pod(engine, pod);
    pod_announce(engine, pod);
    binding_enqueue(engine, pod->work->binding, 0);
}

void pod_move(Engine *engine, Pod *pod, Work *work, const Shape *shape)
{
    Binding *former = pod->work->binding;
    note_stop(engine, pod);
    if (gang_works(pod->work))
        gang_clock_follow(engine, pod->work, 0);
    leave_work(engine, pod);
    pod->work = work;
    pod->set = 0;
    join_work(engine, pod);
    if (pod->state == POD_RUNNING)
        hints_list_victim(engine, work->binding);
    pod_reshape(engine, pod, shape);
    binding_enqueue(engine, former, 0);
}

void pod_take_as_nominated(Engine *engine, Pod *pod, Node *node)
{
    count_in_indexes(engine, pod, -1);
    cluster_nominate(pod->work->cluster, pod, node);
    count_in_indexes(engine, pod, 1);
}

void pod_nominate(Engine *engine, Pod *pod, Node *node)
{
    if (pod->nominated && pod->node != node)
        hints_room(engine, pod->work->cluster, pod->node);
    pod_queue_remove(&engine->fleet.pod_queue, pod->work->cluster, pod);
    pod_take_as_nominated(engine, pod, node);
    pod_announce(engine, pod);
    pod_enqueue(engine, pod);
}

static void leave_queue(Engine *engine, Pod *pod)
{
    /* Karmada's summaries have counted it. */
    if (pod->state == POD_PENDING && (engine->scenario->estimator != ESTIMATOR_EXACT ||
                                      cluster_is_summary_only(pod->work->cluster)))
        hints_room(engine, pod->work->cluster, NULL);
    if (pod->waiting && pod_names_volcano(pod))
        gang_retry_without(engine, pod);
    pod_queue_remove(&engine->fleet.pod_queue, pod->work->cluster, pod);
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
    if (shape->rules->tolerations.at != pod->shape->rules->tolerations.at)
        taint_eviction_keep(engine, pod, NO_TIME);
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
    pod_leave_idle(pod);
    pod_announce(engine, pod);
    binding_enqueue(engine, pod->work->binding, 0);
}

void pod_discard(Engine *engine, Pod *pod)
{
    Binding *binding = pod->work->binding;
    leave_queue(engine, pod);
    if (pod->announced)
        emit(engine, (Event){.type = EVENT_POD_DELETED, .pod = pod});
    if (pod->object && pod->object != binding->spec.workload)
        engine->handlers->pod_gone(engine, pod->object);
    leave_work(engine, pod);
    slab_give(&engine->fleet.pod_slab, pod);
    binding_enqueue(engine, binding, 0);
}

static void end(Engine *engine, Pod *pod, PodState outcome)
{
    Binding *binding = pod->work->binding;
    if (G_UNLIKELY(pod->fails_at_exit) && !binding_has_ended(binding)) {
        const char *why = pod->preempted ? "preempted" : pod->disrupted ? "evicted" : "deleted";
        binding->spec.ops->pod_failed(
            engine, pod, (PodFailure){why, engine->now, NEVER, .was_killed = !pod->lost});
    }
    pod->fails_at_exit = false;
    if (G_UNLIKELY(pod->keeps_eviction))
        taint_eviction_keep(engine, pod, NO_TIME);
    leave_queue(engine, pod);
    timer_set(engine, TIMERS_OF_PODS, &pod->timer, NEVER);
    if (pod->bound) {
        if (pod->awaited)
            engine->handlers->awaited_pod_exits(engine, pod);
        cluster_unbind(pod->work->cluster, pod);
        hints_room(engine, pod->work->cluster, pod->node);
    }
    pod->reservation = NULL;
    pod->awaited = false;
    /* A victim has waited in a group of its own, and can now join its likes. */
    if (pod->state == POD_TERMINATING && binding->counts.terminating == 1 &&
        binding->admission.group)
        binding_enqueue(engine, binding, REASON_REQUEUE);
    set_state(engine, pod, outcome);
    pod_announce(engine, pod);
    binding_enqueue(engine, binding, 0);
    if (!binding->spec.ops->is_bare_pod || binding_is_deleted(binding))
        pod_discard(engine, pod);
}

void pod_succeed(Engine *engine, Pod *pod)
{
    engine->handlers->pod_succeeded(engine, pod);
    if (G_UNLIKELY(pod->work->checkpoints))
        checkpoint_forget(pod);
    end(engine, pod, POD_SUCCEEDED);
}

static void explain_end(Pod *pod, const char *why)
{
    Binding *binding = pod->work->binding;
    if (binding->spec.ops->is_bare_pod && !binding_has_ended(binding) && pod_is_active(pod))
        binding_set_note(binding, why);
}

void pod_fail(Engine *engine, Pod *pod, const char *why)
{
    explain_end(pod, why);
    note_stop(engine, pod);
    end(engine, pod, POD_FAILED);
}

/* An owner that counts no failures must still not make pods for ever at one instant. */
static void tell_of_failure(Engine *engine, const Pod *pod, const char *why, unsigned circumstances,
                            Time exits_at)
{
    const WorkloadOps *ops = pod->work->binding->spec.ops;
    bool was_killed = pod->bound && !(circumstances & FAILURE_IS_UNSEEN);
    /* As in getFinishedTime: with no container's end to go by, it dates from when it became
     * unready. */
    Time since = was_killed ? NO_TIME : pod_unready_since(engine, pod);
    bool may_recur = circumstances & FAILURE_MAY_RECUR;
    if (saves_work(pod))
        checkpoint_identify(pod);
    if (ops->pod_failed)
        ops->pod_failed(engine, pod,
                        (PodFailure){why, since == NO_TIME ? engine->now : since, exits_at,
                                     was_killed, may_recur});
    else if (may_recur)
        engine->handlers->pod_refused(engine, pod, why);
}

void pod_kill(Engine *engine, Pod *pod, const char *why, unsigned circumstances)
{
    pod->disrupted |= (circumstances & FAILURE_DISRUPTS) != 0;
    if (pod_is_active(pod))
        tell_of_failure(engine, pod, why, circumstances, NEVER);
    pod_fail(engine, pod, why);
}

void pod_terminate(Engine *engine, Pod *pod)
{
    Work *work = pod->work;
    note_stop(engine, pod);
    if (pod->state <= POD_PENDING) {
        pod_discard(engine, pod);
    } else if (pod->state == POD_RUNNING) {
        cluster_unbind(work->cluster, pod);
        set_state(engine, pod, POD_TERMINATING);
        cluster_bind(work->cluster, pod, pod->node);
        pod->gone_at = engine->now + pod->shape->grace;
        pod_arm(engine, pod);
        hints_room(engine, work->cluster, pod->node);
        pod_announce(engine, pod);
        binding_enqueue(engine, work->binding, 0);
    }
}

void pod_evict(Engine *engine, Pod *pod, const char *why)
{
    explain_end(pod, why);
    pod_terminate(engine, pod);
}

void pod_remove_finalizer(Pod *pod)
{
    pod->fails_at_exit = false;
}

void pod_delete(Engine *engine, Pod *pod, const char *why, unsigned circumstances)
{
    const Binding *binding = pod->work->binding;
    const WorkloadOps *ops = binding->spec.ops;
    pod->disrupted |= (circumstances & FAILURE_DISRUPTS) != 0;
    if (pod->state == POD_TERMINATING) {
        binding_mark_changed(engine, pod->work->binding);
        pod_arm(engine, pod);
    }
    if (!pod_is_active(pod))
        return;
    pod->fails_at_exit = pod->bound && ops->counts_at_exit && ops->awaits_exits(binding);
    if (!pod->fails_at_exit)
        tell_of_failure(engine, pod, why, circumstances | FAILURE_IS_UNSEEN,
                        pod->bound && !pod->lost ? engine->now + pod->shape->grace : NEVER);
    pod_evict(engine, pod, why);
}

void pod_exit(Engine *engine, Pod *pod)
{
    end(engine, pod, POD_FAILED);
}

bool pod_would_be_back_at_once(const Pod *pod)
{
    return pod->shape->rules->node_name && pod->shape->grace == 0;
}

void pod_note_preemption(Engine *engine, const Pod *pod, const char *why)
{
    lost_work_add_pod(engine, pod);
    if (pod_would_be_back_at_once(pod))
        engine->handlers->pod_refused(engine, pod, why);
}

bool pod_is_stranded(const Pod *pod)
{
    return pod->state == POD_TERMINATING && pod->lost && node_is_known_down(pod->node);
}

bool binding_has_exiting_pods(const Binding *binding)
{
    if (binding->counts.terminating > 0)
        FOR_EACH_WORK (work, binding)
            FOR_EACH_POD (pod, work)
                if (pod->state == POD_TERMINATING && !pod_is_stranded(pod))
                    return true;
    return false;
}
