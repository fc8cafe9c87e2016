/* work_done.h - how far a gang, or a workload with checkpoints, has got. */
#ifndef BERTH_EXPLAIN_WORK_DONE_H
#define BERTH_EXPLAIN_WORK_DONE_H
#include "state/binding.h"
#include "state/options.h"

/* Of the gang, or else of the pod that is furthest behind among those that have begun. */
typedef struct {
    bool is_told; /* false for any other workload, and for one that has ended */
    Time done, saved;
    Time total;    /* or NEVER */
    Time interval; /* between checkpoints, or NEVER */
} WorkDone;

WorkDone engine_work_done(const Engine *engine, const Binding *binding);
#endif
