/* extender.h - calls to scheduler extenders. The scheduler opens no socket: it is given a
 * client. */
#ifndef BERTH_SCHEDULER_NODE_EXTENDER_H
#define BERTH_SCHEDULER_NODE_EXTENDER_H
#include "model/cluster.h"
#include "util/value.h"

typedef struct {
    /* POSTs JSON, and returns the body of a 200 reply, which the caller frees. If this is NULL, no
     * extender is called. */
    char *(*post)(const char *url, const char *body, Time timeout, GError **error);
    Value *(*pod_source)(const Pod *pod, Arena *arena, void *context);
    void *context;
} ExtenderClient;

/* One node that passed the plugins. */
typedef struct {
    Node *node;
    const char *failure; /* the reason, if an extender filters the node out */
    bool unresolvable;   /* it is in FailedAndUnresolvableNodes */
    int64_t score;       /* the extenders' weighted scores are added to it */
} ExtenderResult;

/* Whether any of the cluster's extenders wants to see pods of this shape. */
bool extenders_apply(const ExtenderClient *client, const Cluster *cluster, const Shape *shape);

/* Follows findNodesThatPassExtenders. Returns NULL, or the error that leaves the pod Pending. All
 * text is allocated in the arena. */
const char *extenders_filter(const ExtenderClient *client, const Cluster *cluster, const Pod *pod,
                             ExtenderResult *results, size_t count, Arena *arena);

/* Adds the extenders' scores to the nodes that passed, as prioritizeNodes does. */
void extenders_prioritize(const ExtenderClient *client, const Cluster *cluster, const Pod *pod,
                          ExtenderResult *results, size_t count, Arena *arena);
#endif
