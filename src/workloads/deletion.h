/* deletion.h - choosing the pods that an owner deletes. */
#ifndef BERTH_WORKLOADS_DELETION_H
#define BERTH_WORKLOADS_DELETION_H
#include "state/options.h"
#include "workloads/deletion_order.h"

/* The first `count` to go of those that match, in that order. The caller owns the array. */
GPtrArray *pods_to_delete(const Engine *engine, const Work *work, PodFilter filter, int64_t count);

/* Those that are not available go at once, and others while more than so many are. */
void delete_outdated_pods(Engine *engine, Work *work, unsigned set, int32_t must_be_available);
#endif
