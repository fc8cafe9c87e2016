#include "state/taint_times.h"

TaintTimes taint_times_follow(Pool *pool, TaintTimes old, Taints taints, Time now)
{
    TaintTime *times = g_new(TaintTime, taints.count);
    size_t count = 0;
    FOR_EACH (taint, taints) {
        if (taint->effect != EFFECT_NO_EXECUTE)
            continue;
        times[count] = (TaintTime){*taint, now};
        FOR_EACH (known, old)
            if (taints_contain((Taints){&known->taint, 1}, taint))
                times[count].since = known->since;
        count++;
    }
    TaintTimes shared = LIST_SHARE(pool, times, count);
    g_free(times);
    return shared;
}

Time taint_times_deadline(TaintTimes times, Tolerations tolerations, Time came, bool loaded_count)
{
    Time deadline = NEVER;
    FOR_EACH (time, times) {
        Time patience = taints_tolerated_for((Taints){&time->taint, 1}, tolerations);
        if (patience != NEVER && (time->since != NO_TIME || loaded_count))
            deadline = MIN(deadline, MAX(time->since, came) + patience);
    }
    return deadline;
}
