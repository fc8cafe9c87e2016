/* explain.h - why a pod or a binding is where it is. Nothing is recorded unless it was asked for.
 */
#ifndef BERTH_EXPLAIN_EXPLAIN_H
#define BERTH_EXPLAIN_EXPLAIN_H
#include "explain/pod_sets.h"
#include "explain/work_done.h"
#include "model/scenario.h"
#include "scheduler/cluster/scheduler.h"
#include "scheduler/node/scheduler.h"
#include "state/options.h"

typedef struct {
    const char *pod;
    Sym cluster;
    Time at;
    /* For a pod that met no scheduler: no verdicts, its node as `chosen`, and a message. */
    const NodeExplanation *nodes;
} PodExplanation;

/* The pod set for which a member has too little room. */
typedef struct {
    unsigned set;
    const char *name;     /* NULL if it is the only one */
    int32_t needed, room; /* pods; 0 are needed if no one set is to blame */
    ReasonCounts ends;    /* why the nodes refuse the next */
    bool fits_alone;      /* as do all the sets */
} Misfit;

static inline bool misfit_is_found(const Misfit *misfit)
{
    return misfit->needed > 0 || misfit->fits_alone;
}

const char *misfit_text(const Misfit *misfit, Arena *arena); /* "room for 2 of 4 pods of set ps" */

/* Its counts, and those of its verdict, are in pods. Room is counted in whole copies of an
 * indivisible binding. */
typedef struct {
    ClusterVerdict verdict;
    Misfit misfit;         /* of an indivisible binding that has no room there */
    int32_t exact;         /* what the Exact estimator counts; -1 if the member was refused */
    size_t feasible_nodes; /* that take one more replica */
    ReasonCounts refusals; /* of the others */
    ReasonCounts ends;     /* if it has room for only some of the replicas: why not for more */
} MemberExplanation;

typedef struct {
    const char *binding;
    Time at;    /* of the attempt, which the members are from */
    Time as_of; /* of all else */
    BindingState state;
    Sym policy, affinity_name; /* or NULL */
    Estimator estimator;
    int32_t replicas, priority;
    ShownSets sets; /* under `flavors` */
    bool is_indivisible, is_gang;
    WorkDone progress;
    const char *message;
    const char *quota; /* what is short, or NULL */
    SetFlavors flavors;
    Syms gates;
    LIST(MemberExplanation) members;
    Texts planned_nodes;  /* "cluster/node", one for each reserved replica */
    Texts victims;        /* planned, and not yet evicted */
    Texts holding_checks; /* the deferring checks that keep the victims running */
    LIST(Check) checks;
} BindingExplanation;

/* Why it waits or has ended, as things stand; "" if there is nothing to say. */
const char *engine_binding_message(Engine *engine, const Binding *binding, Arena *arena);
const char *engine_pod_message(Engine *engine, const Pod *pod, Arena *arena);
/* NULL unless it is a pod group's Pod that has not been started in any member. `why` is the message
 * of its binding. */
const char *engine_unstarted_pod_message(const Engine *engine, const Object *pod, const char *why,
                                         Arena *arena);

/* How such a message begins: that only part of it is admitted, that its gang is not whole, or
 * that its groups cannot roll. */
const char *binding_wholeness_message(const Binding *binding, Arena *arena);

/* Call before running: keeps the last attempt, or the first, on the pod or binding of this name. */
void engine_trace(Engine *engine, bool of_pod, const char *name, const char *cluster, bool first);

/* The traced attempt if there was one; otherwise, and for what still waits unless the first attempt
 * was asked for, the present. NULL, with an error, for an unknown name. */
const PodExplanation *engine_explain_pod(Engine *engine, const char *name, const char *cluster,
                                         Arena *arena, GError **error);
const BindingExplanation *engine_explain_binding(Engine *engine, const char *name,
                                                 const char *cluster, Arena *arena, GError **error);

typedef struct {
    Cluster *cluster;
    const char *excluded; /* why the placement keeps the binding from it, or NULL */
    int32_t copies;       /* more that fit: pods, groups, or copies of an indivisible binding */
    Misfit misfit;        /* of the next such group or copy */
    ReasonCounts ends;    /* why the next would not */
} Capacity;
typedef LIST(Capacity) Capacities;

Capacities engine_capacity(Engine *engine, const Binding *binding, Arena *arena);

static inline bool capacity_is_in_groups(const Binding *binding)
{
    return binding_grouping(binding)->group.count > 0;
}

/* Over all members, but the groups of a LeaderWorkerSet can use only one unless it is Duplicated.
 */
int64_t capacity_total(const Binding *binding, Capacities capacities);
int32_t capacity_pods_of_one(const Binding *binding); /* of those that are counted */

/* Replicas that wait because a General or Accurate estimate was too high or too low, and for which
 * Exact finds room in the members that their placement allows. */
int64_t engine_stranded(Engine *engine);
#endif
