/* kubernetes.h - the specs of Kubernetes' own kinds, as far as they bear on placement. */
#ifndef BERTH_MODEL_KUBERNETES_H
#define BERTH_MODEL_KUBERNETES_H
#include "model/gang.h"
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
typedef enum { ACTION_COUNT, ACTION_IGNORE, ACTION_FAIL_INDEX, ACTION_FAIL_JOB } FailureAction;

typedef struct PodSpec PodSpec; /* containers and constraints before admission */
typedef struct Annotations Annotations;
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
    const Annotations *annotations; /* NULL for a Pod, whose object has them */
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
    Sym name; /* as Kueue names it; NULL stands for `main` */
    const PodTemplate *template;
    int64_t count;
} PodSet;
typedef LIST(PodSet) PodSets;

typedef LIST(int64_t) SetCounts; /* by pod set */

/* How a workload's pods belong together, and how Kueue counts them. */
typedef struct {
    const GangPolicy *gang; /* NULL unless they work only together */
    Sym priority_class;     /* of the whole, as in Kubeflow's schedulingPolicy; or NULL */
    Sym name_label;         /* the key under which its pods bear its name, or NULL */
    SetCounts charged;      /* the pods that an AppWrapper declares; none: those that it has */
    SetCounts group;        /* of one group of a LeaderWorkerSet, if each is admitted by itself */
    const struct Composition *composition; /* of a pod group; else NULL */
    int32_t groups;                        /* how many of those its pod sets add up to */
    int32_t min_count;      /* the fewest pods that a Job may be admitted with; 0: only all */
    int32_t is_indivisible; /* it goes whole to one member, even if it has one pod set */
    int32_t keeps_groups;   /* a group that loses a pod is not made anew */
    Syms sources;           /* by pod set, the JSON of its template; none: it is at spec.template */
} Grouping;

/* A rule of a Job's podFailurePolicy. The only exit code of a failed pod is that of SIGKILL. */
typedef struct {
    int32_t action;       /* FailureAction */
    int16_t on_kill;      /* it matches a pod whose containers were killed */
    int16_t on_disrupted; /* it matches one that has the condition DisruptionTarget */
    Sym condition;        /* it matches every pod, by a condition that all have; or NULL */
} FailureRule;
typedef LIST(FailureRule) FailureRules;

typedef struct {
    int32_t first, last;
} IndexRange;
typedef LIST(IndexRange) IndexRanges; /* ascending, and apart */

typedef struct {
    IndexRanges indexes; /* none: any */
    int64_t count;       /* of them that must succeed */
} SuccessRule;
typedef LIST(SuccessRule) SuccessRules;

/* What decides a Job's end, beyond its completions and its backoffLimit. */
typedef struct JobPolicy {
    FailureRules failure_rules;
    SuccessRules success_rules;
    int32_t limit_per_index;    /* -1: not given */
    int32_t max_failed_indexes; /* INT32_MAX when not given */
    int32_t is_indexed;
    int32_t syncs_completions; /* Kueue sets them to the parallelism that it admits */
} JobPolicy;

