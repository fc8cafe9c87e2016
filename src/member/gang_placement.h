/* gang_placement.h - placing a workload's pods all or none, as Volcano's gang plugin does. */
#ifndef BERTH_MEMBER_GANG_PLACEMENT_H
#define BERTH_MEMBER_GANG_PLACEMENT_H
#include "state/state.h"

static inline bool pod_names_volcano(const Pod *pod)
{
    const NodeRules *rules = pod->shape->rules;
    return G_UNLIKELY(rules->scheduler_name != SYM_DEFAULT_SCHEDULER) &&
           scheduler_config_stands_in(pod->work->cluster->catalog.config, rules->scheduler_name) &&
           !rules->node_name && !pod->tied && !cluster_is_summary_only(pod->work->cluster);
}

/* Whether a pod that waits may get its node only together with others. */
bool pod_needs_its_gang(const Pod *pod);

/* For such a pod at its turn: starts as many as must run together, or else parks them all. */
void gang_schedule(Engine *engine, const Pod *pod);
/* For a pod that names Volcano and is about to leave the queue: the rest may fit without it. */
void gang_retry_without(Engine *engine, const Pod *pod);
#endif
