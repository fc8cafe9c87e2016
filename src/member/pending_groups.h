/* pending_groups.h - the pending pods of a LeaderWorkerSet, by group. */
#ifndef BERTH_MEMBER_PENDING_GROUPS_H
#define BERTH_MEMBER_PENDING_GROUPS_H
#include "state/options.h"

/* Those in the same group as this pod, oldest first. Any other workload is one group. The caller
 * owns the array. */
GPtrArray *pending_pods_of_group(const Engine *engine, const Pod *pod);
#endif
