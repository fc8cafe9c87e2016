/* replay.h - runs a history three ways, which must agree and keep the invariants: fast, by the
 * reference paths, and with a new engine restored from the saved state after every step. */
#ifndef BERTH_TESTS_REPLAY_H
#define BERTH_TESTS_REPLAY_H
#include "engine/history.h"

/* Plain data, so that a process that crashes can leave it behind in shared memory. */
typedef struct {
    char breach[4000]; /* "rule: details" of the first, or "" */
    uint64_t refused;  /* a bit for each step */
    /* These add up over histories, and show that the test reaches what it is meant for. */
    int64_t events, refusals, victims, needless, pod_victims;
} Findings;

/* At a breach, ends the process with status 1. */
void replay(const History *history, Findings *findings);
#endif
