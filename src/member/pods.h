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

void pod_start(Engine *engine, Pod *pod, Node *node); /* no node in a summary-only member */
void pod_reshape(Engine *engine, Pod *pod, const Shape *shape); /* leaves a waiting pod idle */
void pod_leave_idle(Pod *pod);                           /* until binding_launch_idle_pods() */
void pod_nominate(Engine *engine, Pod *pod, Node *node); /* or NULL */
void pod_arm(Engine *engine, Pod *pod);                  /* sets a running pod's timer anew */
void pod_set_object(Pod *pod, const Object *object);
void pod_set_outdated(Pod *pod, bool outdated);
void pod_mark_preempted(Pod *pod);

void pod_note_preemption(Engine *engine, const Pod *pod,
                         const char *why); /* before it is stopped */
void pod_on_timer(Engine *engine, Pod *pod);

/* One that holds room keeps it for its grace period; any other goes at once. */
void pod_terminate(Engine *engine, Pod *pod);
void pod_evict(Engine *engine, Pod *pod, const char *why); /* likewise; `why` must last */
void pod_succeed(Engine *engine, Pod *pod);
void pod_fail(Engine *engine, Pod *pod, const char *why);         /* at once */
void pod_fail_on_node(Engine *engine, Pod *pod, const char *why); /* and its owner backs off */
void pod_discard(Engine *engine, Pod *pod);                       /* it must hold no room */
#endif
