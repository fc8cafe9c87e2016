/* pod_os.h - a pod's spec.os. kube-scheduler ignores it, and a kubelet of another system refuses
 * the pod. That refusal is not simulated, so the reader warns wherever it could come about. */
#ifndef BERTH_MANIFEST_KUBERNETES_POD_OS_H
#define BERTH_MANIFEST_KUBERNETES_POD_OS_H
#include "manifest/kubernetes/pod_spec.h"

#define OS_LABEL "kubernetes.io/os"

void pod_os_read(Decoder *decoder, Value *spec, const PodSpec *pod);
void pod_os_note_node(Decoder *decoder, const Value *node);
#endif
