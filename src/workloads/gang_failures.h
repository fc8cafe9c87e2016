/* gang_failures.h - what a gang's policy makes of a pod that has failed. */
#ifndef BERTH_WORKLOADS_GANG_FAILURES_H
#define BERTH_WORKLOADS_GANG_FAILURES_H
#include "state/workload_ops.h"

void gang_pod_failed(Engine *engine, const Pod *pod, PodFailure failure);
void gang_restart(Engine *engine, Work *work); /* stops the pods that a failure has condemned */
const char *gang_failure(const Binding *binding);
#endif
