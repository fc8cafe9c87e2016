/* taint_eviction.h - when a pod's tolerations of its node's NoExecute taints run out. It follows
 * Kubernetes' taint eviction controller. */
#ifndef BERTH_MEMBER_TAINT_EVICTION_H
#define BERTH_MEMBER_TAINT_EVICTION_H
#include "state/state.h"

Time taint_eviction_time(const Engine *engine, const Pod *pod); /* or NEVER */

/* An eviction that has been scheduled keeps its time while the node has any taint that the pod
 * tolerates for a time, and none that it does not tolerate. */
void taint_eviction_follow_node(Engine *engine, Node *node, TaintTimes before);

/* The time of one that the present taints no longer give, or NO_TIME. */
Time taint_eviction_kept(const Engine *engine, const Pod *pod);
void taint_eviction_keep(Engine *engine, Pod *pod, Time at);
#endif
