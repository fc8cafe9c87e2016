/* pod_messages.h - why a pod waits or has ended, in words. They are worked out when they are read.
 */
#ifndef BERTH_EXPLAIN_POD_MESSAGES_H
#define BERTH_EXPLAIN_POD_MESSAGES_H
#include "state/options.h"

/* Why a Pending pod is not before its member's scheduler; NULL if it is. */
const char *pod_hold_message(const Engine *engine, const Pod *pod, Arena *arena);

const char *outage_message(const Engine *engine, const Binding *binding, const Cluster *cluster,
                           Arena *arena);
#endif