typedef struct {
    /* `set_name`, `template` and `replicas` are its first pod set, and most kinds have no other. */
    PodSets further_sets;
    Sym set_name;
    const PodTemplate *template; /* a Pod's is the pod itself */
    const Grouping *grouping;    /* NULL if it says none of that */
    const Selector *selector;
    int32_t replicas; /* a Job's parallelism; 1 for a Pod; 0 for a DaemonSet */
    int32_t strategy; /* UpdateStrategy; ON_DELETE for kinds that never roll */
    IntOrPercent max_surge, max_unavailable;
    int32_t ordered, first_ordinal; /* StatefulSet: OrderedReady, and ordinals.start */
    int32_t partition, paused;      /* of a StatefulSet, and of a Deployment */
    Time min_ready;

    /* How far its rollout was when it was dumped. */
    Sym revision; /* a ReplicaSet's template, hashed as its owner's is; else updateRevision */
    int64_t revision_number; /* a ReplicaSet's, or 0 */

    /* Job */
    int32_t completions; /* -1: not given */
    int32_t backoff_limit;
    int32_t succeeded, failed; /* from its status */
    int16_t suspend, complete, has_failed, replaces_terminating;
    Time active_deadline, time_to_live;            /* NEVER when not given */
    const JobPolicy *policy;                       /* NULL for none */
    IndexRanges completed_indexes, failed_indexes; /* from its status, if it is Indexed */

    const struct Membership *membership; /* of a Pod in a pod group; else NULL */

    /* Pod, from its status */
    Sym resident_on; /* spec.nodeName, if it also has a phase */
    Time started;    /* startTime since 1970, or NO_TIME */
    Sym nominated_to;
    int32_t phase;
    int8_t disrupted;       /* it has the condition DisruptionTarget */
    int8_t preempted;       /* and that from the scheduler */
    int8_t unready;         /* it has the condition Ready, and not as True */
    int8_t uncounted;       /* it has the finalizer by which its Job has yet to count it */
    int64_t index_failures; /* of the pods before it, under backoffLimitPerIndex */
} WorkloadSpec;

typedef struct {
    Sym name; /* one entry for each name of an image */
    int64_t size;
} Image;

typedef struct {
    Amounts capacity, allocatable;
    Taints taints;
    TaintTimes taint_dates; /* since 1970, of the NoExecute taints that have a timeAdded */
    LIST(Image) images;
    int32_t unschedulable;
    int32_t unreachable;    /* its kubelet has stopped reporting */
    Time unreachable_since; /* since 1970, or NO_TIME */
    Time last_report;       /* likewise: the newest time in its conditions */
} NodeSpec;

typedef struct {
    int32_t value;
    int16_t global_default, never_preempts;
} PriorityClass;

typedef struct {
    const Selector *selector;
    IntOrPercent min_available, max_unavailable;
    int32_t allowed; /* status.disruptionsAllowed, or -1 without a status */
    int32_t always_allows_unhealthy;
} DisruptionBudget;
END_SHARED

#define MOST_POD_SETS 64
#define MOST_JOB_RULES 20

static inline unsigned workload_set_count(const WorkloadSpec *workload)
{
    return 1 + (unsigned)workload->further_sets.count;
}

static inline PodSet workload_pod_set(const WorkloadSpec *workload, unsigned set)
{
    return set > 0 ? workload->further_sets.at[set - 1]
                   : (PodSet){workload->set_name, workload->template, workload->replicas};
}

static inline const Grouping *workload_grouping(const WorkloadSpec *workload)
{
    static const Grouping none;
    return workload && workload->grouping ? workload->grouping : &none;
}

static inline bool workload_is_indivisible(const WorkloadSpec *workload)
{
    return workload->further_sets.count > 0 || workload_grouping(workload)->is_indivisible;
}

int32_t workload_scale(const WorkloadSpec *workload); /* spec.replicas, which may count groups */

/* Each of these compares their pod sets, one by one. */
bool workloads_have_same_sets(const WorkloadSpec *a, const WorkloadSpec *b); /* by name */
bool workloads_have_same_templates(const WorkloadSpec *a, const WorkloadSpec *b);
bool workloads_have_same_counts(const WorkloadSpec *a, const WorkloadSpec *b);

static inline bool job_is_indexed(const WorkloadSpec *job)
{
    return job->policy && job->policy->is_indexed;
}

/* A percentage is taken of `total`. */
static inline int32_t int_or_percent_of(IntOrPercent amount, int32_t total, bool round_up)
{
    if (!amount.is_percent)
        return amount.value;
    return (int32_t)MIN(((int64_t)amount.value * total + (round_up ? 99 : 0)) / 100, INT32_MAX);
}

int32_t index_ranges_count(IndexRanges ranges);
const IndexRange *index_ranges_find(IndexRanges ranges, int32_t index); /* or NULL */
int32_t index_ranges_overlap(IndexRanges a, IndexRanges b); /* how many indexes are in both */

#endif
