/* pod_tolerations.h - the tolerations that a pod gains on its way into a cluster. */
#ifndef BERTH_MANIFEST_KUBERNETES_POD_TOLERATIONS_H
#define BERTH_MANIFEST_KUBERNETES_POD_TOLERATIONS_H
#include "manifest/kubernetes/admit.h"

/* Its own, then its flavor's, a DaemonSet's, the two default ones and its runtime class's. */
Tolerations pod_tolerations(Pool *pool, const PodSpec *pod, const PodAdmission *admission);

/* Whether they differ in nothing but their seconds. */
static inline bool tolerations_alike(const Toleration *a, const Toleration *b)
{
    return a->key == b->key && a->value == b->value && a->effects == b->effects;
}
#endif
