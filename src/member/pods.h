/* pods.h - the life of one pod. A call that ends a pod frees it, unless it is a bare one. */
#ifndef BERTH_MEMBER_PODS_H
#define BERTH_MEMBER_PODS_H
#include "state/options.h"

/* What its owner decides of a new pod. */
typedef struct {
    Work *work;
    const Shape *shape;
    const Object *object;
    Node *node;
    Time created, started;
    uint32_t ordinal;
    uint8_t set;
    bool tied, outdated;
} PodOrigin;

/* Gated or Pending, and not in the queue. The caller launches or starts it. */
Pod *pod_new(Engine *engine, const PodOrigin *origin);
void pod_join_work(Engine *engine, Pod *pod); /* for one that was restored */
void pod_announce(Engine *engine, Pod *pod);
int pods_by_age(const void *left, const void *right); /* to sort a GPtrArray */

typedef struct {
    bool lost, ready, available;
} PodHealth;

void pod_start(Engine *engine, Pod *pod, Node *node); /* no node in a summary-only member */
void pod_take_as_started(Engine *engine, Pod *pod, Node *node, Time ready_at); /* from a dump */
void pod_set_health(Engine *engine, Pod *pod, PodHealth health);
void pod_move(Engine *engine, Pod *pod, Work *work,
              const Shape *shape); /* to another owner, in its member */
void pod_reshape(Engine *engine, Pod *pod, const Shape *shape); /* leaves a waiting pod idle */
void pod_leave_idle(Pod *pod);                           /* until binding_launch_idle_pods() */
void pod_nominate(Engine *engine, Pod *pod, Node *node); /* or NULL */
void pod_take_as_nominated(Engine *engine, Pod *pod, Node *node); /* and announce nothing */
void pod_set_node(Engine *engine, Pod *pod, Node *node);          /* of one that holds no room */
void pod_set_object(Pod *pod, const Object *object);
void pod_set_outdated(Pod *pod, bool outdated);
void pod_set_ready_at(Pod *pod, Time at);
void pod_mark_preempted(Pod *pod);

/* Its replacement skips the scheduler, and would have the room again before a preemptor. */
bool pod_would_be_back_at_once(const Pod *pod);
void pod_note_preemption(Engine *engine, const Pod *pod,
                         const char *why); /* before its binding is stopped */

/* These are no failure for its owner. Under the first two, a pod that holds room keeps it for its
 * grace period, and any other goes at once. `why` must last. */
void pod_terminate(Engine *engine, Pod *pod);
void pod_evict(Engine *engine, Pod *pod, const char *why);
void pod_fail(Engine *engine, Pod *pod, const char *why);
void pod_succeed(Engine *engine, Pod *pod);

/* The circumstances of a failure. Bits. */
enum {
    FAILURE_DISRUPTS = 1 << 0,  /* the pod gets the condition DisruptionTarget */
    FAILURE_MAY_RECUR = 1 << 1, /* its replacement may meet the same at once */
    FAILURE_IS_UNSEEN = 1 << 2, /* by any kubelet, so there is no exit code */
};

/* As pod_evict() and pod_fail(), but against its owner's will. */
void pod_delete(Engine *engine, Pod *pod, const char *why, unsigned circumstances);
void pod_kill(Engine *engine, Pod *pod, const char *why, unsigned circumstances);
void pod_remove_finalizer(Pod *pod); /* its exit is then no failure of its Job */

void pod_exit(Engine *engine, Pod *pod);    /* a terminating one */
void pod_discard(Engine *engine, Pod *pod); /* it must hold no room */

/* It cannot exit while its node is down, and no quota waits for that. */
bool pod_is_stranded(const Pod *pod);
bool binding_has_exiting_pods(const Binding *binding); /* that are not stranded */

#endif
