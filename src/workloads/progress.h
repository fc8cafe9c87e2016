/* progress.h - how much a workload has left to do, and whether it is ready or has ended: the status
 * that Karmada collects from the members. */
#ifndef BERTH_WORKLOADS_PROGRESS_H
#define BERTH_WORKLOADS_PROGRESS_H
#include "state/workload_ops.h"
#include "util/numbers.h"

void workload_take_status(Binding *binding); /* the counts of ended pods that it was loaded with */
void work_take_success(Work *work, unsigned set); /* of a gang's pod in a dump */
void workload_keep_loaded_pods(Work *work);       /* also those beyond what was dispatched */

void workload_pod_succeeded(Engine *engine, const Pod *pod);
void workload_pod_stopped(const Pod *pod);
void workload_resume_everywhere(Binding *binding); /* no member winds down any longer */
void work_forget_spare_pods(Work *work);

/* The pods of a set that must yet succeed in all members; INT32_MAX if there is no such limit. */
int32_t workload_pods_left(const Binding *binding, unsigned set);
/* Likewise for one copy of a Duplicated binding: the work's or, with NULL, a new one. */
int32_t copy_pods_left(const Binding *binding, const Work *work, unsigned set);
int32_t workload_active_pods(const Binding *binding, unsigned set); /* in its assigned members */

/* How many more pods of the set may be made, over all works that count together. */
int32_t workload_pods_to_begin(const Binding *binding, unsigned set);

/* How many active pods the work should have. */
static inline int32_t work_pods_desired(const Work *work, unsigned set, int32_t to_begin)
{
    const WorkSet *there = &work->sets[set];
    if (work->status.meets_success_policy)
        return 0;
    if (binding_is_duplicated(work->binding))
        return (int32_t)lesser(there->spec.count, copy_pods_left(work->binding, work, set));
    return (int32_t)MIN(there->spec.count, (int64_t)there->counts.active + to_begin);
}

/* These two are true of a work that is not assigned. */
static inline bool work_set_is_running(const Work *work, unsigned set, int32_t to_begin)
{
    const WorkSet *there = &work->sets[set];
    int32_t running = there->counts.bound - there->counts.lost;
    return !work->target.assigned ||
           (running >= there->counts.active && !work->status.lacks_pod &&
            (running >= there->spec.count || running >= work_pods_desired(work, set, to_begin)));
}

static inline bool work_pods_are_ready(const Work *work)
{
    return !work->target.assigned || work_counts(work).ready >= work_counts(work).active;
}

int32_t workload_replicas(const Binding *binding); /* what a pass would ask for now */
bool workload_is_running(const Engine *engine,
                         const Binding *binding); /* each pod is on a node that is up */
bool workload_is_ready(const Engine *engine, const Binding *binding); /* and is ready */
bool workload_is_complete(const Binding *binding);                    /* no pod is left to run */
WorkloadOutcome workload_outcome(Engine *engine, const Binding *binding);

/* When its outcome may change by itself; or NEVER. */
static inline Time workload_deadline(const Binding *binding)
{
    return binding->spec.ops->deadline ? binding->spec.ops->deadline(binding) : NEVER;
}

static inline bool workload_awaits_exits(const Binding *binding)
{
    return binding->spec.ops->awaits_exits && binding->spec.ops->awaits_exits(binding);
}
#endif
