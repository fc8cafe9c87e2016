/* gang_clock.h - the work of a gang in one member, which goes on only while enough of its pods are
 * ready. One of them keeps the time for all, so that no change of a pod visits the others. */
#ifndef BERTH_MEMBER_GANG_CLOCK_H
#define BERTH_MEMBER_GANG_CLOCK_H
#include "state/binding.h"
#include "state/options.h"

static inline bool gang_works(const Work *work)
{
    return G_UNLIKELY(work->clock != NULL) && work->clock->timekeeper;
}

/* Starts or stops the clock, now that the gang needs so many ready pods. */
void gang_clock_follow(Engine *engine, Work *work, int32_t needed);

/* The evicted copy from whose checkpoint this one will go on, once it works; or NULL. */
const Work *gang_predecessor(const Engine *engine, const Work *work);

/* Of a work that has a clock. */
Time gang_work_done(const Engine *engine, const Work *work);
Time gang_work_saved(const Engine *engine, const Work *work); /* at its latest checkpoint */

/* Each of these is for a gang that works. */
void gang_clock_lose_pod(Engine *engine, const Pod *pod); /* which was ready, and no longer is */
bool gang_can_spare_a_pod(const Work *work);
void gang_succeed(Engine *engine, Work *work); /* all its pods that run */
#endif
