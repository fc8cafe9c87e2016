/* internal.h - what the files behind scheduler.h share. */
#ifndef BERTH_SCHEDULER_NODE_INTERNAL_H
#define BERTH_SCHEDULER_NODE_INTERNAL_H
#include "scheduler/node/cache.h"
#include "scheduler/node/scheduler.h"

struct NodeScheduler {
    Cluster *cluster;
    NodeSchedulerOptions options;
    NodeCache cache;

    /* Scratch for one decision. */
    NodeCandidate *candidates;
    int64_t *scores;
    size_t scratch_size;
};

/* The nodes that are looked at for the pod. */
typedef struct {
    Node *const *at;
    size_t count;
} Nodes;
Nodes nodes_open_to(const ShapeCache *shape_cache, const Pod *pod);

/* The candidates' way through the extenders. */
typedef struct {
    ExtenderVerdict *verdicts; /* one for each candidate that was asked about */
    size_t asked;
    const char *error; /* that leaves the pod without a node */
} Consultation;

bool node_scheduler_has_extenders(const NodeScheduler *scheduler, const Pod *pod);

/* Keeps the candidates that the extenders let through, and adds their scores. */
Consultation consult_extenders(const NodeScheduler *scheduler, const Pod *pod,
                               NodeCandidate *candidates, size_t *count, Arena *arena);

/* Leaves the nodes that pass every plugin in the scratch, and counts them. */
size_t node_scheduler_sift(NodeScheduler *scheduler, ShapeCache *shape_cache, const Pod *pod,
                           Nodes nodes);

/* The tightest coupling among the filters. `counter` gets the one that can count a total. */
Coupling cycle_state_coupling(const CycleState *cycle_state, const PluginSlot **counter);

enum { MOST_TRIALS = 1 << 18 }; /* pods, when no number would be enough */

/* Pods that are placed only to see what happens. Zeroed, it has none. */
typedef struct {
    Arena *arena;
    Links pods; /* by `in_work` */
    int32_t count;
    GArray *supposed; /* PodChange: shown to the cycle state alone, where the order makes no
                         difference */
    CycleState *cycle_state;
} Trial;

/* Places that many, or as many as fit. The result is valid until trial_undo(). */
ShapeCache *trial_place(Trial *trial, NodeScheduler *scheduler, const Shape *shape, int32_t count);
void trial_undo(Trial *trial);

/* Why preemption does not help on a node that refused the pod for a reason that it might. */
void explain_vain_preemption(CycleState *cycle_state, const Pod *pod, const Node *node,
                             RefusalDetails *details);
bool shape_may_preempt(const ShapeCache *shape_cache, const Shape *shape);
bool node_has_victim_for(const Node *node, const Shape *shape);
#endif
