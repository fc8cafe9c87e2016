/* pod_queue.h - the pods that wait for a node in all members, in groups by member and shape. Their
 * order is that of kube-scheduler's PrioritySort: by priority, and then by age. */
#ifndef BERTH_QUEUE_POD_QUEUE_H
#define BERTH_QUEUE_POD_QUEUE_H
#include "model/cluster.h"
#include "queue/queue.h"

typedef struct {
    Cluster *cluster;
    const Shape *shape;
    const Pod *alone; /* set for a pod that is like no other */
    Links pods;       /* by `with_shape` */
    QueueGroup queued;
    const Node *watched; /* or NULL */
    Link as_watcher;
} PodGroup;

typedef struct {
    GHashTable *groups;
    PodGroup *recent; /* pods come and go in runs */
    Queue queue;
    GHashTable *watchers; /* Node to the Links of its PodGroups */
} PodQueue;

void pod_queue_init(PodQueue *pods);
void pod_queue_clear(PodQueue *pods);

/* A pod's shape and cluster must not change while it waits. */
void pod_queue_add(PodQueue *pods, Cluster *cluster, Pod *pod, bool alone);
void pod_queue_remove(PodQueue *pods, Cluster *cluster, Pod *pod);           /* if it is there */
PodGroup *pod_queue_group(PodQueue *pods, Cluster *cluster, const Pod *pod); /* of one that waits */

/* From now on news of this node wakes the group, besides what it is parked for. */
void pod_queue_watch(PodQueue *pods, PodGroup *group, const Node *node);
void pod_queue_wake_watchers(PodQueue *pods, const Node *node); /* with NULL, of all nodes */

static inline PodGroup *pod_group_of(const QueueGroup *group)
{
    return HEAP_ITEM(group, PodGroup, queued);
}

/* The first of the groups that are not parked, or NULL. */
static inline PodGroup *pod_queue_first(const PodQueue *pods)
{
    const QueueGroup *group = queue_first(&pods->queue);
    return group ? pod_group_of(group) : NULL;
}

static inline Pod *pod_group_head(const PodGroup *group)
{
    return LINK_ITEM(group->pods.first, Pod, with_shape);
}
#endif
