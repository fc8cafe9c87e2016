/* update.h - which of a work's pods are outdated, and whether they may be replaced. */
#ifndef BERTH_WORKLOADS_UPDATE_H
#define BERTH_WORKLOADS_UPDATE_H
#include "state/options.h"

void work_begin_anew(Work *work); /* the member has gained the workload, or lost it */
void workload_follow_spec(Engine *engine, Binding *binding, const WorkloadSpec *was);

/* The member has been sent the workload's present template. See `template_changed` for `earlier`.
 */
void work_take_template(Engine *engine, Work *work, const Shape *earlier);
void work_resume_update(Work *work); /* it was loaded with outdated pods */
void work_cancel_update(Work *work); /* all its pods have been told to stop */

/* The pod-template-hash of the ReplicaSet that a dump has for this template, or NULL. */
Sym binding_loaded_hash(const Binding *binding, const PodTemplate *template);
Sym work_template_hash(Engine *engine, const Work *work, unsigned set); /* of the present one */

/* A member that keeps an earlier template, or is being left, stays as it is. */
static inline bool work_may_roll(const Work *work)
{
    return work->spec.phase == WORK_APPLIED && !work->spec.keeps_template &&
           !work->binding->spec.awaits_manifest;
}

static inline bool work_rolls_by(const Work *work, UpdateStrategy strategy)
{
    return work_is_rolling(work) && work_may_roll(work) &&
           binding_workload(work->binding)->strategy == (int32_t)strategy;
}
#endif
