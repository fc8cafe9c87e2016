/* scaling.h - running the members' controllers on what their works have been sent. */
#ifndef BERTH_WORKLOADS_SCALING_H
#define BERTH_WORKLOADS_SCALING_H
#include "state/workload_ops.h"

/* Its controller has nothing to do while a work has its count of pods, and none is outdated. */
static inline bool workload_only_counts_pods(const Binding *binding)
{
    return !binding->spec.ops->per_node && !binding->spec.ops->has_stable_names;
}

static inline void work_scale_down(Engine *engine, Work *work)
{
    FOR_EACH_SET (set, work)
        if (work->sets[set].counts.active > 0 || work->status.replica_sets)
            work->binding->spec.ops->scale_down(engine, work, set);
}

/* False if a pod was not made because the binding has outgrown its grant. */
bool workload_scale_up(Engine *engine, Binding *binding);

void work_discard_unstarted_pods(Engine *engine, Work *work);     /* and frees their names */
void workload_free_names(Engine *engine, const Binding *deleted); /* its last pod has gone */
#endif
