/* deployment.h - a Deployment. During a rolling update each template has a ReplicaSet, which
 * replaces its own pods, and the update only moves replicas between them. It follows the Deployment
 * controller's rolloutRolling and scale. */
#ifndef BERTH_WORKLOADS_DEPLOYMENT_H
#define BERTH_WORKLOADS_DEPLOYMENT_H
#include "state/work.h"

#define FOR_EACH_REPLICA_SET(set, sets)                                                            \
    for (ReplicaSetState *set = (ReplicaSetState *)(void *)(sets)->data;                           \
         set < (ReplicaSetState *)(void *)(sets)->data + (sets)->len; set++)

int32_t deployment_pods_missing(const Work *work, const ReplicaSetState *old, int32_t count);
bool deployment_sets_are_possible(const Work *work, GArray *sets); /* for those from a database */
#endif
