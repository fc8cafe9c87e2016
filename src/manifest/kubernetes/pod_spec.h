/* pod_spec.h - a pod's spec as it was written, with its defaults but before admission. */
#ifndef BERTH_MANIFEST_KUBERNETES_POD_SPEC_H
#define BERTH_MANIFEST_KUBERNETES_POD_SPEC_H
#include "manifest/fields/resources.h"

#define VOLUME_CLAIMS_WARNING                                                                      \
    "volume claims are not simulated: pods are placed wherever their volumes may be"

typedef enum { RESTART_ALWAYS, RESTART_ON_FAILURE, RESTART_NEVER } RestartPolicy;

BEGIN_SHARED
/* The labels of the pod whose values admission adds to a selector. */
typedef struct {
    Syms match, mismatch;
} LabelKeys;

typedef struct {
    SpreadConstraint constraint;
    LabelKeys keys;
} KeyedSpread;
typedef LIST(KeyedSpread) KeyedSpreads;

typedef struct {
    PodTerm term;
    LabelKeys keys;
} KeyedTerm;
typedef LIST(KeyedTerm) KeyedTerms;

/* Topology spread constraints and inter-pod affinity. */
typedef struct {
    KeyedSpreads spread;
    KeyedTerms required, forbidden, preferred;
} PodRelations;

struct PodSpec {
    Containers containers;
    ResourceRequirements resources;
    ResourceList overhead;
    Labels node_selector;
    NodeAffinity affinity;
    Tolerations tolerations;
    const PodRelations *relations; /* NULL for none */
    Time grace;
    Time deadline;     /* activeDeadlineSeconds, or NEVER */
    uint32_t features; /* the Feature bits that it uses */
    int16_t host_network, restart_policy;
};

struct RuntimeClass {
    Sym handler;
    ResourceList overhead;
    Labels node_selector;
    Tolerations tolerations;
};
END_SHARED

/* The parts of a spec that have files of their own; each adds to `pod->features`. */
void containers_read(Decoder *decoder, Value *spec, PodSpec *pod);
void pod_relations_read(Decoder *decoder, Value *spec, Value *affinity, PodSpec *pod);

/* All of a template but its labels and hash. The spec is in `pod`, for the caller to amend; then
 * pod_template_share() puts both in the pool. */
PodTemplate pod_template_read(Decoder *decoder, Value *spec, PodSpec *pod);
const PodTemplate *pod_template_share(Pool *pool, PodTemplate template, const PodSpec *pod);

/* With one more container, as an operator adds it. */
const PodTemplate *pod_template_with_container(Pool *pool, const PodTemplate *template,
                                               Container container);
#endif
