/* pod_requests.h - a pod's resources, summed as kube-scheduler, the kubelet and Karmada do. */
#ifndef BERTH_MANIFEST_KUBERNETES_POD_REQUESTS_H
#define BERTH_MANIFEST_KUBERNETES_POD_REQUESTS_H
#include "manifest/kubernetes/pod_spec.h"

/* Sets the shape's four lists of amounts, its storage limit and its QoS class. False if the
 * pod names over MOST_RESOURCES resources, of which the rest are left out. */
bool pod_requests_add_up(Pool *pool, const PodSpec *pod, bool counts_storage, Shape *shape);
#endif
