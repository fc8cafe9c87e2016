#include "member/gang_clock.h"

#include "member/checkpoints.h"
#include "member/pod_timers.h"
#include "member/pods.h"
#include "state/bindings.h"
#include "util/numbers.h"

static int32_t pods_at_work(const Work *work)
{
    return work_counts(work).ready - work->ready_but_lost;
}

bool gang_can_spare_a_pod(const Work *work)
{
    return pods_at_work(work) > work->clock->needed;
}

Time gang_work_done(const Engine *engine, const Work *work)
{
    const GangClock *clock = work->clock;
    return clock->kept + (clock->timekeeper ? engine->now - clock->since : 0);
}

Time gang_work_saved(const Engine *engine, const Work *work)
{
    return greater(work->clock->kept,
                   binding_work_kept(work->binding, gang_work_done(engine, work)));
}

static Time work_to_hand_over(const Engine *engine, const Work *work)
{
    return work->clock && !work->clock->is_handed_over ? gang_work_saved(engine, work) : 0;
}

const Work *gang_predecessor(const Engine *engine, const Work *work)
{
    const Work *furthest = NULL;
    Time most = 0;
    if (work->status.replaces_copy && work_to_hand_over(engine, work) == 0)
        FOR_EACH_WORK (other, work->binding)
            if (!other->target.assigned && work_to_hand_over(engine, other) > most) {
                furthest = other;
                most = work_to_hand_over(engine, other);
            }
    return furthest;
}

/* The checkpoint of an evicted copy passes to one successor only. */
static void inherit(const Engine *engine, Work *work)
{
    const Work *predecessor = gang_predecessor(engine, work);
    if (!predecessor)
        return;
    work->clock->kept = gang_work_saved(engine, predecessor);
    if (gang_works(predecessor))
        predecessor->clock->is_handed_over = true;
    else
        predecessor->clock->kept = 0;
}

/* From the newest, as those that terminate are mostly older. */
static void appoint_timekeeper(Engine *engine, Work *work)
{
    const Link *link = links_last(&work->pods);
    while (!pod_shows_ready(LINK_ITEM(link, Pod, in_work)))
        link = links_before(&work->pods, link);
    work->clock->timekeeper = LINK_ITEM(link, Pod, in_work);
    pod_arm(engine, work->clock->timekeeper);
}

static void stop(Engine *engine, Work *work)
{
    Pod *timekeeper = work->clock->timekeeper;
    *work->clock = (GangClock){.kept = work_to_hand_over(engine, work)};
    if (timekeeper->state == POD_RUNNING)
        pod_arm(engine, timekeeper);
}

/* What a dump shows running has worked since its last pod became ready. */
static Time whole_since(const Engine *engine, const Work *work)
{
    if (work->binding->status.announced)
        return engine->now;
    Time since = NO_TIME;
    FOR_EACH_POD (pod, work)
        if (pod_shows_ready(pod))
            since = greater(since, pod->ready_at);
    return since;
}

/* Unless it is a copy, it goes on from what it has saved in any member. */
static void start(Engine *engine, Work *work)
{
    const Binding *binding = work->binding;
    if (binding_is_duplicated(binding))
        inherit(engine, work);
    else if (binding_annotations(binding)->checkpoint_every > 0)
        FOR_EACH_WORK (other, binding)
            if (other->clock)
                work->clock->kept = greater(work->clock->kept, gang_work_saved(engine, other));
    work->clock->since = whole_since(engine, work);
    appoint_timekeeper(engine, work);
}

void gang_clock_follow(Engine *engine, Work *work, int32_t needed)
{
    if (!work->clock)
        work->clock = g_new0(GangClock, 1);
    work->clock->is_handed_over &= !work->target.assigned;
    bool is_whole = needed > 0 && pods_at_work(work) >= needed;
    if (is_whole && !gang_works(work))
        start(engine, work);
    else if (!is_whole && gang_works(work))
        stop(engine, work);
    work->clock->needed = is_whole ? needed : 0;
}

void gang_clock_lose_pod(Engine *engine, const Pod *pod)
{
    Work *work = pod->work;
    if (pods_at_work(work) < work->clock->needed)
        stop(engine, work);
    else if (pod == work->clock->timekeeper)
        appoint_timekeeper(engine, work);
}

/* A Job may have further completions, for which the gang begins again from nothing. */
void gang_succeed(Engine *engine, Work *work)
{
    *work->clock = (GangClock){0};
    if (!binding_is_duplicated(work->binding))
        FOR_EACH_WORK (other, work->binding)
            if (other->clock && !gang_works(other))
                other->clock->kept = 0;
    FOR_EACH_POD (pod, work)
        if (pod->state == POD_RUNNING && !pod->lost)
            pod_succeed(engine, pod);
}
