/* foreground.h - what keeps a run going. CronJobs, their Jobs and autoscalers never come to an end,
 * so they are background: they act for as long as the clock moves, and do not move it. */
#ifndef BERTH_ENGINE_FOREGROUND_H
#define BERTH_ENGINE_FOREGROUND_H
#include "state/state.h"

/* Where the last timer of the foreground was found, which is where the next search begins. */
typedef struct {
    TimerKind kind;
    uint32_t slot;
} ForegroundSearch;

bool foreground_has_timer(const Engine *engine, ForegroundSearch *search);
#endif
