/* cluster_taints.h - the taints that a member gets from its health: after `failoverAfter`, or else
 * as the ClusterTaintPolicy objects say. It follows Karmada's ClusterTaintPolicyController. */
#ifndef BERTH_MEMBER_CLUSTER_TAINTS_H
#define BERTH_MEMBER_CLUSTER_TAINTS_H
#include "state/state.h"

static inline bool fleet_follows_taint_policies(const Engine *engine)
{
    return engine->scenario->failover_after == NO_TIME && engine->fleet.has_taint_policy;
}

/* Whether NoExecute taints evict, as they do in Karmada only with its Failover gate. */
static inline bool fleet_fails_over(const Engine *engine)
{
    Time after = engine->scenario->failover_after;
    return after == NO_TIME ? engine->fleet.has_taint_policy : after != NEVER;
}

/* Works out its taints, and arms the timer for their next change. New ones date from `since`. */
void cluster_taints_derive(Engine *engine, Member *member, Time since);
bool cluster_taints_follow_policies(Engine *engine, Member *member); /* whether they changed */

/* Call these before the member changes. */
void cluster_taints_expect_health(const Engine *engine, Member *member);
void cluster_taints_expect_object(Member *member, const Object *next);
#endif
