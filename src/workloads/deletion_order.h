/* deletion_order.h - which of its pods an owner lets go first. */
#ifndef BERTH_WORKLOADS_DELETION_ORDER_H
#define BERTH_WORKLOADS_DELETION_ORDER_H
#include "state/options.h"

/* Keeps the first `count` of these pods of the work, in the order in which they go. */
void pods_to_delete(const Work *work, GPtrArray *pods, int64_t count);

/* Deletes the outdated pods that are not available, and others while more than so many are. */
void delete_outdated_pods(Engine *engine, Work *work, unsigned set, int32_t must_be_available);
#endif
