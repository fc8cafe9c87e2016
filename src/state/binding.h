/* binding.h - a workload on its way through the queue to the members. */
#ifndef BERTH_MODEL_BINDING_H
#define BERTH_MODEL_BINDING_H
#include "model/command.h"
#include "queue/binding_queue.h"
#include "queue/quota/quota.h"

typedef struct Binding Binding;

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

/* A binding's part in one member. It outlives its assignment, to keep the pods' numbering. */
struct Work {
    Binding *binding;
    Cluster *cluster;
    Links pods;         /* by `in_work`, oldest first */
    const Shape *shape; /* where the member changes the binding's; NULL until it is needed */
    int32_t replicas;   /* assigned */
    int32_t wanted;     /* delivered: it lags behind while dispatch is paused or a copy lingers */
    int32_t active;     /* pods that are gated, pending or running */
    int32_t running, terminating;
    int32_t succeeded; /* of a Job */
    int32_t spare;     /* pods beyond `wanted` that were loaded, and are left alone */
    uint32_t next_ordinal;
    uint32_t listed; /* its place in spec.clusters, which breaks some ties */
    bool assigned;
    bool delivered;  /* the member has the workload */
    bool winds_down; /* pods have succeeded here, and no work was left for others to follow them */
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
    Time until;   /* or until all its other pods run */
    bool lingers; /* its pods there run on meanwhile */
} GracefulEvictionTask;

/* What a member makes its pods from, though the workload has changed. */
typedef struct {
    Cluster *cluster;
    const Shape *shape; /* without gates */
} EarlierTemplate;

/* A Deployment's pods of one template in one member, during a rolling update. */
typedef struct {
    const Shape *shape; /* of its first pod; NULL for a present set that has had none */
    int32_t replicas;
    int32_t sized_for;       /* the Deployment's replicas when that was decided */
    int32_t active, running; /* counted when they are needed */
    bool is_old;
} ReplicaSetState;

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
    bool admits;        /* it is for quota or checks, and not for room alone */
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
    Work **works;   /* by cluster id */
    Check *checks;
    uint32_t work_count, check_count;
    Reservation *reservation;
    int32_t attempt, evictions;
    Time arrived_at;                                /* before 0 for what was loaded from a dump */
    Time first_started_at, started_at, finished_at; /* NO_TIME until then */
    uint64_t revision;                              /* of the last event about it */
    uint64_t pods_revision;                         /* of the last event about one of its pods */
    HeapKey turn; /* its place in the queue: priority, arrival and serial number */
    bool suspended;

    bool deleted; /* only its terminating pods are left */

    /* The rest is the engine's own. First, what it asks for. */
    const Placement *placement; /* NULL: whole, to its home or the sole member */
    const Shape *shape;         /* without what a member changes; NULL until it is needed */
    Sym template_hash;
    bool never_preempts;

    /* Where it stands. */
    bool due;        /* it needs a scheduling pass */
    bool fresh;      /* one that starts from nothing */
    bool placed;     /* its works are the result of a pass */
    bool tentative;  /* made while it was gated or paused, so without room or admission */
    bool rolling;    /* some pods are outdated, or it has rollouts */
    bool unreviewed; /* they were loaded, and await a pass; over once the fleet has settled */
    bool ended;
    BindingState outcome;     /* once it has ended */
    const Placement *applied; /* at the last pass that succeeded */
    Sym affinity_name;
    const char *note;          /* a message that the present state cannot tell */
    GArray *leaving;           /* Eviction, or NULL */
    GArray *earlier_templates; /* EarlierTemplate, or NULL */
    GHashTable *rollouts;      /* Share to a GArray of ReplicaSetState; or NULL */
    int32_t admitted;          /* pods that quota and checks have let in; -1 before that */
    Amounts admitted_request;  /* of each of them */
    QuotaJob *quota_held, *quota_asked;
    Binding *claimed_by;          /* whose reservation has it as a victim */
    int32_t running, terminating; /* pods */
    int32_t succeeded, failures;  /* pods, towards a Job's end */
    const char *last_refusal;     /* by a node, of a pod that is gone from the listing; or NULL */
    int32_t refusals;             /* by nodes, in a row; they lengthen the back-off */
    int32_t retries;              /* asked for by checks */
    Time placed_at, retry_at;
    Time active_since; /* for a Job's deadline: when it was placed and free of holds */
    Time replace_at;
    Cluster *backs_off_in; /* the member that `replace_at` holds in; NULL for all */
    Time ran_since;        /* stands in for a start that ended before anyone saw it */
    HeapKey timer; /* the earliest of all that it waits for; `order` numbers bindings from birth */

    /* Bookkeeping. */
    Binding *namesake;       /* the next with this name, in another member */
    Binding *same_pod_names; /* the next whose pods are named alike */
    GPtrArray *adopted; /* the catalog's entries of its ReplicaSets and members' copies; or NULL */
    BindingGroup *group;
    Link link, as_enqueued, at_priority, as_vacating, as_unsaved;
    bool changed;          /* in the engine's list of that name */
    bool announced;        /* an event has told of it, and the tally counts it */
    bool moved;            /* an event is owed even if its state is the same */
    bool interrupted;      /* stopped since it last became Running */
    bool shares_pod_names; /* now or once */
    bool has_idle_pods;    /* Pending, and in no line */
};

