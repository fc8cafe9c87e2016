/* pod.h - one pod. There may be millions, so what pods have in common is in their shape. */
#ifndef BERTH_MODEL_POD_H
#define BERTH_MODEL_POD_H
#include "model/object.h"
#include "model/shape.h"
#include "util/heap.h"
#include "util/links.h"

typedef struct Node Node;
typedef struct Work Work;
typedef struct Reservation Reservation;

typedef enum {
    POD_GATED,
    POD_PENDING,
    POD_RUNNING,
    POD_TERMINATING,
    POD_SUCCEEDED,
    POD_FAILED,
    POD_LOST, /* only ever shown: see pod_shown_state() */
    POD_STATE_COUNT,
    POD_RESERVED = POD_STATE_COUNT, /* no pod yet: room that a reservation keeps for one */
} PodState;

typedef struct Pod {
    const Shape *shape;
    /* Where it holds room. While it holds none: the one node that a DaemonSet's pod is for, the
     * node that a preemptor is nominated to, the node where it ended, or NULL. */
    Node *node;
    Work *work;
    const Object *object;     /* NULL for a pod that its owner made */
    Reservation *reservation; /* POD_RESERVED: whose room it is; else: who will take its room */
    Link on_node;             /* in its node's pods, or its cluster's nominees */
    Link with_shape;          /* among the bound, or else the waiting, pods of its shape */
    Link in_work;
    HeapKey timer;         /* the next thing to happen to it; `order` is the pod's serial number */
    Time created, started; /* the latter when it got its node */
    union {
        Time ready_at; /* POD_RUNNING: when its containers are up, or NEVER */
        Time gone_at;  /* POD_TERMINATING: when its grace period ends */
    };
    uint64_t revision; /* of the last event about it */
    uint32_t ordinal;  /* the N of OWNER-N */
    uint8_t set;       /* which of its binding's pod sets it is in */
    uint8_t state;
    bool bound : 1;             /* it holds room */
    bool nominated : 1;         /* `node` is being cleared for it */
    bool tied : 1;              /* `node` is the only one that it may take */
    bool preempted : 1;         /* it is terminating because a scheduler preempted it */
    bool outdated : 1;          /* made from an earlier template */
    bool awaited : 1;           /* a reservation waits for it to exit */
    bool awaited_by_others : 1; /* now or once, besides `reservation` */
    bool waiting : 1;           /* in its member's queue */
    bool alone : 1;             /* and there in a group of its own */
    bool announced : 1;         /* an event has told of it */
    bool ready : 1;             /* as its controllers see it; only a running pod is */
    bool available : 1;         /* and has been for its owner's minReadySeconds */
    bool lost : 1;              /* it holds room on a node that has stopped */
    bool disrupted : 1;         /* it has the condition DisruptionTarget */
    bool fails_at_exit : 1;     /* its owner counts a failure once it has gone */
    bool keeps_eviction : 1;    /* see member/taint_eviction.h */
} Pod;

const char *pod_state_name(PodState state);

static inline bool pod_is_active(const Pod *pod)
{
    return pod->state <= POD_RUNNING;
}

/* Owners and schedulers cannot tell a lost pod from one that runs, but users are told. */
static inline PodState pod_shown_state(const Pod *pod)
{
    return pod->lost && pod->state == POD_RUNNING ? POD_LOST : (PodState)pod->state;
}

static inline bool pod_shows_ready(const Pod *pod)
{
    return pod->ready && !pod->lost;
}

typedef struct {
    char text[400];
} PodName;
#endif
