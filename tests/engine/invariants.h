/* invariants.h - what must hold of every event, and of every settled fleet. */
#ifndef BERTH_TESTS_INVARIANTS_H
#define BERTH_TESTS_INVARIANTS_H
#include "engine/engine.h"

/* What has been seen so far. It outlives an engine that is saved and restored. */
typedef struct {
    /* Told "rule: details" of each breach. */
    void (*report)(const char *breach, void *context);
    void *context;
    PreemptionTiming timing;
    Preemptors preemptors;
    GHashTable *may_evict; /* binding's name to the attempt in which its checks last allowed that */
    GHashTable *passed;    /* names of the bindings whose checks have all been Ready at some time */
    GHashTable *loaded;    /* names of those that a dump gave as admitted */
    GHashTable *completions; /* by binding; a change after its end has no effect */
    GHashTable *duplicated;  /* now or once, so that each copy has counted its own completions */
    GHashTable *gangs;       /* by binding: see gang_invariants.c */
    GHashTable *overdrafts;  /* when it last settled: see quota_overdrafts() */
    bool quota_has_changed;  /* since then */
    bool is_commanded;       /* a step is being carried out */

    uint64_t seq;
    int64_t victims, pod_victims, events_unsettled;
} Watch;

void watch_init(Watch *watch, void (*report)(const char *, void *), void *context);
void watch_clear(Watch *watch);
void watch_require(Watch *watch, bool holds, const char *format, ...) G_GNUC_PRINTF(3, 4);

void watch_loaded(Watch *watch, const Engine *engine); /* before it first runs */
void watch_event(Watch *watch, const Event *event);
void watch_settled(Watch *watch, Engine *engine);
#endif