#define FOR_EACH_WORK(work, binding)                                                               \
    for (Work **work##_at = (binding)->works, *work;                                               \
         work##_at && work##_at < (binding)->works + (binding)->work_count &&                      \
         (work = *work##_at, 1);                                                                   \
         work##_at++)

const char *binding_state_name(BindingState state);

static inline Binding *binding_of_job(const QuotaJob *job)
{
    return job->owner;
}

/* NULL gives NULL. */
static inline Binding *binding_of_turn(const HeapKey *turn)
{
    return turn ? HEAP_ITEM(turn, Binding, turn) : NULL;
}

static inline int32_t binding_priority(const Binding *binding)
{
    return binding->turn.priority;
}

/* Of its workload, which like its record it may lack. */
static inline bool binding_is_kind(const Binding *binding, Kind kind)
{
    return binding->workload && binding->workload->kind == kind;
}

/* Each of its members has all the replicas, and does all the work by itself. */
static inline bool binding_is_duplicated(const Binding *binding)
{
    return binding->placement && binding->placement->division == DIVISION_DUPLICATED;
}

static inline const Workload *binding_workload(const Binding *binding)
{
    return binding->workload ? binding->workload->spec : NULL;
}

static inline const ResourceBinding *binding_resource(const Binding *binding)
{
    return binding->record ? binding->record->spec : NULL;
}

static inline const Notes *binding_notes(const Binding *binding)
{
    return (binding->workload ? binding->workload : binding->record)->notes;
}

static inline bool work_backs_off(const Work *work, Time now)
{
    const Binding *binding = work->binding;
    return binding->replace_at > now &&
           (!binding->backs_off_in || binding->backs_off_in == work->cluster);
}

/* The clusters that it has or, while it is Admitting, has reserved: Assignment, by name. */
GArray *binding_clusters(const Binding *binding);

/* Where its work in the cluster is kept. If that holds NULL, the caller must put one there. */
Work **binding_open_work(Binding *binding, const Cluster *cluster);
Work *binding_work(const Binding *binding, const Cluster *cluster); /* or NULL */
/* From its arrival to its first start. NO_TIME if there was none, or a dump showed pods of it
 * running, which need not have been its first. */
Time binding_wait(const Binding *binding);
Sym binding_policy_name(const Binding *binding); /* or NULL */
Sym binding_namespace(const Binding *binding);
Sym binding_workload_name(const Binding *binding);
ApiKind binding_workload_api(const Binding *binding);

PodName pod_name(const Pod *pod); /* "namespace/name" */
#endif
