/* gang.h - pods that work only together, and what their operator does when one of them fails. */
#ifndef BERTH_MODEL_GANG_H
#define BERTH_MODEL_GANG_H
#include "util/duration.h"
#include "util/pool.h"

typedef enum {
    GANG_REPLACE_POD,
    /* These four count towards `max_restarts`, and the next two do not. */
    GANG_RESTART_POD,
    GANG_RESTART_JOB, /* the pods of the Job that has failed */
    GANG_RESTART_SET,
    GANG_RESTART,
    GANG_RESTART_JOB_FREELY,
    GANG_RESTART_FREELY,
    GANG_FAIL,
    GANG_COMPLETE,
} GangAction;

typedef enum {
    GANG_POD_DELETED, /* or evicted, or preempted */
    GANG_POD_KILLED,  /* or refused, by its kubelet */
    GANG_POD_PENDING, /* which counts only after a timeout */
    /* Where Jobs make the pods, the operator sees only how one of those has failed. */
    GANG_BACKOFF_LIMIT_EXCEEDED,
    GANG_POD_FAILURE_POLICY,
    GANG_EVENTS
} GangEvent;

BEGIN_SHARED
typedef struct {
    const struct JobPolicy *job_policy; /* of those Jobs, or NULL */
    int32_t job_size; /* the pods of each Job that makes some; 0: the operator makes them */
    int32_t backoff_limit;
    int64_t awaits_exit;          /* a pod is replaced only once it has gone */
    int64_t actions[GANG_EVENTS]; /* GangAction */
    Time timeouts[GANG_EVENTS];   /* if not 0, it acts only if a pod is still pending by then */
} GangSetPolicy;
typedef LIST(GangSetPolicy) GangSetPolicies;

typedef struct {
    int64_t min_available; /* of its pods that must be ready for it to work; 0: all */
    GangSetPolicies sets;  /* none: any pod is simply replaced */
    int64_t max_restarts;  /* the next one fails it */
    Time retry_interval;   /* before a restart, times the number of that */
    Sym limit_name;        /* the field that gives `max_restarts` */
} GangPolicy;
END_SHARED
#endif
