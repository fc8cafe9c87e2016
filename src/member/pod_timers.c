#include "member/pod_timers.h"

#include "member/checkpoints.h"
#include "member/gang_clock.h"
#include "member/kubelet.h"
#include "member/node_lifecycle.h"
#include "member/nodes.h"
#include "member/pods.h"
#include "member/taint_eviction.h"
#include "state/bindings.h"
#include "util/numbers.h"

static Time run_for(const Pod *pod)
{
    if (pod->object && pod->object->annotations->run_for != NEVER)
        return pod->object->annotations->run_for;
    return binding_annotations(pod->work->binding)->run_for;
}

static Time completion_time_of_gang(const Pod *pod)
{
    const GangClock *clock = pod->work->clock;
    Time duration = binding_annotations(pod->work->binding)->run_for;
    return duration == NEVER || !clock || clock->timekeeper != pod
               ? NEVER
               : clock->since + duration - clock->kept;
}

static Time completion_time(const Pod *pod)
{
    Time duration = run_for(pod);
    if (duration == NEVER || pod->ready_at == NEVER || pod->lost)
        return NEVER;
    if (G_UNLIKELY(binding_grouping(pod->work->binding)->gang))
        return completion_time_of_gang(pod);
    return pod->ready_at + duration - (pod->work->checkpoints ? checkpoint_of_pod(pod) : 0);
}

static void complete(Engine *engine, Pod *pod)
{
    if (gang_works(pod->work))
        gang_succeed(engine, pod->work);
    else
        pod_succeed(engine, pod);
}

/* The kubelet enforces activeDeadlineSeconds, so a lost pod outlives it. */
static Time deadline(const Pod *pod)
{
    const PodLife *life = pod->shape->life;
    return !life || life->deadline == NEVER || pod->lost ? NEVER : pod->started + life->deadline;
}

static Time next_change_of_health(const Pod *pod)
{
    return pod->available ? NEVER
           : pod->ready   ? pod_available_at(pod)
           : pod->lost    ? NEVER
                          : pod->ready_at;
}

/* No kubelet confirms the end of a lost pod, so only a forced deletion removes it. */
static Time exit_time(const Engine *engine, const Pod *pod)
{
    if (!pod->lost)
        return pod->gone_at;
    return pod->shape->grace == 0 || node_gives_up_pods(pod->node) ? engine->now : NEVER;
}

/* A taint also evicts a pod that terminates already, which a podFailurePolicy can tell. */
static Time next_time_of_terminating(const Engine *engine, const Pod *pod)
{
    return lesser(exit_time(engine, pod),
                  pod->fails_at_exit && !pod->disrupted ? taint_eviction_time(engine, pod) : NEVER);
}

void pod_arm(Engine *engine, Pod *pod)
{
    Time at = pod->state == POD_TERMINATING
                  ? next_time_of_terminating(engine, pod)
                  : lesser(lesser(next_change_of_health(pod), completion_time(pod)),
                           lesser(deadline(pod), taint_eviction_time(engine, pod)));
    if (at != NEVER || pod->timer.slot) {
        timer_set(engine, TIMERS_OF_PODS, &pod->timer, at);
        binding_mark_changed(engine, pod->work->binding);
    }
    if (pod->node && pod_storage_used(pod) > 0 && pod->state == POD_RUNNING && !pod->lost)
        node_watch_storage(engine, pod->node);
}

/* A lost pod stays as it was last reported, until its node's silence is noticed. */
static void follow_health(Engine *engine, Pod *pod)
{
    PodHealth health = {.lost = pod->node && node_is_down(pod->node)};
    if (pod->state == POD_RUNNING)
        health.ready = health.lost ? pod->ready && !node_is_known_down(pod->node)
                                   : pod->ready_at <= engine->now;
    health.available = health.ready && pod_available_at(pod) <= engine->now;
    pod_set_health(engine, pod, health);
}

void pod_review(Engine *engine, Pod *pod)
{
    follow_health(engine, pod);
    pod_arm(engine, pod);
    if (pod_is_stranded(pod))
        binding_enqueue(engine, pod->work->binding, 0);
}

void pod_restart(Engine *engine, Pod *pod)
{
    if (pod->state == POD_TERMINATING)
        pod->gone_at = engine->now;
    else if (pod->ready_at != NEVER)
        pod_set_ready_at(pod, pod_ready_at(pod, engine->now));
    pod_review(engine, pod);
}

static void set_ready_at(Engine *engine, Pod *pod, Time at)
{
    if (pod_shows_ready(pod) && binding_pods_save_work(pod->work->binding))
        checkpoint_save(engine, pod);
    pod_set_ready_at(pod, at);
    binding_mark_changed(engine, pod->work->binding);
    pod_review(engine, pod);
}

static bool has_own_fault(const Pod *pod)
{
    return pod->object && ((const WorkloadSpec *)pod->object->spec)->unready &&
           !pod_was_loaded_starting(pod) && pod->ready_at == NEVER &&
           pod->object->annotations->ready_after == NO_TIME;
}

void pod_follow_ready_after(Engine *engine, Pod *pod)
{
    if (pod->state != POD_RUNNING || pod->ready || has_own_fault(pod))
        return;
    Time start = pod_was_loaded_starting(pod) ? greater(pod->started, 0) : pod->started;
    set_ready_at(engine, pod, greater(engine->now, pod_ready_at(pod, start)));
}

void pod_set_fault(Engine *engine, Pod *pod, bool has_fault)
{
    if (pod->state == POD_RUNNING && has_fault != (pod->ready_at == NEVER))
        set_ready_at(engine, pod, has_fault || pod_ready_after(pod) == NEVER ? NEVER : engine->now);
}

Time pod_unready_since(const Engine *engine, const Pod *pod)
{
    if (pod->state != POD_RUNNING || pod->ready)
        return NO_TIME;
    if (!pod->lost)
        return pod->started;
    Time stopped = node_down_since(engine, pod->node);
    return pod->started > stopped    ? NO_TIME
           : pod->ready_at > stopped ? pod->started
                                     : lesser(engine->now, stopped + NODE_MONITOR_GRACE);
}

void pod_on_timer(Engine *engine, Pod *pod)
{
    bool runs = pod->state == POD_RUNNING;
    if (!runs && exit_time(engine, pod) <= engine->now)
        pod_exit(engine, pod);
    else if (runs && completion_time(pod) <= engine->now)
        complete(engine, pod);
    else if (runs && deadline(pod) <= engine->now)
        pod_kill(engine, pod,
                 "DeadlineExceeded: Pod was active on the node longer than the specified deadline",
                 0);
    else if (taint_eviction_time(engine, pod) <= engine->now)
        pod_delete(engine, pod, "evicted by a NoExecute taint of its node",
                   FAILURE_DISRUPTS | (pod->started == engine->now ? FAILURE_MAY_RECUR : 0));
    else
        pod_review(engine, pod);
}
