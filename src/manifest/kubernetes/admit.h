/* admit.h - from a pod template to a shape: the API server's admission of one pod. */
#ifndef BERTH_MANIFEST_KUBERNETES_ADMIT_H
#define BERTH_MANIFEST_KUBERNETES_ADMIT_H
#include "manifest/fields/context.h"
#include "model/kubernetes.h"
#include "util/json_writer.h"

typedef struct {
    Sym ns;
    Labels labels; /* the template's, and those that its owner adds */
    const Selector *owner_selector;
    bool stored; /* a pod with a uid: limit ranges and the runtime class are in it already */
    bool daemon; /* gets a DaemonSet's tolerations */
    int32_t priority;
    bool never_preempts;
    ObjectList limit_ranges; /* of its namespace */
    const RuntimeClass *runtime_class;
    uint32_t features_off;
    Labels flavor_labels; /* added to its node selector */
    Tolerations flavor_tolerations;
} PodAdmission;

typedef struct {
    const Shape *shape;  /* never NULL; it has the template's gates */
    const char *refusal; /* "field.path: why" a real API server would not make the pod, or NULL */
    uint32_t dropped;    /* the features that are off and that the template uses */
} Admitted;

Admitted admit_pod(Pool *pool, const PodTemplate *template, const PodAdmission *admission);
#endif
