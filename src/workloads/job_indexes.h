/* job_indexes.h - which indexes of a Job are running, and which wait to run again. As in Karmada,
 * each member's Job numbers its own from 0. */
#ifndef BERTH_WORKLOADS_JOB_INDEXES_H
#define BERTH_WORKLOADS_JOB_INDEXES_H
#include "state/binding.h"

JobIndexes *job_indexes_new(void);
void job_indexes_put(JobIndexes *indexes, OpenIndex index);

/* If there are none yet, they start from the Job's status and the pods that it has. */
JobIndexes *job_indexes_ensure(Work *work);

/* The indexes that the Job's status lists hold only below this. */
static inline int32_t job_status_end(const Binding *binding)
{
    return binding->progress.least_completions ? binding->progress.least_completions : INT32_MAX;
}

OpenIndex *job_index_held_by(const Pod *pod); /* or NULL */
int32_t job_index_of(const Pod *pod);         /* or -1 */

/* The lowest that waits for a pod, beyond the one given; it is opened if need be. */
OpenIndex *job_index_after(Work *work, int32_t index);
void job_index_begin(Work *work, OpenIndex *index, const Pod *pod);

/* Each takes the pod's index from it, if it has one. The first returns that, now waiting, or NULL.
 */
OpenIndex *job_index_give_back(const Pod *pod);
bool job_index_succeed(const Pod *pod);              /* false if its success does not count */
void job_index_fail(Work *work, OpenIndex *waiting); /* for good */

void job_index_delay(Work *work, OpenIndex *waiting, Time until);
/* The waiting ones whose delay is over, lowest first. Returns when the next is, or NEVER. */
Time job_indexes_gather_due(const JobIndexes *indexes, Time now, GPtrArray *due);
int32_t job_indexes_drop_waiting(JobIndexes *indexes, int32_t first); /* returns how many */
#endif
