/* binding.h - a workload on its way through the queue to the members. */
#ifndef BERTH_MODEL_BINDING_H
#define BERTH_MODEL_BINDING_H
#include "model/cluster.h"
#include "model/command.h"

typedef struct Binding Binding;
typedef struct QuotaJob QuotaJob;
typedef struct WaitGroup WaitGroup;

typedef enum {
    BINDING_UNMATCHED,
    BINDING_SUSPENDED,
    BINDING_GATED,
    BINDING_PENDING,
    BINDING_ADMITTING,
    BINDING_PAUSED,
    BINDING_SCHEDULED,
    BINDING_RUNNING,
    BINDING_FINISHED,
    BINDING_REJECTED,
    BINDING_FAILED,
    BINDING_STATE_COUNT
} BindingState;

typedef struct {
    Cluster *cluster;
    int32_t replicas;
} Assignment;
typedef LIST(Assignment) Assignments;

/* A binding's part in one member. It outlives its assignment, to keep the pods' numbering. */
struct Share {
    Binding *binding;
    Cluster *cluster;
    Links pods;         /* by `in_share`, oldest first */
    const Shape *shape; /* of the next pod; NULL until it is needed */
    int32_t replicas;   /* assigned */
    int32_t wanted;     /* delivered: it lags behind while dispatch is paused or a copy lingers */
    int32_t active;     /* pods that are gated, pending or running */
    int32_t running, terminating;
    int32_t succeeded; /* of a Job */
    int32_t spare;     /* pods beyond `wanted` that were loaded, and are left alone */
    uint32_t next_ordinal;
    bool assigned;
};

typedef struct {
    Sym name;
    CheckState state;
    bool defers;
    const char *message; /* or NULL */
    Time answer_at;      /* of a simulated controller, or NEVER */
} Check;

/* A member that the binding is leaving. */
typedef struct {
    Cluster *cluster;
    Time until; /* its pods there run on until then, or until all the others run */
} Eviction;

/* Room and quota that are kept for a binding. */
struct Reservation {
    Binding *binding;
    GArray *assignments; /* Assignment: all that it will have once it starts */
    GPtrArray *room;     /* Pod, POD_RESERVED */
    GPtrArray *victims;  /* Binding: planned, and not yet evicted */
    GPtrArray *awaited;  /* Pod: must exit before the start */
    Sym affinity_name;
    Time since;
    Time charged_until; /* idle room is accounted for up to here */
    int32_t evicted;    /* victims so far, needless if it never starts */
    bool evicting;      /* its checks have let the victims go */
    bool broken;        /* the plan must be redone */
    Link link;
};

struct Binding {
    Sym name;               /* "namespace/name-kind" */
    Cluster *home;          /* the member that its workload belongs to, or NULL */
    const Object *workload; /* NULL if there is only a ResourceBinding */
    const Object *record;   /* the ResourceBinding that was given, or NULL */
    const Object *policy;
    BindingState state;
    int32_t replicas;
    Syms gates;
    Labels flavors; /* resource to flavor, while it holds quota */
    Share **shares;
    Check *checks;
    uint32_t share_count, check_count;
    Reservation *reservation;
    int32_t attempt, evictions;
    Time arrived_at;                                /* before 0 for what was loaded from a dump */
    Time first_started_at, started_at, finished_at; /* NO_TIME until then */
    uint64_t revision;                              /* of the last event about it */
    HeapKey turn; /* its place in the queue: priority, arrival and serial number */
    bool suspended;

    /* The rest is the engine's own. */
    const Placement *placement; /* NULL: whole, to its home or the sole member */
    const Placement *applied;   /* at the last pass that succeeded */
    Sym affinity_name;
    Sym template_hash;
    const Shape *shape; /* without a member's overrides and features; NULL until needed */
    const char *note;   /* a message that the present state cannot tell */
    GArray *leaving;    /* Eviction, or NULL */
    Binding *namesake;  /* the next with this name, in another member */
    Binding *claimed_by;
    QuotaJob *quota_held, *quota_asked;
    WaitGroup *group;
    Link link, in_progress;
    HeapKey timer;
    Time placed_at, retry_at, replace_at, checks_since;
    int32_t retries, failures, refusals, succeeded;
    BindingState outcome; /* once it has ended */
    BindingState announced_state;
    bool ended, placed, due, fresh, never_preempts, moved, touched, unsaved, needs_pods;
    bool draining_quota, rolling, announced;
};

const char *binding_state_name(BindingState state);

static inline int32_t binding_priority(const Binding *binding)
{
    return binding->turn.priority;
}

/* The clusters that it has or, while it is Admitting, has reserved: Assignment, by name. */
GArray *binding_clusters(const Binding *binding);

Share *binding_share(const Binding *binding, const Cluster *cluster); /* or NULL */
Sym binding_policy_name(const Binding *binding);                      /* or NULL */
Sym binding_namespace(const Binding *binding);
Sym binding_workload_name(const Binding *binding);
ApiKind binding_workload_api(const Binding *binding);
#endif
