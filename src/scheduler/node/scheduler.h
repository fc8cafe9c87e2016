/* scheduler.h - one member's kube-scheduler. It chooses and counts, and leaves the cluster as
 * it found it. Its answers depend on the cluster's state alone, never on what was asked before. */
#ifndef BERTH_SCHEDULER_NODE_SCHEDULER_H
#define BERTH_SCHEDULER_NODE_SCHEDULER_H
#include "scheduler/node/extender.h"
#include "scheduler/registry.h"

typedef struct NodeScheduler NodeScheduler;

typedef struct {
    const Registry *registry;
    bool reference; /* ask each plugin about each node, with no cache */
    ExtenderClient extenders;
    /* Returns a PodDisruptionBudget's present disruptionsAllowed. */
    int32_t (*disruptions_allowed)(const Cluster *cluster, const Object *budget, void *context);
    PodName (*name_pod)(const Pod *pod); /* for the victims in an explanation */
    void *context;
} NodeSchedulerOptions;

NodeScheduler *node_scheduler_new(Cluster *cluster, const NodeSchedulerOptions *options);
void node_scheduler_free(NodeScheduler *scheduler);

/* Follows schedulePod. Returns the node for an unbound pod, or NULL, also if no profile has its
 * schedulerName. A `tied` pod can only get its own node, and a nominated node is tried first. A pod
 * with no share is a dry run, and is never sent to an extender. */
Node *node_scheduler_schedule(NodeScheduler *scheduler, const Pod *pod);

typedef enum {
    PREEMPTION_NONE,  /* nothing helps, or the pod may not preempt */
    PREEMPTION_WAIT,  /* its earlier victims are still terminating */
    PREEMPTION_FOUND, /* the node and the victims are set */
} PreemptionResult;

/* Follows DefaultPreemption's PostFilter, for a pod that fits no node. Reserved room, and pods that
 * a reservation counts on, are never victims. Victims are appended most important first, and may be
 * terminating already. */
PreemptionResult node_scheduler_preempt(NodeScheduler *scheduler, const Pod *pod, Node **node,
                                        GPtrArray *victims);

/* How many pods of the shape would get a node, one after another. It stops at `enough`; give
 * INT32_MAX to count them all. */
int32_t node_scheduler_room(NodeScheduler *scheduler, const Shape *shape, int32_t enough);

/* So many pods of a pod set on one node. */
typedef struct {
    Node *node;
    unsigned set;
    int32_t pods;
} NodeShare;

/* Appends a NodeShare for each node that has room, in no order. A pod of the shape must affect only
 * its own node. */
void node_scheduler_list_room(NodeScheduler *scheduler, const Shape *shape, unsigned set,
                              GArray *shares);

/* Whether the filters that look at the Node object alone let the shape onto the node. */
bool node_scheduler_suits(NodeScheduler *scheduler, const Shape *shape, const Node *node);

/* True if no pod's arrival can make an unschedulable pod of this shape schedulable. */
bool shape_only_gains_from_exits(const Shape *shape, const Cluster *cluster);

/* A queueing hint for a shape that fit no node, even by preemption. Since then only `freed` has
 * lost pods, joined or changed. Returns false if a cheap check proves that the shape still fits
 * nowhere. */
bool node_scheduler_queueing_hint(NodeScheduler *scheduler, const Shape *shape, const Node *freed);

/* Whether the exit of any bound pods can only raise node_scheduler_room(), and only through the
 * room on their own nodes. */
bool node_scheduler_only_gains_by_node(NodeScheduler *scheduler, const Shape *shape);
/* Whether the shape's profile refuses a node that has too little of the resource. */
bool node_scheduler_checks_resource(NodeScheduler *scheduler, const Shape *shape, Sym resource);

typedef struct {
    const char *plugin;
    int64_t score; /* weighted */
} PluginScore;

typedef struct {
    Sym node;
    const char *plugin;       /* that refused it; NULL if it is feasible */
    Texts reasons;            /* in kube-scheduler's words */
    const char *shortfall;    /* "needs 4 cpu, 1.5 free", or NULL */
    LIST(PluginScore) scores; /* with two or more feasible nodes */
    int64_t total;
} NodeVerdict;

typedef struct {
    const char *reason;
    size_t nodes;
} ReasonCount;
typedef LIST(ReasonCount) ReasonCounts; /* by reason */

typedef struct {
    LIST(NodeVerdict) nodes; /* by name */
    ReasonCounts refusals;
    Sym chosen;          /* or NULL */
    const char *message; /* kube-scheduler's; "" if a node was chosen */
    Sym preemption_node; /* or NULL */
    Texts victims;       /* "namespace/name", sorted */
} NodeExplanation;

/* What choosing, and then preempting, would do now. The result lives in the arena. */
const NodeExplanation *node_scheduler_explain(NodeScheduler *scheduler, const Pod *pod,
                                              Arena *arena);

/* That explanation's message alone, which seldom needs a pass over the nodes. */
const char *node_scheduler_message(NodeScheduler *scheduler, const Pod *pod, Arena *arena);

/* Why the nodes refuse one more pod of the shape, once `placed` more of them have been placed. */
ReasonCounts node_scheduler_refusals(NodeScheduler *scheduler, const Shape *shape, int32_t placed,
                                     Arena *arena);
size_t node_scheduler_feasible_nodes(NodeScheduler *scheduler, const Shape *shape);
#endif
