/* pod_timers.h - what happens by itself to a pod that has its node: it gets ready and available, it
 * completes, its deadline or its toleration runs out, or its grace period does. */
#ifndef BERTH_MEMBER_POD_TIMERS_H
#define BERTH_MEMBER_POD_TIMERS_H
#include "state/binding.h"
#include "state/options.h"

/* The pod's own berth.sim/ready-after, else its template's, else its workload's. */
static inline Time pod_ready_after(const Pod *pod)
{
    Time delay = pod->object ? pod->object->annotations->ready_after : NO_TIME;
    if (delay == NO_TIME && pod->shape->life)
        delay = pod->shape->life->ready_after;
    if (delay == NO_TIME)
        delay = binding_annotations(pod->work->binding)->ready_after;
    return delay == NO_TIME ? 0 : delay;
}

/* If its containers start at that time. */
static inline Time pod_ready_at(const Pod *pod, Time start)
{
    Time delay = pod_ready_after(pod);
    return delay == NEVER ? NEVER : start + delay;
}

static inline bool pod_was_loaded_starting(const Pod *pod)
{
    const WorkloadSpec *written = pod->object ? pod->object->spec : NULL;
    return written && written->unready && written->phase == PHASE_PENDING && written->resident_on;
}

/* Of a pod that is ready. */
static inline Time pod_available_at(const Pod *pod)
{
    const WorkloadSpec *owner = binding_workload(pod->work->binding);
    return pod->ready_at + (owner ? owner->min_ready : 0);
}

/* False for a pod that, once it is available on that node, just runs on. */
static inline bool pod_may_have_timer(const Pod *pod, const Node *node)
{
    const Annotations *annotations = binding_annotations(pod->work->binding);
    return annotations->run_for != NEVER || annotations->storage_used > 0 || pod->object ||
           pod->shape->life || (node && node->taints.count > 0);
}

void pod_arm(Engine *engine, Pod *pod); /* sets its timer anew */
void pod_on_timer(Engine *engine, Pod *pod);

/* Each of these is for a pod that holds room. */
void pod_review(Engine *engine, Pod *pod);  /* its node, or its owner's spec, has changed */
void pod_restart(Engine *engine, Pod *pod); /* its node is up again */
void pod_follow_ready_after(Engine *engine, Pod *pod); /* which has changed */

/* When its condition Ready became False; NO_TIME if it is True, or was never written. */
Time pod_unready_since(const Engine *engine, const Pod *pod);

/* A pod whose own status says that it is not ready stays so, whatever its owner's annotations. */
void pod_set_fault(Engine *engine, Pod *pod, bool has_fault);
#endif
