#include "engine/settle.h"

#include "admission/attempt.h"
#include "admission/request.h"
#include "admission/waking.h"
#include "controllers/manager.h"
#include "engine/commands.h"
#include "engine/reconcile.h"
#include "intake/objects.h"
#include "intake/refresh.h"
#include "member/drain.h"
#include "member/members.h"
#include "member/node_lifecycle.h"
#include "member/nodes.h"
#include "member/pod_timers.h"
#include "member/schedule_one.h"
#include "propagation/failover.h"
#include "state/bindings.h"
#include "state/queueing_hints.h"
#include "state/rounds.h"

static void run_controllers(Engine *engine, HeapKey *timer)
{
    g_autoptr(GArray) commands = g_array_new(FALSE, FALSE, sizeof(Command));
    g_autoptr(Arena) arena = arena_new();
    controllers_fire(engine, timer, &(Commands){commands, arena});
    for (guint i = 0; i < commands->len; i++) {
        const Command *command = &g_array_index(commands, Command, i);
        g_autoptr(GError) refusal = NULL;
        if (!commands_carry_out(engine, command, &refusal))
            problems_warn(engine->decoder->problems, "refused command", command->place,
                          "a controller's command was refused: %s", refusal->message);
    }
}

static void fire(Engine *engine, TimerKind kind, HeapKey *timer)
{
    switch (kind) {
    case TIMERS_OF_PODS:
        pod_on_timer(engine, HEAP_ITEM(timer, Pod, timer));
        break;
    case TIMERS_OF_STORAGE:
        node_check_storage(engine, HEAP_ITEM(timer, NodeTimers, storage_check));
        break;
    case TIMERS_OF_OUTAGES:
        node_notice_outage(engine, HEAP_ITEM(timer, NodeTimers, outage)->node);
        break;
    case TIMERS_OF_ZONES:
        node_lifecycle_review_zones(engine, HEAP_ITEM(timer, Member, zone_review));
        break;
    case TIMERS_OF_FAILOVER: {
        Member *member = HEAP_ITEM(timer, Member, failover);
        member_changed(engine, member, member->cluster->object);
        break;
    }
    case TIMERS_OF_BINDINGS: {
        Binding *binding = HEAP_ITEM(timer, Binding, timer);
        timer_set(engine, kind, timer, NEVER);
        binding_enqueue(engine, binding,
                        failover_bars_a_member_now(engine, binding) ? REASON_MEMBER_BARRED : 0);
        break;
    }
    case TIMERS_OF_AUTOSCALERS:
    case TIMERS_OF_CONTROLLERS:
    case TIMERS_OF_CRON_JOBS:
        run_controllers(engine, timer);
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
    return engine->may_have_due_timer = false;
}

static bool reconcile_one(Engine *engine)
{
    if (engine->stale)
        refresh(engine);
    else if (engine->enqueued.first)
        binding_reconcile(engine, LINK_ITEM(engine->enqueued.first, Binding, as_enqueued));
    else
        return requests_review_by_room(engine);
    return true;
}

/* Bindings and pods take their turns by priority; among equals, pods are first, as they are in
 * their members already. The order never depends on who else is queued, so that it is the same
 * whether or not those who cannot gain have been woken. */
static bool pods_precede(const PodGroup *pods, const HeapKey *turn)
{
    return pods && (!turn || pods->queued.turn.priority >= turn->priority);
}

static bool decide_one_ahead_of(Engine *engine, const HeapKey *queued)
{
    Binding *binding = binding_of_turn(binding_queue_first(&engine->admission.binding_queue));
    if (binding && queued && heap_key_precedes(queued, &binding->spec.turn))
        binding = NULL;
    const HeapKey *first = binding ? &binding->spec.turn : queued;

    PodGroup *pods = pod_queue_first(&engine->fleet.pod_queue);
    engine->fleet.pods_go_first &= pods != NULL;
    if (engine->fleet.pods_go_first || pods_precede(pods, first))
        schedule_one(engine, pods);
    else if (binding)
        attempt_first_in_queue(engine, binding);
    else
        return false;
    return true;
}

/* Jobs that were admitted earlier in this cycle get their pods before the next is offered quota.
 */
static void decide_all_ahead_of(const HeapKey *queued, void *engine)
{
    do {
        while (reconcile_one(engine))
            continue;
        wake_waiting_work(engine);
    } while (decide_one_ahead_of(engine, queued));
}

/* Finds the turn from which decide_one_ahead_of() has something to do; false if there is none. */
static bool find_next_turn(const Engine *engine, HeapKey *turn)
{
    const HeapKey *binding = binding_queue_first(&engine->admission.binding_queue);
    const PodGroup *pods = pod_queue_first(&engine->fleet.pod_queue);
    if (pods_precede(pods, binding))
        *turn = (HeapKey){.priority = pods->queued.turn.priority, .time = INT64_MIN};
    else if (binding)
        *turn = *binding;
    return pods || binding;
}

static bool decide_one(Engine *engine)
{
    const QuotaJob *job = quota_next(engine->admission.quota);
    if (decide_one_ahead_of(engine, job ? &binding_of_job(job)->spec.turn : NULL))
        return true;
    HeapKey next;
    if (job)
        attempt_quota_cycle(engine, decide_all_ahead_of,
                            find_next_turn(engine, &next) ? &next : NULL);
    return job != NULL;
}

static bool take_a_step(Engine *engine)
{
    if ((engine->may_have_due_timer && fire_a_timer(engine)) || reconcile_one(engine))
        return true;
    wake_waiting_work(engine);
    return decide_one(engine) || reconcile_reconsidered(engine) || nodes_continue_drains(engine);
}

void settle(Engine *engine)
{
    engine->may_have_due_timer = true;
    while (take_a_step(engine))
        continue;
    quota_rest(engine->admission.quota);
    hints_forget(engine);
    rounds_forget(engine);
    refresh_order_changed(engine);
    announce_changed(engine);
    engine->unsettled = false;
    if (engine->options.on_settled)
        engine->options.on_settled(engine, engine->options.context);
}
