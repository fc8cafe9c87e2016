/* binding.h - a workload on its way through the queue to the members, as the records that Karmada
 * and Kueue keep apart. Anyone may read a record, and one folder or file writes it. */
#ifndef BERTH_STATE_BINDING_H
#define BERTH_STATE_BINDING_H
#include "model/command.h"
#include "model/flavors.h"
#include "model/pod_group.h"
#include "queue/binding_queue.h"
#include "queue/quota/quota.h"
#include "state/work.h"

typedef struct WorkloadOps WorkloadOps;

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

/* What it asks for. Written by intake/. */
typedef struct {
    const Object *workload;         /* NULL if there is only a ResourceBinding */
    const Object *resource_binding; /* the one that was given, or NULL */
    const Object *policy;           /* the last, if it is `unclaimed` */
    const WorkloadOps *ops;
    Cluster *home;              /* the member that its workload belongs to, or NULL */
    const Placement *placement; /* NULL: whole, to its home or the sole member */
    ObjectList overrides;       /* the override policies that select it */
    GPtrArray *adopted; /* the catalog's entries of its ReplicaSets and members' copies; or NULL */
    struct Roster *roster; /* of a pod group; else NULL */
    Syms gates;
    Sym template_hash;
    Time arrived_at; /* before 0 for what was loaded from a dump */
    HeapKey turn;    /* its place in the queue: priority, arrival and serial number */
    bool suspended;
    bool never_preempts;
    bool unclaimed;       /* it has lost its policy, so Karmada neither schedules nor updates it */
    bool awaits_override; /* one of its policy's dependentOverrides is absent */
    bool change_is_held;  /* its workload came or changed during that wait */
    bool awaits_manifest; /* it is from a dump, over which one is about to be applied */
    bool names_sole_set;  /* in its pods, as a dump's pods have the names that they would get */
} BindingSpec;

typedef enum {
    LIFE_ACTIVE,
    LIFE_LOADED, /* it came with pods or a decision, which Karmada has yet to look at */
    LIFE_ENDED,
    LIFE_DELETED, /* only its terminating pods are left */
} LifePhase;

/* Written by admission/lifecycle.c. */
typedef struct {
    LifePhase phase;
    BindingState outcome; /* once it has ended */
    Time finished_at;     /* NO_TIME until then */
} Life;

typedef struct {
    Sym name;
    CheckState state;
    bool defers;
    bool backs_grant;    /* it was passed for what the binding has, and is now asked again */
    const char *message; /* or NULL */
    Time answer_at;      /* of a simulated controller, or NEVER */
} Check;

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
    bool may_widen;     /* for more groups; only until its binding is next reconciled */
    bool broken;        /* the plan must be redone */
    Link link;
};

typedef enum {
    GRANT_NONE,
    GRANT_ADMITTED,
    GRANT_EVICTED, /* it keeps its quota until its pods have gone */
} GrantPhase;

typedef enum {
    REQUEST_NONE,
    REQUEST_QUEUED, /* for quota, or else for a pass */
    REQUEST_RESERVED,
    REQUEST_BACKOFF, /* a check has asked for a retry */
} RequestPhase;

/* A LeaderWorkerSet in a queue is a Workload for each group. It asks for one after the other. */
typedef struct {
    GPtrArray *jobs;    /* by group: the QuotaJob that holds its quota, or NULL */
    int32_t admitted;   /* those of them that are not evicted */
    int32_t evicted;    /* and those that are */
    int32_t first_free; /* no group before it lacks a job */
    int32_t asked;      /* how many `quota_asked` is for */
} Parts;

/* Kueue's Workload: what it was granted, and what it asks for. One that grows has both. Written by
 * admission/, as is the next. */
typedef struct {
    GrantPhase grant;
    RequestPhase request;
    QuotaJob *quota_held, *quota_asked;
    Parts *parts;        /* which hold its quota in place of `quota_held`; or NULL */
    BindingGroup *group; /* while it is queued for a pass */
    Reservation *reservation;
    SetFlavors flavors; /* while it holds or has reserved quota */
    SetAmounts minimum; /* what a plan turned out to need, if that was more than it had asked for */
    struct WatchList *watch_list; /* see admission/room_watch.h; or NULL */
    GSequenceIter *watch_place;
    Check *checks;
    uint32_t check_count;
    int32_t partial_count; /* of pods, while it has quota for fewer than it asked for; else 0 */
    int32_t attempt, evictions;
    int32_t retries; /* asked for by checks */
    Time retry_at;
    Binding *claimed_by; /* whose reservation has it as a victim */
} Admission;

