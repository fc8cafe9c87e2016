/* registry.h - the controller of each kind of workload. */
#ifndef BERTH_WORKLOADS_REGISTRY_H
#define BERTH_WORKLOADS_REGISTRY_H
#include "state/workload_ops.h"

extern const WorkloadOps bare_pod_ops, daemon_set_ops, deployment_ops, job_ops, replica_set_ops,
    stateful_set_ops;

/* A kind that has none of its own runs as a ReplicaSet does, and so does a ResourceBinding without
 * its workload, for which NULL stands. */
const WorkloadOps *workload_ops_for(const Object *workload);
#endif
