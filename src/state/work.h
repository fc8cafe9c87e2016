/* work.h - a binding's part in one member, after Karmada's Work: what the member was sent, and what
 * its controllers have made of that. It outlives its assignment, to keep the pods' numbering. */
#ifndef BERTH_STATE_WORK_H
#define BERTH_STATE_WORK_H
#include "model/cluster.h"
#include "model/kubernetes.h"

typedef struct Binding Binding;

/* The member's entry in the ResourceBinding's spec.clusters. Written by propagation/schedule.c. */
typedef struct {
    int32_t replicas;
    uint32_t listed; /* its place in that list, which breaks some ties; equals go by name */
    bool assigned;
} WorkTarget;

/* Kept only under application failover. Written by propagation/application_failover.c. */
typedef struct {
    bool unhealthy;
    Time since;
} WorkHealth;

typedef enum {
    WORK_NONE,      /* the member does not have the workload */
    WORK_APPLIED,   /* it has */
    WORK_LINGERING, /* it keeps its copy running during a graceful eviction */
    WORK_ORPHANED,  /* it is no longer assigned, and keeps its pods only while it is paused */
} WorkPhase;

/* Written by propagation/dispatch.c, as is the next. */
typedef struct {
    WorkPhase phase;
    bool keeps_template;    /* the workload's has changed, and the member has not been sent it */
    bool kept_is_forbidden; /* the member makes no pod from the one that it keeps */
} WorkSpec;

typedef struct {
    const Shape *earlier; /* of the template that it keeps, without gates; else NULL */
    int32_t count;
} WorkSetSpec;

/* A Deployment's pods of one template, during a rolling update. */
typedef struct {
    const Shape *shape; /* of its first pod; NULL for a new set that has had none */
    int32_t replicas;
    int32_t sized_for;         /* the Deployment's replicas when that was decided */
    int32_t active, available; /* counted when they are needed */
    bool is_old;
} ReplicaSetState;

/* One of the Jobs that make the pods of a gang's set, once it has lost a pod. */
typedef struct {
    uint32_t set, number;
    int32_t failures;  /* towards its backoffLimit */
    int32_t attempts;  /* that failed, the ignored ones too; they lengthen the delay */
    int32_t vacancies; /* pods that it has yet to replace */
    bool restarts;     /* its other pods are about to go */
} ChildJob;

/* An action that waits for the timeout of its policy. */
typedef struct {
    Time at; /* NEVER if there is none */
    uint32_t set;
    uint32_t event; /* GangEvent */
} DelayedAction;

/* What a gang's operator keeps, once a pod has failed or a timeout runs. */
typedef struct {
    int32_t restarts;         /* that count */
    bool restarts_jobs;       /* some of `jobs` do */
    uint64_t restarting_sets; /* bits: their pods are about to go */
    GTree *jobs;              /* ChildJob, by set and number */
    GTree *short_jobs;        /* those of them that have vacancies */
    DelayedAction delayed;    /* the first */
} GangStatus;

/* The pods that have failed, and the delay before the next is made. */
typedef struct {
    int32_t failures; /* towards a Job's backoffLimit */
    int32_t refusals; /* in a row; they lengthen the delay */
    Time replace_at;
    Time failed_at, finished_at; /* when a Job last saw pods fail, and the latest of their ends */
    const char *last_refusal;
    const char *fatal; /* why a rule of its policy fails the workload; or NULL */
} BackOff;

/* An index of a Job that has been begun, and has neither succeeded nor failed for good. */
typedef struct {
    int32_t index;
    int32_t failures; /* towards backoffLimitPerIndex */
    int32_t attempts; /* that failed, the ignored ones too; they lengthen the delay */
    uint64_t pod;     /* the serial number of its pod, or 0 while it waits for one */
    Time retry_at;
    bool has_failed; /* for good */
} OpenIndex;

#define DROPPED_INDEX INT32_MAX /* of a pod that runs on after its Job has lost its index */

/* Those of an Indexed Job. One that has been begun, and is in none of these, has ended as the Job's
 * status says or else has succeeded. */
typedef struct {
    GTree *waiting;                    /* OpenIndex, by index */
    GTree *retries;                    /* the same, by `retry_at` */
    GHashTable *running;               /* OpenIndex, by pod */
    GTree *failed;                     /* OpenIndex, by index */
    int32_t next;                      /* no index from here on has been begun */
    int32_t successes[MOST_JOB_RULES]; /* of those that each rule of the successPolicy names */
} JobIndexes;

/* Written by workloads/, as is the next. */
typedef struct {
    GArray *replica_sets;          /* ReplicaSetState, oldest first; or NULL */
    BackOff *back_off;             /* NULL until a pod fails */
    JobIndexes *indexes;           /* or NULL */
    GangStatus *gang;              /* or NULL */
    GArray *broken_groups;         /* int64_t: of a LeaderWorkerSet, within one settling; or NULL */
    const Shape *current_revision; /* of a StatefulSet's pods below its partition; or NULL */
    bool lacks_replica_set;        /* the Deployment has been paused ever since it came */
    bool lacks_pod;                /* the member would not make one */
    bool replaces_copy;            /* of a Duplicated binding, whose checkpoints it may take */
    bool meets_success_policy;
    bool winds_down; /* pods have succeeded here, and no work was left for others to follow them */
} WorkStatus;

