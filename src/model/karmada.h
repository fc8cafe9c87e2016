/* karmada.h - the specs of Karmada's kinds. */
#ifndef BERTH_MODEL_KARMADA_H
#define BERTH_MODEL_KARMADA_H
#include "model/object.h"
#include "model/shape.h"

typedef enum {
    DIVISION_DUPLICATED,
    DIVISION_STATIC,
    DIVISION_DYNAMIC,
    DIVISION_AGGREGATED,
} Division;

typedef enum { READY_TRUE, READY_FALSE, READY_UNKNOWN } Readiness;
#define READINESS_NAMES "True False Unknown"

typedef struct PlacementRules PlacementRules; /* see placement_rules.h */
typedef struct OverridePolicy OverridePolicy; /* see override_policy.h */

#define DEFAULT_EVICTION_GRACE (10 * MINUTE)

BEGIN_SHARED
/* Shared: equal placements have one address. */
typedef struct {
    const PlacementRules *rules;
    Tolerations tolerations;
    int64_t division;
    Sym json; /* canonical text that placement_read() turns back into this placement */
} Placement;

typedef struct {
    Sym api_version, kind_name;
} ApiKind;
typedef LIST(ApiKind) ApiKinds;

typedef struct {
    Sym resource;
    int64_t allocatable, allocated;
    int64_t used; /* allocated and allocating */
} SummaryEntry;

typedef struct {
    LIST(SummaryEntry) entries; /* cpu, memory, ephemeral-storage, pods, then others */
    int64_t graded;             /* it has allocatableModelings */
} ResourceSummary;

/* One of a cluster's resource models: nodes that have at least this much free. */
typedef struct {
    Amounts minima;
    int64_t number;
    int64_t nodes; /* from allocatableModelings */
} Grade;
typedef LIST(Grade) Grades; /* by number */

typedef struct {
    Sym provider, region;
    Syms zones;
    Taints taints;
    TaintTimes taint_dates;         /* as a node's */
    ApiKinds apis;                  /* none: it serves every API */
    const ResourceSummary *summary; /* NULL if it has none */
    Grades grades;
    Sym version;
    uint32_t features_off; /* Feature bits */
    int32_t readiness;
    Labels conditions; /* type to status, for all but Ready */
    int64_t pulls;     /* syncMode: Pull */
} ClusterSpec;

/* Which members are kept from getting pods. */
typedef struct {
    Syms clusters;
    int64_t all;
} DispatchPause;

typedef struct {
    ApiKind api;
    Sym ns, name;
    const Selector *labels;
} ResourceSelector;
typedef LIST(ResourceSelector) ResourceSelectors;

typedef struct {
    Time toleration; /* of a member in which it is unhealthy */
    Time grace;      /* as an EvictionTask's */
} ApplicationFailover;

typedef struct {
    ResourceSelectors selectors;
    const Placement *placement;
    DispatchPause pause;
    const ApplicationFailover *application_failover; /* NULL for none */
    Syms dependent_overrides;
    Sym priority_class; /* schedulePriority.priorityClassName */
    int32_t priority;
    int16_t purge_directly; /* failover.cluster.purgeMode */
    int16_t is_lazy;        /* activationPreference */
} PropagationPolicy;

typedef struct {
    Sym cluster;
    int64_t replicas;
} NamedAssignment;
typedef LIST(NamedAssignment) NamedAssignments;

typedef struct {
    Sym cluster;
    Time grace; /* how long the old copy may run on: 10 minutes by default, 0, or NEVER */
} EvictionTask;
typedef LIST(EvictionTask) EvictionTasks;

typedef struct {
    ApiKind api; /* spec.resource, as are the next two */
    Sym name, uid;
    const Shape *shape;         /* from replicaRequirements; asks for nothing without them */
    const Placement *placement; /* never NULL */
    const Placement *applied;   /* the applied-placement annotation, or NULL */
    NamedAssignments clusters;
    EvictionTasks evictions;
    const ApplicationFailover *application_failover; /* NULL for none */
    DispatchPause pause;
    Sym affinity_name;  /* status.schedulerObservingAffinityName */
    Time reschedule_at; /* rescheduleTriggeredAt since 1970, or NO_TIME */
    int32_t replicas, priority;
    int8_t has_requirements, has_priority, suspended;
    int8_t fresh; /* reschedule_at is after lastScheduledTime */
    int8_t has_placement;
    int8_t purge_directly; /* failover.cluster.purgeMode */
    int8_t has_components;
    int8_t ignored; /* another scheduler's, or being deleted: it is never scheduled */
} ResourceBinding;

typedef struct {
    Sym binding, api_version; /* the usual name of its binding */
} RebalancedWorkload;
typedef const RebalancedWorkload *RebalancedRef;
typedef LIST(RebalancedRef) RebalancedWorkloads;

typedef struct {
    RebalancedWorkloads workloads; /* but for those that its status has a result for */
    Time time_to_live;             /* NEVER when not given */
} WorkloadRebalancer;
END_SHARED

static inline bool placement_counts_room(const Placement *placement)
{
    return placement->division == DIVISION_DYNAMIC || placement->division == DIVISION_AGGREGATED;
}

/* Whether a binding last placed under `applied` (may be NULL) is due a pass for that alone. */
bool placement_changed(const Placement *placement, const Placement *applied, Sym affinity_name);

/* 0 if none of them selects the workload, else 1 to 3: the higher, the more specific. */
int resource_selectors_rank(ResourceSelectors selectors, const Object *workload);

int policies_compare(const Object *a, const Object *b); /* by name, then by member */

/* The policy that claims a workload, out of both kinds; NULL if none does. */
const Object *policy_choose(ObjectList policies, const Object *workload);
#endif