/* What one pod set was granted: Kueue's PodSetAssignment. */
typedef struct {
    int32_t count;
    Amounts largest_request; /* of one pod */
} SetAdmission;

/* A member that the binding is leaving. */
typedef struct {
    Cluster *cluster;
    Time until;   /* or until all its other pods are ready */
    bool lingers; /* its pods there run on meanwhile */
} GracefulEvictionTask;

typedef enum {
    SCHEDULE_NONE,
    SCHEDULE_TENTATIVE,    /* made while it was gated or paused, so without room or admission */
    SCHEDULE_RECONSIDERED, /* that hold was lifted in this settling, and a pass will confirm it */
    SCHEDULE_ASSIGNED,
} SchedulePhase;

/* Why it needs a scheduling pass. A fresh one starts from nothing. */
typedef enum { DUE_NO, DUE_CHANGED, DUE_FRESH } Due;

/* Karmada's decision, with the target of each work. Written by propagation/. */
typedef struct {
    SchedulePhase phase;
    Due due;
    int32_t replicas;         /* to be divided; 1 if it is indivisible */
    int32_t moving_replicas;  /* what it had when evicted from a member under a grant; or 0 */
    const Placement *applied; /* at the last pass that succeeded */
    Sym affinity_name;
    GArray *eviction_tasks;        /* GracefulEvictionTask, or NULL */
    Time eviction_turn;            /* when the taint manager's queue reaches it; or 0 */
    int32_t application_failovers; /* since it was last healthy in all its members */
    Time placed_at;
    Time active_since; /* for a Job's deadline: when it was placed and free of holds */
} Schedule;

/* Pods that have ended, in all members and before it was loaded. Written by workloads/. */
typedef struct {
    int32_t succeeded, failures, failed_indexes;
    int32_t least_completions; /* that an elastic Job has shrunk to, or 0 */
    bool has_backed_off;       /* some work has a BackOff */
} WorkloadProgress;

/* Its pods in all members. Written by member/. */
typedef struct {
    int32_t active, bound, terminating;
    bool has_idle; /* some are Pending, and not in the queue */
} BindingCounts;

/* What is told of it. Written by state/. */
typedef struct {
    BindingState state;
    const char *note;                  /* a message that the other records cannot give */
    Time first_started_at, started_at; /* NO_TIME until then */
    Time ran_since;                    /* stands in for a start that ended before anyone saw it */
    uint64_t revision;                 /* of the last event about it */
    uint64_t pods_revision;            /* of the last event about one of its pods */
    bool announced;                    /* an event has told of it, and the tally counts it */
    bool moved;                        /* an event is owed even if its state is the same */
    bool interrupted;                  /* stopped since it last became Running */
} BindingStatus;

/* A cache of templates/, which may be filled through a const binding. */
typedef struct {
    Labels flavors;            /* under which they were worked out */
    uint32_t version;          /* grows when they are forgotten */
    const Shape *plain;        /* without what a member changes; NULL until it is needed */
    struct MemberSets *others; /* in the members that may change it; or NULL */
} SetShapes;

typedef struct {
    SetShapes shapes;
    SetAdmission admission;
} BindingSet;

/* What the dispatch of a work reads of its binding. It is compared as bytes. */
BEGIN_SHARED
typedef struct {
    const Object *workload, *resource_binding, *policy;
    const Placement *placement;
    const void *overrides, *gates;
    uint64_t shapes_version; /* of a DaemonSet, whose nodes depend on its shape */
    int16_t life, schedule;  /* phases */
    bool is_frozen, awaits_manifest, has_successes, is_announced;
} DispatchFacts;
END_SHARED

/* A cache of member/busy_works.c, which may be brought up to date through a const binding. */
typedef struct {
    GPtrArray *works;
    uint32_t capacity; /* that `works` is known to have */
    bool is_disordered;
    int32_t not_running, not_ready, short_of_pods, active; /* of those that rest */
    DispatchFacts facts;                                   /* under which they do */
    uint64_t members_seen;
} BusyWorks;

/* What the last pass went by, if the next may look only at the members that have changed. */
typedef struct {
    const Object *object; /* else NULL */
    uint64_t members_seen;
} LastPass;

struct Binding {
    Sym name;         /* "namespace/name-kind" */
    Work **works;     /* by cluster id */
    BindingSet *sets; /* `first_set`, unless there are several */
    uint32_t work_count, set_count;

