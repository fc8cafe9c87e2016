/* taint_times.h - since when a node or a member has had each of its NoExecute taints. */
#ifndef BERTH_STATE_TAINT_TIMES_H
#define BERTH_STATE_TAINT_TIMES_H
#include "model/taints.h"

/* For the load, from the dates that the input gives. */
TaintTimes taint_times_of_dates(Pool *pool, TaintTimes dates, Time epoch);

/* The times of `taints`: those in `old` keep theirs, and the others begin at `now`. */
TaintTimes taint_times_follow(Pool *pool, TaintTimes old, Taints taints, Time now);

/* When the tolerations run out, for something that came at `came`; or NEVER. A taint that was
 * loaded without a date counts only if `undated_count`, and then from time 0. */
Time taint_times_deadline(TaintTimes times, Tolerations tolerations, Time came, bool undated_count);
#endif
