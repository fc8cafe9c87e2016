/* kueue.h - the specs of Kueue's kinds. */
#ifndef BERTH_MODEL_KUEUE_H
#define BERTH_MODEL_KUEUE_H
#include "model/shape.h"

typedef enum { STOP_NONE, STOP_HOLD, STOP_HOLD_AND_DRAIN } StopPolicy;

/* Whom a job may preempt. */
typedef enum { PREEMPT_NEVER, PREEMPT_LOWER, PREEMPT_LOWER_OR_NEWER, PREEMPT_ANY } QuotaPreemption;

#define NO_QUOTA_LIMIT (-1)

BEGIN_SHARED
typedef struct {
    Sym resource;
    int64_t nominal, borrowing_limit, lending_limit; /* a limit may be NO_QUOTA_LIMIT */
} QuotaLimits;

typedef struct {
    Sym flavor;
    LIST(QuotaLimits) resources; /* one for each resource that its group covers */
} FlavorQuota;

typedef struct {
    Syms resources;
    LIST(FlavorQuota) flavors; /* in the order in which they are tried */
} ResourceGroup;
typedef LIST(ResourceGroup) ResourceGroups;

typedef struct {
    Sym check;
    Syms flavors; /* none: on all */
} CheckRule;
typedef LIST(CheckRule) CheckRules;

/* Of a ClusterQueue or a Cohort, which has only a parent and groups. */
typedef struct {
    Sym cohort;
    ResourceGroups groups;
    const Selector *namespaces;
    CheckRules checks;
    int32_t stop_policy;
    int32_t within_queue, reclaim, while_borrowing; /* QuotaPreemption */
    int32_t borrowing_threshold; /* the highest priority that is preempted while borrowing */
    bool strict;                 /* StrictFIFO */
    bool passes_borrowing;       /* whenCanBorrow: TryNextFlavor */
    bool passes_preempting;      /* whenCanPreempt: TryNextFlavor */
    bool prefers_preempting;     /* preference: PreemptionOverBorrowing */
} QuotaSpec;

typedef struct {
    Labels node_labels;
    Taints node_taints;
    Tolerations tolerations;
} ResourceFlavor;

typedef struct {
    Sym cluster_queue;
    int64_t stop_policy;
} LocalQueue;

typedef struct {
    int64_t defers; /* preemptionPolicy: AfterCheckPassedOrOnDemand */
} AdmissionCheck;
END_SHARED
#endif
