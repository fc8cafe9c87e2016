/* leader_worker_set.h - a LeaderWorkerSet: groups of pods that come, go and roll whole. */
#ifndef BERTH_WORKLOADS_LEADER_WORKER_SET_H
#define BERTH_WORKLOADS_LEADER_WORKER_SET_H
#include "state/work.h"

/* A revision covers both templates, so each pod of a group is outdated if one of them is. */
void groups_share_revision(const Work *work);

/* The first of the groups that fill maxUnavailable, if each of them lacks quota or nodes and
 * others are left to replace; else -1. */
int64_t group_that_stalls_rollout(const Work *work);
#endif
