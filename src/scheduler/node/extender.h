/* extender.h - asking scheduler extenders. The scheduler opens no socket: it is handed a client. */
#ifndef BERTH_SCHEDULER_NODE_EXTENDER_H
#define BERTH_SCHEDULER_NODE_EXTENDER_H
#include "model/cluster.h"
#include "util/value.h"

typedef struct {
    /* POSTs JSON and returns the body of a 200 reply, which the caller frees. NULL: no extenders.
     */
    char *(*post)(const char *url, const char *body, Time timeout, GError **error);
    Value *(*pod_source)(const Pod *pod, Arena *arena, void *context);
    void *context;
} ExtenderClient;

/* One node that passed the plugins. */
typedef struct {
    Node *node;
    const char *refusal; /* set if an extender refuses it */
    bool unresolvable;   /* with a refusal: preemption will not help */
    int64_t score;       /* the extenders' weighted scores are added to it */
} ExtenderVerdict;

/* Whether any of the cluster's extenders wants to see pods of this shape. */
bool extenders_apply(const ExtenderClient *client, const Cluster *cluster, const Shape *shape);

/* Returns NULL, or the error that leaves the pod Pending. Text lives in the arena. */
const char *extenders_filter(const ExtenderClient *client, const Cluster *cluster, const Pod *pod,
                             ExtenderVerdict *verdicts, size_t count, Arena *arena);

/* Scores the nodes that have no refusal. */
void extenders_prioritize(const ExtenderClient *client, const Cluster *cluster, const Pod *pod,
                          ExtenderVerdict *verdicts, size_t count, Arena *arena);
#endif
