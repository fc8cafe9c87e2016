/* ranking.h - the best node of each class for one shape, kept up to date through the journal.
 *
 * A penalty may rate its node too well, when it comes from a vector estimate, but never too badly;
 * the winner is checked by the plugins' plain hooks before it is believed. */
#ifndef BERTH_SCHEDULER_NODE_RANKING_H
#define BERTH_SCHEDULER_NODE_RANKING_H
#include "scheduler/node/score_index.h"

/* Zeroed, it is ready for use. */
typedef struct {
    const Partition *partition; /* NULL until it is built */
    const Tally *tallies;       /* the newest that the cycle state had then */
    uint64_t seen;              /* the journal has been read up to here */
    bool usable;
    bool filled; /* the classes know their nodes */

    /* The classes are the partition's, where all counts by node are 0, then the others. Those of
     * one part are chained by `next`. */
    ScoreIndex score_index;
    int64_t least_possible; /* penalty */
    bool is_coarse;
    size_t corrections; /* of overrated leaders, since all nodes were rated */

    const Tally **by_node; /* the tallies in which each node is a domain */
    size_t by_node_count;
    int64_t *counts; /* by class, then by those tallies */
} Ranking;

void ranking_clear(Ranking *ranking);  /* frees its memory */
void ranking_forget(Ranking *ranking); /* keeps it for another shape, in the same epoch */

/* Whether catching up would cost more than building anew. */
bool ranking_is_stale(const Ranking *ranking, const CycleState *cycle_state);

/* `partition` is by the cycle state's rules, and its splits go to the arena. False if the nodes
 * cannot be ranked. */
bool ranking_refresh(Ranking *ranking, const CycleState *cycle_state, Partition *partition,
                     Arena *arena);

/* The best feasible node for the pod, or NULL. The two arrays are scratch, with an entry for each
 * class. */
Node *ranking_choose(Ranking *ranking, CycleState *cycle_state, const Pod *pod,
                     NodeCandidate *candidates, int64_t *scores);
#endif
