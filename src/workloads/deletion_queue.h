/* deletion_queue.h - a large work's pods kept in their order of deletion, so that a rollout finds
 * the next without visiting the rest. */
#ifndef BERTH_WORKLOADS_DELETION_QUEUE_H
#define BERTH_WORKLOADS_DELETION_QUEUE_H
#include "workloads/deletion_order.h"

/* Appends Deletable: pods that match, among which are the `count` that go first. */
void deletion_queue_shortlist(const Work *work, PodFilter filter, int64_t count, GArray *shortlist);
void deletion_queues_forget(const Work *work); /* needed if a Job's pods get other indexes */
#endif
