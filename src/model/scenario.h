/* scenario.h - the settings of a run, and its steps. */
#ifndef BERTH_MODEL_SCENARIO_H
#define BERTH_MODEL_SCENARIO_H
#include "model/command.h"

typedef enum { ESTIMATOR_EXACT, ESTIMATOR_ACCURATE, ESTIMATOR_GENERAL } Estimator;
typedef enum { TIMING_PER_CHECK, TIMING_EAGER, TIMING_DEFERRED } PreemptionTiming;

/* Which bindings may evict others for room: bindingPreemption unset, true and false. */
typedef enum { PREEMPTORS_ANNOTATED, PREEMPTORS_ALL, PREEMPTORS_NONE } Preemptors;

#define LONGEST_RUN (365 * DAY)                          /* when nothing says until when */
#define DEFAULT_STARTS_AT (INT64_C(1704067200) * SECOND) /* 2024-01-01T00:00:00Z */

typedef struct {
    Sym ns;                   /* NULL: any */
    const Selector *selector; /* NULL: any */
} SuspendRule;

/* A simulated admission controller. */
typedef struct {
    Sym check;
    Time least_delay, most_delay;
    double chances[CHECK_STATE_COUNT]; /* they add up to 1 */
} CheckController;

typedef struct {
    Time at;
    Command command;
    bool refused;        /* it is expected to be refused */
    const char *invalid; /* with `refused`: why the command could not even be decoded */
} Step;

typedef struct {
    Time starts_at; /* the date of time 0, or NO_TIME */
    uint64_t seed;
    Time until; /* NEVER: until nothing is left to happen */
    Estimator estimator;
    bool states_estimator; /* otherwise it was chosen for the input, as that was loaded */
    Preemptors preemptors;
    Time failover_after; /* or NEVER; NO_TIME: as ClusterTaintPolicy objects say */
    PreemptionTiming preemption_timing;
    Time check_timeout; /* 0: never */
    Time retry_delay;
    int32_t retry_limit;
    LIST(SuspendRule) suspend;
    LIST(CheckController) controllers;
    LIST(Step) steps; /* in order of time */
} Scenario;

#define ESTIMATOR_NAMES "Exact Accurate General"

/* Karmada's own for a live control plane's Cluster objects, and otherwise Exact. */
Estimator estimator_for(ObjectList input);
const char *estimator_name(Estimator estimator);
const char *preemption_timing_name(PreemptionTiming timing);
#endif
