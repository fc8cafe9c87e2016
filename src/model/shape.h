/* shape.h - all that scheduling knows of a pod, after the API server's defaults and admission.
 * Shapes are shared in the pool: pods that must be treated alike have the same address here. */
#ifndef BERTH_MODEL_SHAPE_H
#define BERTH_MODEL_SHAPE_H
#include "model/amounts.h"
#include "model/labels.h"
#include "model/taints.h"

typedef enum { PROTOCOL_TCP, PROTOCOL_UDP, PROTOCOL_SCTP } Protocol;
typedef enum { QOS_BEST_EFFORT, QOS_BURSTABLE, QOS_GUARANTEED } Qos;

#define PRIORITY_HIGHEST_OF_USERS 1000000000
#define PRIORITY_CRITICAL 2000000000

BEGIN_SHARED
typedef struct {
    Requirements labels, fields; /* with neither, the term matches nothing */
    int64_t weight;              /* of a preferred term */
} NodeTerm;
typedef LIST(NodeTerm) NodeTerms;

typedef struct {
    NodeTerms required; /* any one must match; none: no requirement */
    NodeTerms preferred;
} NodeAffinity;

/* The part of a shape that is judged against Node objects alone, whatever runs on them. */
typedef struct {
    Labels node_selector;
    NodeAffinity affinity;
    Tolerations tolerations;
    Syms images;   /* of init containers and containers, repeats kept, ":latest" supplied */
    Sym node_name; /* a pinned pod's; NULL for a resident, so that residents share shapes */
    Sym scheduler_name;
    Syms zero_requests; /* extended resources that are named, and add up to nothing */
} NodeRules;

typedef struct {
    Sym address; /* SYM_ANY_ADDRESS by default */
    int32_t port, protocol;
} HostPort;
typedef LIST(HostPort) HostPorts;

typedef struct {
    Sym key;
    const Selector *selector;      /* matchLabelKeys are merged in */
    int32_t max_skew, min_domains; /* min_domains is 1 by default */
    int32_t hard;                  /* DoNotSchedule */
    int16_t honors_affinity, honors_taints;
} SpreadConstraint;
typedef LIST(SpreadConstraint) SpreadConstraints;

typedef struct {
    Sym key;
    const Selector *selector; /* matchLabelKeys and mismatchLabelKeys are merged in */
    Syms namespaces;          /* the pod's own, if the term gave neither this nor the next */
    const Selector *namespace_selector;
    int64_t weight; /* of a preferred term; negative for anti-affinity */
} PodTerm;
typedef LIST(PodTerm) PodTerms;

typedef struct {
    PodTerms required, forbidden, preferred;
} PodAffinity;

/* What a few pods say of their own course. */
typedef struct {
    Time ready_after; /* NO_TIME: as its workload says */
    Time deadline;    /* activeDeadlineSeconds, or NEVER */
    int64_t deletion_cost;
} PodLife;

typedef struct {
    const NodeRules *rules;
    Sym ns;
    Labels labels;
    const Selector *owner_selector; /* of its ReplicaSet, StatefulSet or ReplicationController */
    Syms gates;                     /* sorted */

    Amounts request;         /* without zeros; always has one of `pods` */
    Amounts summary_request; /* as Karmada adds it up; without zeros or `pods` */
    /* What NodeResourcesFit scores, with its stand-ins for omitted cpu and memory: of the pod
     * being placed, and of a pod already on the node. */
    Amounts scored_incoming, scored_bound;
    int64_t storage_limit; /* INT64_MAX for none */

    HostPorts ports;
    SpreadConstraints spread;
    const PodAffinity *affinity; /* NULL without terms */
    const PodLife *life;         /* NULL if it says none of that */

    Time grace;
    int32_t priority;
    int16_t never_preempts, qos;
} Shape;
END_SHARED

bool node_term_matches(const NodeTerm *term, Sym node_name, Labels node_labels);
bool node_terms_allow(NodeTerms required, Sym node_name, Labels node_labels);
/* The node selector and the required node affinity. */
bool node_rules_select(const NodeRules *rules, Sym node_name, Labels node_labels);

bool host_ports_conflict(HostPorts a, HostPorts b);

/* The only way into the pool. Its parts, and above all `request`, must be there already. */
const Shape *shape_share(Pool *pool, const Shape *shape);
const Shape *shape_with_gates(Pool *pool, const Shape *shape, Syms gates);
#endif
