/* internal.h - what the files behind scheduler.h share. */
#ifndef BERTH_SCHEDULER_NODE_INTERNAL_H
#define BERTH_SCHEDULER_NODE_INTERNAL_H
#include "scheduler/node/cache.h"
#include "scheduler/node/census.h"
#include "scheduler/node/scheduler.h"
#include "scheduler/node/victim_cost.h"

struct NodeScheduler {
    Cluster *cluster;
    NodeSchedulerOptions options;
    NodeCache cache;
    Census *census;           /* NULL until refusals are counted */
    Disruptions *disruptions; /* NULL until a pod preempts */
    uint32_t roomy_streak;    /* new rankings since a shortlist spared one */

    /* Scratch for one decision. */
    NodeCandidate *candidates;
    int64_t *scores;
    size_t scratch_size;
};

typedef struct {
    Node *const *at;
    size_t count;
} NodeSpan;
/* All nodes, or the one that the pod is tied to, as with a PreFilterResult. */
NodeSpan nodes_to_evaluate(const ShapeCache *shape_cache, const Pod *pod);

/* What the extenders answered for one pod. */
typedef struct {
    ExtenderResult *results; /* one for each candidate that was asked about */
    size_t asked;
    const char *error; /* if set, the pod gets no node */
} ExtenderOutcome;

bool node_scheduler_has_extenders(const NodeScheduler *scheduler, const Pod *pod);

/* Keeps the candidates that the extenders let through, and adds their scores. */
ExtenderOutcome run_extenders(const NodeScheduler *scheduler, const Pod *pod,
                              NodeCandidate *candidates, size_t *count, Arena *arena);

/* Follows findNodesThatPassFilters. Leaves the nodes in `candidates`, and returns how many. */
size_t find_nodes_that_pass_filters(NodeScheduler *scheduler, ShapeCache *shape_cache,
                                    const Pod *pod, NodeSpan nodes);

/* Returns the tightest coupling among the filters. `counting_slot`, if given, gets the plugin whose
 * `total_room` applies. */
Coupling cycle_state_coupling(const CycleState *cycle_state, const PluginSlot **counting_slot);

/* A dry run stops here if the caller sets no limit. */
enum { MAX_DRY_RUN_PODS = 1 << 18 };

/* A dry run: pods that are placed only to see what happens. Zeroed, it is empty. */
typedef struct {
    Arena *arena;
    Links pods; /* by `in_work` */
    int32_t count;
    GArray *simulated; /* PodChange: only simulated, since their order cannot matter */
    CycleState *cycle_state;
} DryRun;

/* Places `count` pods, or as many as fit. The result is valid until dry_run_undo(). */
ShapeCache *dry_run_place(DryRun *dry_run, NodeScheduler *scheduler, const Shape *shape,
                          int32_t count);
void dry_run_undo(DryRun *dry_run);

/* Adds why preemption does not help on a node whose status is resolvable. Returns false if
 * it does help. */
bool explain_preemption_failure(CycleState *cycle_state, const Pod *pod, const Node *node,
                                FilterDetails *details);
bool pod_awaits_victims(CycleState *cycle_state, const Pod *pod);
bool shape_is_local(const ShapeCache *shape_cache); /* no filter reads the pods of other nodes */
bool shape_may_preempt(const ShapeCache *shape_cache, const Shape *shape);
bool node_has_victim_for(const Node *node, const Shape *shape);
#endif
