/* kubelet.h - the kubelet's judgements. Nothing here changes anything, and reserved room is not
 * seen: a node knows only the pods that it runs. */
#ifndef BERTH_MEMBER_KUBELET_H
#define BERTH_MEMBER_KUBELET_H
#include "model/cluster.h"

#define STORAGE_CHECK_DELAY (10 * SECOND)

/* Admission of a pod that did not come from the scheduler. Returns the refusal, in the pool, or
 * NULL; then `victims` has gained the pods that a critical pod needs gone. */
Sym kubelet_admit(Pool *pool, const Node *node, const Shape *shape, GPtrArray *victims);

/* The next running pod to evict for its local storage, with the reason; NULL when all is well. */
Pod *kubelet_storage_victim(Pool *pool, const Node *node, Sym *reason);

/* The berth.sim/storage-used of the pod's own object, or else of its workload. */
int64_t pod_storage_used(const Pod *pod);
#endif
