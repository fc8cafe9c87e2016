/* pod_line.h - the pods that wait for a node, in all members: by priority, then age.
 * As in wait_line.h, pods that are alike stand in a group, which is parked when its head fails. */
#ifndef BERTH_QUEUE_POD_LINE_H
#define BERTH_QUEUE_POD_LINE_H
#include "queue/wait_line.h"

typedef struct {
    Cluster *cluster;
    const Shape *shape;
    const Pod *alone; /* set for a pod that is like no other */
    Links pods;       /* by `with_shape` */
    HeapKey turn;
    Link link;
    WaitsFor waits_for;
    bool woken_for_room;
} PodGroup;

typedef struct {
    GHashTable *groups;
    PodGroup *recent; /* pods come and go in runs */
    Heap active;
    GArray *parked; /* Links, for each cluster and each WaitsFor */
} PodLine;

void pod_line_init(PodLine *line);
void pod_line_clear(PodLine *line);

/* The pod's shape and cluster must not change while it waits. */
PodGroup *pod_line_add(PodLine *line, Pod *pod, bool alone);
void pod_line_remove(PodLine *line, Pod *pod); /* no effect if it is not there */

PodGroup *pod_line_group(PodLine *line, const Pod *pod); /* of a pod that waits */
PodGroup *pod_line_first(const PodLine *line);           /* of those not parked; or NULL */
Pod *pod_group_head(const PodGroup *group);
void pod_line_park(PodLine *line, PodGroup *group, WaitsFor waits_for);
void pod_line_wake(PodLine *line, const Cluster *cluster, WaitsFor cause,
                   bool (*may_gain)(const PodGroup *, void *), void *context);
#endif
