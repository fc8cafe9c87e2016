#include "state/taint_times.h"

TaintTimes taint_times_of_dates(Pool *pool, TaintTimes dates, Time epoch)
{
    TaintTime *times = g_memdup2(dates.at, dates.count * sizeof *dates.at);
    for (size_t i = 0; i < dates.count; i++)
        times[i].since -= epoch;
    TaintTimes shared = LIST_SHARE(pool, times, dates.count);
    g_free(times);
    return shared;
}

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

Time taint_times_deadline(TaintTimes times, Tolerations tolerations, Time came, bool undated_count)
{
    Time deadline = NEVER;
    FOR_EACH (time, times) {
        Time patience = taints_tolerated_for((Taints){&time->taint, 1}, tolerations);
        bool is_dated = time->since != NO_TIME;
        Time since = is_dated ? time->since : 0;
        if (patience != NEVER && (is_dated || undated_count))
            deadline = MIN(deadline, MAX(since, came) + patience);
    }
    return deadline;
}
