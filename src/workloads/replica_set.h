/* replica_set.h - keeping so many interchangeable pods, as the ReplicaSet controller's
 * manageReplicas does. Other kinds build on this. */
#ifndef BERTH_WORKLOADS_REPLICA_SET_H
#define BERTH_WORKLOADS_REPLICA_SET_H
#include "state/workload_ops.h"

void replicas_scale_down(Engine *engine, Work *work, unsigned set);
void replicas_delete(Engine *engine, Work *work, unsigned set,
                     int64_t count); /* of its active pods */
/* Under the Recreate strategy, outdated pods go before any is made. */
void replicas_scale_up(PodControl *control, int32_t desired);
#endif
