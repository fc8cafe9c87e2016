/* drain_queue.h - the pods that drains are yet to evict, in the order of the drains and then by
 * age. One that a budget has refused is tried again only when that budget may have changed. */
#ifndef BERTH_MEMBER_DRAIN_QUEUE_H
#define BERTH_MEMBER_DRAIN_QUEUE_H
#include "state/state.h"

DrainQueue *drain_queue_new(void);
void drain_queue_free(DrainQueue *queue);

void drain_queue_add(DrainQueue *queue, Pod *pod, uint64_t drain_mark); /* it is due */
bool drain_queue_remove(DrainQueue *queue, const Pod *pod); /* false if it is not there */

/* The next pod of this round that is due; NULL ends the round. Evict it, or refuse it. */
Pod *drain_queue_next(DrainQueue *queue);
void drain_queue_refuse(DrainQueue *queue, const Pod *pod);

/* The budgets that cover such pods may now let more go. */
void drain_queue_wake(DrainQueue *queue, const Cluster *cluster, const Shape *shape);
void drain_queue_wake_all(DrainQueue *queue);
#endif
