/* gang_failures.h - what a gang's policy makes of a pod that has failed. */
#ifndef BERTH_WORKLOADS_GANG_FAILURES_H
#define BERTH_WORKLOADS_GANG_FAILURES_H
#include "state/workload_ops.h"

void gang_pod_failed(Engine *engine, const Pod *pod, PodFailure failure);
void gang_restart(Engine *engine, Work *work); /* stops the pods that a failure has condemned */
const char *gang_failure(const Binding *binding);

/* A Volcano policy may wait for a timeout, which ends early once the set's pods have their nodes.
 */
void gang_watch_pending_pods(const Engine *engine, Work *work, unsigned set);
void gang_follow_timeout(Engine *engine, Work *work);

static inline Time gang_timeout(const Work *work) /* when it is over; or NEVER */
{
    return work->status.gang ? work->status.gang->delayed.at : NEVER;
}
#endif
