/* ranking.h - the fast path: the best node of each class for one shape, updated from the journal.
 *
 * A penalty that comes from a vector estimate may overrate its node, but never underrates it. So
 * the winner is scored again by the plugins' `score` before it is chosen. */
#ifndef BERTH_SCHEDULER_NODE_RANKING_H
#define BERTH_SCHEDULER_NODE_RANKING_H
#include "scheduler/node/score_index.h"

/* Zeroed, it is ready for use. */
typedef struct {
    const Partition *partition;      /* NULL until it is built */
    const TopologyCounter *counters; /* the cycle state's newest when the ranking was built */
    uint64_t seen;                   /* the journal has been read up to here */
    bool usable;
    bool filled; /* the classes know their nodes */

    /* The partition's classes come first, and hold the nodes whose per-node counts are all 0. Each
     * has a chain, through `next`, of further classes for other counts. */
    ScoreIndex score_index;
    int64_t least_possible; /* penalty */
    bool is_coarse;
    size_t corrections; /* overrated leaders since all nodes were scored */

    const TopologyCounter **by_node; /* the counters in which each node is a domain */
    size_t by_node_count;
    int64_t *counts; /* by class, then by those counters */
} Ranking;

void ranking_clear(Ranking *ranking);  /* frees its memory */
void ranking_forget(Ranking *ranking); /* keeps it for other use with the same snapshot */

/* Whether catching up would cost more than building anew. */
bool ranking_is_stale(const Ranking *ranking, const CycleState *cycle_state);

/* Brings the ranking up to date. `partition` is that of the shape's rules. Returns
 * false if the nodes cannot be ranked. */
bool ranking_refresh(Ranking *ranking, const CycleState *cycle_state, Partition *partition);

/* The best feasible node for the pod, or NULL. The two arrays are scratch, with an entry for each
 * class. */
Node *ranking_choose(Ranking *ranking, CycleState *cycle_state, const Pod *pod,
                     NodeCandidate *candidates, int64_t *scores);
#endif
