/* victim_search.h - the fast path of DefaultPreemption: finds the node whose victims cost least. */
#ifndef BERTH_SCHEDULER_NODE_VICTIM_SEARCH_H
#define BERTH_SCHEDULER_NODE_VICTIM_SEARCH_H
#include "scheduler/node/cycle_state.h"
#include "scheduler/node/victim_table.h"

/* One attempt to preempt. */
typedef struct {
    CycleState *cycle_state;
    const Pod *pod;
    Disruptions *disruptions;

    Node *best; /* so far, or NULL */
    VictimCost least;

    /* These belong to the current node. */
    GPtrArray *potential_victims, *non_violating, *victims;
    GArray *taken; /* Disruption */
} Evaluator;

/* Follows SelectVictimsOnNode, through the plugins. Leaves the victims in `evaluator->victims`. */
VictimCost select_victims_on_node(Evaluator *evaluator, const Node *node);

void consider_candidate(Evaluator *evaluator, Node *node, VictimCost cost);

/* Considers the nodes that may win, but for the one that the pod is nominated to. */
void victim_search(Evaluator *evaluator, VictimTable *table);
#endif
