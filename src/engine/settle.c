#include "engine/settle.h"

#include "engine/admission.h"
#include "engine/bindings.h"
#include "engine/launch.h"
#include "engine/members.h"
#include "engine/nodes.h"
#include "engine/objects.h"
#include "engine/openings.h"
#include "engine/pods.h"
#include "engine/refresh.h"
#include "engine/rounds.h"
#include "engine/tending.h"

static void fire(Engine *engine, TimerKind kind, HeapKey *timer)
{
    switch (kind) {
    case TIMERS_OF_PODS:
        pod_on_timer(engine, HEAP_ITEM(timer, Pod, timer));
        break;
    case TIMERS_OF_STORAGE:
        node_check_storage(engine, HEAP_ITEM(timer, NodeCare, storage_check));
        break;
    case TIMERS_OF_FAILOVER: {
        Member *member = HEAP_ITEM(timer, Member, failover);
        member_changed(engine, member, member->cluster->object);
        break;
    }
    case TIMERS_OF_BINDINGS:
        timer_set(engine, kind, timer, NEVER);
        binding_stir(engine, HEAP_ITEM(timer, Binding, timer));
        break;
    case TIMERS_OF_DEPARTURES:
        objects_delete(engine, HEAP_ITEM(timer, Entry, timer));
        break;
    default:
        objects_install(engine);
    }
}

static bool fire_a_timer(Engine *engine)
{
    for (TimerKind kind = 0; kind < TIMER_KINDS; kind++) {
        HeapKey *timer = heap_first(&engine->timers[kind]);
        if (timer && timer->time <= engine->now) {
            fire(engine, kind, timer);
            return true;
        }
    }
    return false;
}

static bool tend_one(Engine *engine)
{
    if (engine->stale)
        refresh(engine);
    else if (engine->stirred.first)
        tend(engine, LINK_ITEM(engine->stirred.first, Binding, as_stirred));
    else
        return admission_review_requests(engine);
    return true;
}

/* Bindings and pods take their turns by priority; among equals, pods are first, as they are in
 * their members already. The order never depends on who else is in line, so that it is the same
 * whether or not those who cannot gain have been woken. */
static bool decide_one_ahead_of(Engine *engine, const HeapKey *queued)
{
    Binding *binding = wait_line_first(&engine->wait_line);
    if (binding && queued && heap_key_precedes(queued, &binding->turn))
        binding = NULL;
    const HeapKey *first = binding ? &binding->turn : queued;

    PodGroup *pods = pod_line_first(&engine->pod_line);
    engine->pods_go_first &= pods != NULL;
    if (pods && (!first || engine->pods_go_first || pods->turn.priority >= first->priority))
        launch_next_pod(engine, pods);
    else if (binding)
        admission_try_first(engine, binding);
    else
        return false;
    return true;
}

/* Heads that had their offers get their pods only when they are tended, and those come first. */
static void decide_all_ahead_of(const HeapKey *queued, void *engine)
{
    do {
        while (tend_one(engine))
            continue;
        openings_wake(engine);
    } while (decide_one_ahead_of(engine, queued));
}

static bool decide_one(Engine *engine)
{
    const QuotaJob *job = quota_next(engine->quota);
    if (decide_one_ahead_of(engine, job ? &job->binding->turn : NULL))
        return true;
    if (job)
        admission_run_cycle(engine, decide_all_ahead_of);
    return job != NULL;
}

static bool take_a_step(Engine *engine)
{
    if (fire_a_timer(engine) || tend_one(engine))
        return true;
    openings_wake(engine);
    return decide_one(engine) || tend_reconsidered(engine) || nodes_continue_drains(engine);
}

void settle(Engine *engine)
{
    while (take_a_step(engine))
        continue;
    quota_rest(engine->quota);
    openings_forget(engine);
    rounds_forget(engine);
    announce_touched(engine);
    engine->unsettled = false;
    if (engine->options.on_settled)
        engine->options.on_settled(engine, engine->options.context);
}