typedef struct {
    int32_t succeeded;
    int32_t failed_indexes;
    int32_t spare; /* pods beyond its count that were loaded, and are left alone */
    uint32_t next_ordinal;
} WorkSetStatus;

/* Written by member/. */
typedef struct {
    int32_t active; /* gated, pending or running */
    int32_t bound;  /* those of them that have a node */
    int32_t ready, available;
    int32_t lost; /* of the bound ones */
    int32_t terminating;
    int32_t outdated; /* in any state */
} PodCounts;

/* One pod set in one member. */
typedef struct {
    WorkSetSpec spec;
    WorkSetStatus status;
    PodCounts counts;
    int32_t active_outdated;      /* written by member/, as is the next */
    const Amount *common_request; /* of all its active pods; NULL if they may differ */
} WorkSet;

/* How far a gang has got in one member. Written by member/, as are the next two. */
typedef struct {
    Pod *timekeeper;     /* the pod whose timer is set for the end; NULL unless the gang works */
    Time since;          /* when it last began to */
    Time kept;           /* the work that it had done by then, or has if it does not work */
    int32_t needed;      /* ready pods, for it to go on */
    bool is_handed_over; /* it works on in a member that is being left, and has a successor */
} GangClock;

/* The work that one pod has saved. */
typedef struct {
    uint64_t pod; /* its serial number */
    Time kept;
    uint32_t set;
    int64_t identity;    /* its index or its ordinal; -1 if its like may take its place */
    bool is_handed_over; /* it runs on in a member that is being left, and has a successor */
} Checkpoint;

typedef struct {
    GHashTable *running; /* Checkpoint, by pod: where that went on from */
    GTree *left;         /* Checkpoint, of pods that have stopped and have no successor yet */
} Checkpoints;

typedef enum { REST_NONE, REST_ON_TRIAL, REST_TAKEN } RestPhase;

/* See member/busy_works.h. */
typedef struct {
    uint8_t phase; /* RestPhase */

    /* While it rests. */
    bool is_running, is_ready;
    bool is_short;  /* it would take more pods, if its Job had any to begin */
    int32_t active; /* in its first set, if it is assigned */
} WorkRest;

/* The head of a cache that follows a work's pods: see member/pod_index.h. */
typedef struct PodIndex {
    const struct PodIndexOps *ops;
    struct PodIndex *next;
} PodIndex;

typedef struct PodIndexOps {
    void (*count)(PodIndex *index, Pod *pod, int change); /* it must not go by `pod->bound` */
    void (*free)(PodIndex *index);
} PodIndexOps;

struct Work {
    Binding *binding;
    Cluster *cluster;
    Links pods;    /* by `in_work`, oldest first */
    WorkSet *sets; /* `first_set`, unless there are several */
    PodIndex *indexes;
    GangClock *clock;         /* NULL unless it is a gang */
    Checkpoints *checkpoints; /* NULL until a pod needs them */
    uint32_t set_count;
    int32_t ready_but_lost; /* pods; written by member/ */
    WorkTarget target;
    WorkHealth health;
    WorkSpec spec;
    WorkRest rest;
    WorkStatus status;
    WorkSet first_set;
};

/* For a binding or a work. */

#define FOR_EACH_SET(set, owner) for (unsigned set = 0; set < (owner)->set_count; set++)
#define FOR_EACH_POD(pod, work) LINKS_FOR_EACH (pod, (work)->pods, Pod, in_work)

static inline bool work_is_applied(const Work *work)
{
    return work->spec.phase != WORK_NONE;
}

static inline void work_drop_indexes(Work *work)
{
    for (PodIndex *index; (index = work->indexes);) {
        work->indexes = index->next;
        index->ops->free(index);
    }
}

/* Over all its pod sets. */
static inline PodCounts work_counts(const Work *work)
{
    PodCounts all = work->sets[0].counts;
    for (unsigned set = 1; set < work->set_count; set++) {
        const PodCounts *more = &work->sets[set].counts;
        all = (PodCounts){all.active + more->active,    all.bound + more->bound,
                          all.ready + more->ready,      all.available + more->available,
                          all.lost + more->lost,        all.terminating + more->terminating,
                          all.outdated + more->outdated};
    }
    return all;
}

/* The active ones that have the template which the member has. */
static inline int32_t work_updated_pods(const Work *work)
{
    int32_t updated = 0;
    FOR_EACH_SET (set, work)
        updated += work->sets[set].counts.active - work->sets[set].active_outdated;
    return updated;
}

static inline bool work_is_rolling(const Work *work)
{
    return work->status.replica_sets || work_counts(work).outdated > 0;
}

static inline int32_t work_failures(const Work *work)
{
    return work->status.back_off ? work->status.back_off->failures : 0;
}

static inline bool work_backs_off(const Work *work, Time now)
{
    return work->status.back_off && work->status.back_off->replace_at > now;
}
#endif
