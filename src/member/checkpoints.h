/* checkpoints.h - the work that pods save under berth.sim/checkpoint-every, and how it passes to
 * their successors. A gang saves its work as a whole: see gang_clock.h. */
#ifndef BERTH_MEMBER_CHECKPOINTS_H
#define BERTH_MEMBER_CHECKPOINTS_H
#include "state/binding.h"
#include "state/options.h"

/* What is left of so much work after an interruption. */
static inline Time binding_work_kept(const Binding *binding, Time done)
{
    Time interval = binding_annotations(binding)->checkpoint_every;
    return interval > 0 ? done - done % interval : 0;
}

/* Whether its pods save work one by one. Without an end, it does not matter how far they are. */
static inline bool binding_pods_save_work(const Binding *binding)
{
    const Annotations *annotations = binding_annotations(binding);
    return G_UNLIKELY(annotations->checkpoint_every > 0) && annotations->run_for != NEVER &&
           !binding_grouping(binding)->gang;
}

Time checkpoint_of_pod(const Pod *pod); /* the work that it had when it last became ready */
Time pod_work_saved(const Engine *engine, const Pod *pod); /* at its latest checkpoint */

/* Each of these is for a pod that runs. */
void checkpoint_resume(const Engine *engine, const Pod *pod); /* it has just got its node */
void checkpoint_save(const Engine *engine, const Pod *pod);   /* it is about to be interrupted */
void checkpoint_identify(const Pod *pod); /* its Job is about to take back its index */
void checkpoint_leave(const Engine *engine, const Pod *pod); /* it is about to stop for good */
void checkpoint_forget(const Pod *pod);                      /* it has done all its work */

void checkpoint_restore(Work *work, Checkpoint checkpoint, bool is_left);
#endif
