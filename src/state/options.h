/* options.h - what an engine is made with, and whom it tells of what happens. */
#ifndef BERTH_STATE_OPTIONS_H
#define BERTH_STATE_OPTIONS_H
#include "state/event.h"

typedef struct Registry Registry;
typedef struct Engine Engine;

typedef struct {
    const Registry *registry;
    bool reference;
    Time database_date; /* for uids, so that those of two databases differ; 0 without one */
    bool starts_today;  /* on that date, unless the input gives another */
    char *(*post)(const char *url, const char *body, Time timeout, GError **error); /* extenders' */

    /* Each may be NULL, and is given `context`. on_event must not call the engine, but for
     * engine_object() and engine_pod_source(). */
    void (*on_event)(const Event *event, void *context);
    /* The fleet has settled. It may read the engine. */
    void (*on_settled)(Engine *engine, void *context);
    /* The binding is about to be deleted. */
    void (*on_deleted)(const Binding *binding, void *context);
    /* Called around each decision, of a binding or a pod, for timing and progress. */
    void (*on_decision)(bool begins, void *context);
    /* Judges an `expect`: NULL if it holds, or what was wanted and got, which the engine frees. */
    char *(*judge)(Engine *engine, const Command *expect, void *context);
    void *context;
} EngineOptions;
#endif