    BindingSpec spec;
    Life life;
    Admission admission;
    Schedule schedule;
    WorkloadProgress progress;
    BindingCounts counts;
    BindingStatus status;
    BindingSet first_set;
    BusyWorks *busy;    /* NULL: all its works are */
    LastPass last_pass; /* a cache of propagation/schedule.c */

    /* Its places in the engine's lists and indexes. */
    HeapKey timer; /* the earliest of all that it waits for; `order` numbers bindings from birth */
    Binding *namesake; /* the next with this name, in another member */
    Binding *kin;      /* the next whose pods are named alike */
    Link link, as_enqueued, at_priority, as_vacating, as_unsaved;
    uint8_t reasons;     /* for which it is enqueued: Reason bits */
    uint8_t dispatches;  /* up to a few: see propagation/rest.h */
    bool changed;        /* it is among those to be announced */
    bool is_indivisible; /* all its pods are one replica, which goes whole to a member */
    bool has_kin;        /* now or once */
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
    return turn ? HEAP_ITEM(turn, Binding, spec.turn) : NULL;
}

static inline int32_t binding_priority(const Binding *binding)
{
    return binding->spec.turn.priority;
}

/* Negative if `a` comes first in the queue. */
static inline int bindings_by_turn(const Binding *a, const Binding *b)
{
    return heap_key_compare(&a->spec.turn, &b->spec.turn);
}

/* Its workload or, for lack of one, its ResourceBinding. */
static inline const Object *binding_object(const Binding *binding)
{
    return binding->spec.workload ? binding->spec.workload : binding->spec.resource_binding;
}

static inline const WorkloadSpec *binding_workload(const Binding *binding)
{
    return binding->spec.workload ? binding->spec.workload->spec : NULL;
}

static inline const Grouping *binding_grouping(const Binding *binding)
{
    return workload_grouping(binding_workload(binding));
}

static inline const ResourceBinding *binding_resource(const Binding *binding)
{
    return binding->spec.resource_binding ? binding->spec.resource_binding->spec : NULL;
}

static inline const Annotations *binding_annotations(const Binding *binding)
{
    return binding_object(binding)->annotations;
}

/* A ResourceBinding by itself has one set, with no template. */
static inline PodSet binding_pod_set(const Binding *binding, unsigned set)
{
    return binding->spec.workload ? workload_pod_set(binding->spec.workload->spec, set)
                                  : (PodSet){.count = binding_resource(binding)->replicas};
}

/* How many pods of the set it may have at once: all, or as many as it was admitted with. */
static inline int32_t binding_parallelism(const Binding *binding, unsigned set)
{
    int32_t count = (int32_t)binding_pod_set(binding, set).count;
    int32_t partial = binding->admission.partial_count;
    return partial > 0 ? MIN(count, partial) : count;
}

/* As users are told. */
static inline int32_t binding_set_count(const Binding *binding, unsigned set)
{
    return binding->is_indivisible ? binding_parallelism(binding, set) : binding->schedule.replicas;
}

/* What stands between its name and the number in the names of the set's pods; or NULL. */
static inline Sym binding_infix_of_set(const Binding *binding, unsigned set)
{
    const WorkloadSpec *workload = binding_workload(binding);
    bool is_named = workload && (workload_set_count(workload) > 1 || binding->spec.names_sole_set);
    return is_named ? workload_pod_set(workload, set).name : NULL;
}

static inline Labels binding_flavors(const Binding *binding, unsigned set)
{
    return flavors_of_set(binding->admission.flavors, set);
}

/* Each of its members has all the replicas, and does all the work by itself. */
static inline bool binding_is_duplicated(const Binding *binding)
{
    return binding->spec.placement && binding->spec.placement->division == DIVISION_DUPLICATED;
}

static inline bool binding_is_loaded(const Binding *binding)
{
    return binding->life.phase == LIFE_LOADED;
}

static inline bool binding_has_ended(const Binding *binding)
{
    return binding->life.phase == LIFE_ENDED || binding->life.phase == LIFE_DELETED;
}

static inline bool binding_is_deleted(const Binding *binding)
{
    return binding->life.phase == LIFE_DELETED;
}

static inline bool binding_is_suspended(const Binding *binding)
{
    return binding->spec.suspended && !binding_has_ended(binding);
}

