/* taint_times.h - since when a node or a member has had each of its NoExecute taints. */
#ifndef BERTH_STATE_TAINT_TIMES_H
#define BERTH_STATE_TAINT_TIMES_H
#include "model/taints.h"

BEGIN_SHARED
typedef struct {
    Taint taint;
    Time since; /* NO_TIME for one that was loaded, to which nothing reacts */
} TaintTime;
typedef LIST(TaintTime) TaintTimes;
END_SHARED

/* The times of `taints`: those in `old` keep theirs, and the others begin at `now`. */
TaintTimes taint_times_follow(Pool *pool, TaintTimes old, Taints taints, Time now);

/* When the tolerations run out, for something that came at `came`; or NEVER. Loaded taints count
 * only against what came after the load, and only if `loaded_count`. */
Time taint_times_deadline(TaintTimes times, Tolerations tolerations, Time came, bool loaded_count);
#endif
