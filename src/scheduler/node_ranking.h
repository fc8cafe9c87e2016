/* node_ranking.h - the best node of each class for one shape, kept up to date through the journal.
 *
 * A cell may rate its node too well, when it comes from a vector estimate, but never too badly; the
 * winner of a class is checked by the plugins' plain hooks before it is believed. */
#ifndef BERTH_SCHEDULER_NODE_RANKING_H
#define BERTH_SCHEDULER_NODE_RANKING_H
#include "scheduler/node_partition.h"

typedef struct {
    Node *winner;        /* if settled; NULL for an empty class */
    uint32_t population; /* kept only with tallies */
    uint32_t next; /* another class of the same part, with other counts by node; 0 at the end */
    bool settled;
} NodeClass;

/* Zeroed, it is ready for use. */
typedef struct {
    const Partition *partition; /* NULL until it is built */
    const Tally *tallies;       /* the newest that the panel had then */
    uint64_t seen;              /* the journal has been read up to here */
    bool usable;
    bool filled; /* the classes know their nodes */

    uint32_t *cells;   /* by node */
    uint32_t *leaders; /* by class, then block: its least cell there, without the class */
    size_t blocks, stride;
    NodeClass *classes; /* the partition's, where all counts by node are 0, then the others */
    uint32_t class_count, class_room;

    const Tally **by_node; /* the tallies in which each node is a domain */
    size_t by_node_count;
    int64_t *counts; /* by class, then by those tallies */
} Ranking;

void ranking_clear(Ranking *ranking);  /* frees its memory */
void ranking_forget(Ranking *ranking); /* keeps it for another shape, in the same epoch */
size_t ranking_bytes(const Ranking *ranking);

/* Whether catching up would cost more than building anew. */
bool ranking_is_stale(const Ranking *ranking, const Panel *panel);

/* `partition` is by the panel's rules, and its splits go to the arena. False if the nodes cannot be
 * ranked. */
bool ranking_refresh(Ranking *ranking, const Panel *panel, Partition *partition, Arena *arena);

/* Gives the winner of each class that is feasible for the pod, with the scores that are not
 * relative. There are at most MOST_CLASSES, and no more than there are nodes. */
size_t ranking_candidates(Ranking *ranking, Panel *panel, const Pod *pod,
                          NodeCandidate *candidates);
#endif