/* Its targets are the result of a pass. */
static inline bool binding_is_placed(const Binding *binding)
{
    SchedulePhase phase = binding->schedule.phase;
    return phase == SCHEDULE_TENTATIVE || phase == SCHEDULE_ASSIGNED;
}

static inline bool binding_is_tentative(const Binding *binding)
{
    SchedulePhase phase = binding->schedule.phase;
    return phase == SCHEDULE_TENTATIVE || phase == SCHEDULE_RECONSIDERED;
}

/* It is placed, or a pass is about to confirm where it was. */
static inline bool binding_has_schedule(const Binding *binding)
{
    return binding->schedule.phase != SCHEDULE_NONE;
}

static inline bool binding_is_due(const Binding *binding)
{
    return binding->schedule.due != DUE_NO;
}

static inline bool binding_is_fresh(const Binding *binding)
{
    return binding->schedule.due == DUE_FRESH;
}

/* Of the next pass. What was admitted moves first, so that growth cannot hold up a failover. */
static inline int32_t binding_replicas_asked(const Binding *binding)
{
    const Schedule *schedule = &binding->schedule;
    return schedule->moving_replicas > 0 ? MIN(schedule->moving_replicas, schedule->replicas)
                                         : schedule->replicas;
}

/* The policy that claims it now, or NULL. */
static inline const Object *binding_policy(const Binding *binding)
{
    return binding->spec.unclaimed ? NULL : binding->spec.policy;
}

static inline DispatchPause binding_pause(const Binding *binding)
{
    if (binding->spec.policy)
        return ((const PropagationPolicy *)binding->spec.policy->spec)->pause;
    return binding->spec.resource_binding ? binding_resource(binding)->pause : (DispatchPause){0};
}

/* In any member. */
static inline bool binding_has_pause(const Binding *binding)
{
    return binding_pause(binding).all || binding_pause(binding).clusters.count > 0;
}

/* Changes of its workload do not reach it. */
static inline bool binding_is_frozen(const Binding *binding)
{
    return binding->spec.unclaimed || binding->spec.awaits_override;
}

static inline bool binding_is_paused_in(const Binding *binding, const Cluster *cluster)
{
    DispatchPause pause = binding_pause(binding);
    return pause.all || (pause.clusters.count > 0 && syms_contain(pause.clusters, cluster->name));
}

bool binding_lingers_in(const Binding *binding, const Cluster *cluster);
bool binding_has_targets(const Binding *binding);
int64_t binding_assigned_replicas(const Binding *binding); /* over all its targets */
bool binding_is_gated(const Binding *binding);
bool binding_is_held(const Binding *binding); /* gated, or paused everywhere */

bool admission_is_asked_by(const Object *object);  /* it names a queue or checks */
Sym admission_queue_of(const Binding *binding);    /* its LocalQueue, or NULL */
bool admission_applies(const Binding *binding);    /* it is under quota or checks */
bool admission_holds_pods(const Binding *binding); /* they may not go to the scheduler yet */

/* A job that holds quota for it, or for one of its parts; or NULL. */
QuotaJob *admission_holder(const Binding *binding);
void admission_free(Admission *admission);

/* Whether it may have no more than it was granted. */
static inline bool admission_limits(const Binding *binding)
{
    return binding->admission.grant == GRANT_ADMITTED && admission_applies(binding);
}

int assignments_by_name(const void *a, const void *b); /* to sort a GArray */

/* The clusters that it has or, while it is Admitting, has reserved: Assignment, by name. */
GArray *binding_clusters(const Binding *binding);

void busy_works_add(BusyWorks *busy, Work *work);
void busy_works_free(BusyWorks *busy);

/* Where its work in the cluster is kept. If that holds NULL, the caller must put one there. */
Work **binding_open_work(Binding *binding, const Cluster *cluster);
Work *binding_work(const Binding *binding, const Cluster *cluster); /* or NULL */

/* How many pods so many of its replicas stand for. */
int32_t binding_pods_of(const Binding *binding, int32_t replicas);

/* From its arrival to its first start. NO_TIME if there was none, or a dump showed pods of it
 * running, which need not have been its first. */
Time binding_wait(const Binding *binding);
int64_t binding_ready_pods(const Binding *binding); /* as users are told: no lost one is */

Sym binding_policy_name(const Binding *binding); /* or NULL */
Sym binding_namespace(const Binding *binding);
Sym binding_workload_name(const Binding *binding);
ApiKind binding_workload_api(const Binding *binding);

PodName pod_name(const Pod *pod); /* "namespace/name" */
#endif
