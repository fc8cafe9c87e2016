/* kubernetes.h - the specs of Kubernetes' own kinds, as far as they bear on placement. */
#ifndef BERTH_MODEL_KUBERNETES_H
#define BERTH_MODEL_KUBERNETES_H
#include "model/shape.h"

/* Behaviour that a member's version or feature gates can switch off. Bits. */
typedef enum {
    FEATURE_SCHEDULING_GATES = 1 << 0,
    FEATURE_SIDECARS = 1 << 1,
    FEATURE_POD_LEVEL_RESOURCES = 1 << 2,
    FEATURE_SPREAD_NODE_POLICIES = 1 << 3,
    FEATURE_SPREAD_LABEL_KEYS = 1 << 4,
    FEATURE_AFFINITY_LABEL_KEYS = 1 << 5,
    FEATURE_STORAGE_ISOLATION = 1 << 6,
} Feature;

typedef enum { PHASE_NONE, PHASE_PENDING, PHASE_RUNNING, PHASE_SUCCEEDED, PHASE_FAILED } Phase;
typedef enum { UPDATE_ROLLING, UPDATE_RECREATE, UPDATE_ON_DELETE } UpdateStrategy;

typedef struct PodSpec PodSpec; /* containers and constraints before admission */
typedef struct RuntimeClass RuntimeClass;
typedef struct LimitRange LimitRange;
typedef struct NodePool NodePool;

BEGIN_SHARED
typedef struct {
    int32_t value; /* -1: not given */
    int32_t is_percent;
} IntOrPercent;

typedef struct {
    const PodSpec *spec;
    Labels labels;
    Syms gates; /* sorted */
    Sym priority_class, runtime_class, scheduler_name;
    Sym node_name;    /* NULL for a resident */
    Sym hash;         /* of the template as written, for the kinds that roll */
    int32_t priority; /* spec.priority, if has_priority */
    int16_t has_priority;
    int16_t never_preempts; /* spec.preemptionPolicy */
} PodTemplate;

/* Pods that are made from one template: Kueue's PodSet, and Karmada's Component. */
typedef struct {
    Sym name; /* NULL for the only set of a workload */
    const PodTemplate *template;
    int64_t count;
} PodSet;
typedef LIST(PodSet) PodSets;

typedef struct {
    /* `set_name`, `template` and `replicas` are its first pod set, and most kinds have no other. */
    PodSets further_sets;
    Sym set_name;
    const PodTemplate *template; /* a Pod's is the pod itself */
    const Selector *selector;
    int32_t replicas; /* a Job's parallelism; 1 for a Pod; 0 for a DaemonSet */
    int32_t strategy; /* UpdateStrategy; ON_DELETE for kinds that never roll */
    IntOrPercent max_surge, max_unavailable;
    int32_t ordered, first_ordinal; /* StatefulSet: OrderedReady, and ordinals.start */

    /* Job */
    int32_t completions; /* -1: not given */
    int32_t backoff_limit;
    int32_t succeeded, failed; /* from its status */
    int16_t suspend, complete, has_failed, replaces_terminating;
    Time active_deadline, time_to_live; /* NEVER when not given */

    /* Pod, from its status */
    Sym resident_on; /* spec.nodeName, if it also has a phase */
    Time started;    /* startTime since 1970, or NO_TIME */
    Sym nominated_to;
    int32_t phase;
    int32_t preempted; /* the scheduler has chosen it as a victim */
} WorkloadSpec;

typedef struct {
    Sym name; /* one entry for each name of an image */
    int64_t size;
} Image;

typedef struct {
    Amounts capacity, allocatable;
    Taints taints;
    LIST(Image) images;
    int64_t unschedulable;
} NodeSpec;

typedef struct {
    int32_t value;
    int16_t global_default, never_preempts;
} PriorityClass;

typedef struct {
    const Selector *selector;
    IntOrPercent min_available, max_unavailable;
    int64_t allowed; /* status.disruptionsAllowed, or -1 without a status */
} DisruptionBudget;
END_SHARED

#define MOST_POD_SETS 10

static inline unsigned workload_set_count(const WorkloadSpec *workload)
{
    return 1 + (unsigned)workload->further_sets.count;
}

static inline PodSet workload_pod_set(const WorkloadSpec *workload, unsigned set)
{
    return set > 0 ? workload->further_sets.at[set - 1]
                   : (PodSet){workload->set_name, workload->template, workload->replicas};
}

/* Each of these compares their pod sets, one by one. */
bool workloads_have_same_sets(const WorkloadSpec *a, const WorkloadSpec *b); /* by name */
bool workloads_have_same_templates(const WorkloadSpec *a, const WorkloadSpec *b);
bool workloads_have_same_counts(const WorkloadSpec *a, const WorkloadSpec *b);

/* A percentage is taken of `total`. */
static inline int32_t int_or_percent_of(IntOrPercent amount, int32_t total, bool round_up)
{
    if (!amount.is_percent)
        return amount.value;
    return (int32_t)MIN(((int64_t)amount.value * total + (round_up ? 99 : 0)) / 100, INT32_MAX);
}
#endif
