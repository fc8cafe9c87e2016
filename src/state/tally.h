#ifndef BERTH_STATE_TALLY_H
#define BERTH_STATE_TALLY_H
#include "state/binding.h"

/* tally.h - what the engine has counted, and how the steps that expect something came out. */
typedef struct {
    int64_t bindings[BINDING_STATE_COUNT], pods[POD_STATE_COUNT];
    int64_t victims, needless, pod_victims;
    Time lost;
    int64_t binding_decisions, pod_decisions; /* that placed something */
} Tally;

typedef struct {
    Time at;
    bool ok;
    const char *place; /* "FILE:LINE:COLUMN" */
    const char *message;
} Expectation;
typedef LIST(Expectation) Expectations;
#endif
