/* sieve.h - counts the nodes that refuse a pod, by reason, without asking each of them.
 *
 * The nodes pass through the filters as a set, and each filter takes out those that the census says
 * it refuses. Only nodes with something of their own to tell are asked one by one. */
#ifndef BERTH_SCHEDULER_NODE_SIEVE_H
#define BERTH_SCHEDULER_NODE_SIEVE_H
#include "scheduler/node/census.h"
#include "scheduler/node/fit_error.h"

typedef struct {
    Census *census;
    CycleState *cycle_state;
    const Pod *pod;
    FilterDetails details; /* its arena holds the sets too */
    NodeSet singular;      /* the nodes that must be asked one by one */

    ReasonTally *tally;
    NodeSet left;       /* that no filter has refused */
    NodeSet resolvable; /* that were refused, but not for good */
} Sieve;

/* False if some filter does not tell enough about what it refuses. */
bool sieve_applies(const CycleState *cycle_state);

/* Runs the filters. */
Sieve sieve_open(Census *census, CycleState *cycle_state, const Pod *pod, Arena *arena);
void sieve_close(Sieve *sieve);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sieve, sieve_close)

/* Asks the nodes that are left once more, now that pods have been simulated on them. */
void sieve_ask_again(Sieve *sieve, CycleState *cycle_state);

/* Tallies anew, for why preemption does not help. Leaves the nodes where it does. */
void sieve_preempt(Sieve *sieve);
#endif
