/* daemon_set.h - a DaemonSet: a pod for each node that its template allows. */
#ifndef BERTH_WORKLOADS_DAEMON_SET_H
#define BERTH_WORKLOADS_DAEMON_SET_H
#include "state/options.h"

void daemon_sets_review_node(Engine *engine, Node *node); /* it may no longer suit their pods */
#endif
