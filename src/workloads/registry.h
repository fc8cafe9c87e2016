/* registry.h - the controller of each kind of workload. */
#ifndef BERTH_WORKLOADS_REGISTRY_H
#define BERTH_WORKLOADS_REGISTRY_H
#include "state/workload_ops.h"

/* A kind that has none of its own runs as a ReplicaSet does, and so does a ResourceBinding without
 * its workload, for which NULL stands. */
const WorkloadOps *workload_ops_for(const Object *workload);
#endif
