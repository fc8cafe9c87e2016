/* pods.h - the life of one pod. A call that ends a pod frees it, unless it is a bare one. */
#ifndef BERTH_ENGINE_PODS_H
#define BERTH_ENGINE_PODS_H
#include "state/state.h"

enum { MOST_REFUSALS = 8 }; /* that are counted: the back-off is at its longest by then */

/* Gated or Pending, and in no line. The caller names it, and then launches or starts it. */
Pod *pod_new(Engine *engine, Work *work, const Shape *shape);
void pod_count(Engine *engine, Pod *pod, int change); /* in the tallies of its state */
void pod_announce(Engine *engine, Pod *pod);

int pods_by_age(const void *left, const void *right); /* to sort a GPtrArray */

static inline bool pod_is_active(const Pod *pod)
{
    return pod->state <= POD_RUNNING;
}

void pod_start(Engine *engine, Pod *pod, Node *node); /* no node in a summary-only member */
void pod_reshape(Engine *engine, Pod *pod, const Shape *shape); /* leaves a waiting pod idle */
void pod_nominate(Engine *engine, Pod *pod, Node *node);        /* or NULL */
void pod_set_reservation(Pod *pod, Reservation *reservation);

void pod_arm(Engine *engine, Pod *pod); /* sets a running pod's timer anew */
void pod_note_preemption(Engine *engine, const Pod *pod,
                         const char *why); /* before it is stopped */
/* By its node: that counts against a Job, and delays its replacement. */
void pod_note_failure(Engine *engine, const Pod *pod, const char *why);
void pod_on_timer(Engine *engine, Pod *pod);

/* One that holds room keeps it for its grace period; any other goes at once. */
void pod_terminate(Engine *engine, Pod *pod);
void pod_evict(Engine *engine, Pod *pod, const char *why); /* likewise; `why` must last */
void pod_succeed(Engine *engine, Pod *pod);
void pod_fail(Engine *engine, Pod *pod, const char *why);         /* at once */
void pod_fail_on_node(Engine *engine, Pod *pod, const char *why); /* and its owner backs off */
void pod_discard(Engine *engine, Pod *pod);                       /* it must hold no room */
#endif
