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

/* Such a pod and those others, oldest first. The caller owns the array. */
GPtrArray *gang_waiting_pods(const Pod *pod);
/* Starts as many of them as must run together, or else none. */
bool gang_place(Engine *engine, const GPtrArray *waiting);
#endif
