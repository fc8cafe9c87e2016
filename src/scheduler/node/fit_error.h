/* fit_error.h - kube-scheduler's FitError: how many nodes refuse a pod for each reason, in words.
 */
#ifndef BERTH_SCHEDULER_NODE_FIT_ERROR_H
#define BERTH_SCHEDULER_NODE_FIT_ERROR_H
#include "scheduler/node/cycle_state.h"
#include "scheduler/node/scheduler.h"

#define PREEMPTION_NOT_HELPFUL "Preemption is not helpful for scheduling"
#define PREEMPTION_NO_VICTIMS "No preemption victims found for incoming pod"

/* Nodes by reason. It keeps the reasons that it is given, and does not copy them. */
typedef GHashTable ReasonTally;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReasonTally, g_hash_table_unref)

ReasonTally *reason_tally_new(void);
void reason_tally_add(ReasonTally *tally, const char *reason, size_t nodes);
void reason_tally_take(ReasonTally *tally, FilterDetails *details); /* of one node; empties them */
ReasonCounts reason_tally_counts(ReasonTally *tally, Arena *arena);

const char *pre_filter_reason(const CycleState *cycle_state); /* or NULL */
/* Why a node is refused that this plugin's PreFilterResult leaves out. */
const char *left_out_reason(const CycleState *cycle_state, const char *plugin, Arena *arena);

/* A DaemonSet ties its pod to a node by this plugin. */
#define TYING_PLUGIN "NodeAffinity"

/* What PreFilter and Filter make of one node. */
typedef struct {
    const char *plugin; /* that refuses it, or NULL */
    bool resolvable;
} NodeStatus;

NodeStatus diagnose_node(CycleState *cycle_state, const Pod *pod, const Node *node,
                         FilterDetails *details);

typedef struct {
    ReasonCounts refusals;
    PreemptionResult preemption;
    ReasonCounts preemption_failures; /* if it may preempt, and nothing helps */
} FitError;

const char *fit_error_message(const FitError *error, const CycleState *cycle_state, const Pod *pod,
                              Arena *arena);
#endif
