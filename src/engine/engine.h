/* engine.h - the simulation: a deterministic state machine, commands in and events out.
 * It reads no clock, opens nothing and keeps no global state. */
#ifndef BERTH_ENGINE_ENGINE_H
#define BERTH_ENGINE_ENGINE_H
#include "manifest/decoder.h"
#include "manifest/scenario/input.h"
#include "model/event.h"
#include "scheduler/cluster/scheduler.h"
#include "scheduler/node/scheduler.h"

typedef struct Engine Engine;

typedef struct {
    const Registry *registry;
    bool reference;
    Time database_date; /* for uids, so that those of two databases differ; 0 without one */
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

/* The decoder, with its pool and problems, must outlive the engine. */
Engine *engine_new(Decoder *decoder, const EngineOptions *options);
void engine_free(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

/* Takes the input of a new engine. False if objects do not go together, which is reported to the
 * decoder's problems. Nothing is decided until engine_run(). */
bool engine_load(Engine *engine, const Input *input);

/* Runs timers and the scenario's steps up to and including `until`, where the clock then stands.
 * With NEVER, runs until nothing is left to happen, or to LONGEST_RUN. False at a step that is
 * refused, whose place the error names; a further call goes on after it. */
bool engine_run(Engine *engine, Time until, GError **error);
/* The same, but an `advance` step that would pass `until` is not taken, nor is any after it. */
bool engine_run_and_stop(Engine *engine, Time until, GError **error);

/* For a callback that can take no more: from the end of this instant the clock stands still for
 * good, and no step is taken. */
void engine_halt(Engine *engine);

/* Carries out a command at the present time, and settles. A refused command changes nothing. */
bool engine_execute(Engine *engine, const Command *command, GError **error);

Time engine_now(const Engine *engine);
Time engine_next_time(const Engine *engine); /* of a timer or a step; or NEVER */
uint64_t engine_last_seq(const Engine *engine);
size_t engine_steps_done(const Engine *engine); /* refused ones included */
size_t engine_arrivals_left(const Engine *engine);
const Scenario *engine_scenario(const Engine *engine);
const Object *engine_scenario_object(const Engine *engine);
Decoder *engine_decoder(Engine *engine);

/* What follows only reads. Pointers hold until the engine next runs or executes. */

ClusterList engine_clusters(const Engine *engine); /* by name */
Cluster *engine_find_cluster(const Engine *engine, const char *name);

/* In order of arrival in the engine; start with NULL. Pods are reached through their shares. */
Binding *engine_next_binding(const Engine *engine, const Binding *previous);
/* Likewise, with the deleted ones whose pods are still terminating. */
Binding *engine_next_pod_owner(const Engine *engine, const Binding *previous);
/* `cluster` may be NULL. ERROR_NOT_FOUND, or ERROR_CONFLICT if several members have that name. */
Binding *engine_find_binding(const Engine *engine, const char *name, const char *cluster,
                             GError **error);
Pod *engine_find_pod(const Engine *engine, const char *name, const char *cluster, GError **error);

/* Why it waits or has ended, as things stand; "" if there is nothing to say. */
const char *engine_binding_message(Engine *engine, const Binding *binding, Arena *arena);
const char *engine_pod_message(Engine *engine, const Pod *pod, Arena *arena);

/* What a binding's replicas ask for, before any member changes that. */
const Shape *engine_binding_shape(Engine *engine, const Binding *binding);
bool engine_may_evict(Engine *engine, const Pod *pod); /* as far as disruption budgets go */

/* A Pod manifest with its present gates and node, and no status. */
Value *engine_pod_source(Engine *engine, const Pod *pod, Arena *arena);

typedef struct {
    const Object *object;
    uint64_t serial;   /* kept when it is replaced; never used for anything else */
    uint64_t revision; /* of the last event about it */
    Time created;
} StoredObject;

/* With a NULL `cluster`: the object that belongs to no member, or else the only one that matches.
 */
const StoredObject *engine_object(const Engine *engine, const Target *target, GError **error);
/* Likewise, one that is yet to arrive, if none of its name is there. */
const Object *engine_arriving_object(Engine *engine, const Target *target);
GPtrArray *engine_objects(const Engine *engine, Kind kind); /* StoredObject, by serial */

typedef struct {
    Sym resource;
    double lost, idle; /* in seconds times cores, bytes or units */
} ResourceCost;

typedef struct {
    int64_t bindings[BINDING_STATE_COUNT], pods[POD_STATE_COUNT];
    int64_t victims, needless, pod_victims;
    Time lost;
    int64_t binding_decisions, pod_decisions; /* that placed something */
} Tally;

const Tally *engine_tally(const Engine *engine);
GArray *engine_costs(const Engine *engine); /* ResourceCost, by resource */

typedef struct {
    Time p50, p95, max; /* by nearest rank; 0 if nothing has started */
    double mean;
} Waits;

Waits engine_waits(const Engine *engine); /* of all that have one, deleted or not */

typedef struct {
    Time at;
    bool ok;
    const char *place; /* "FILE:LINE:COLUMN" */
    const char *message;
} Expectation;
typedef LIST(Expectation) Expectations;

Expectations engine_expectations(const Engine *engine);
#endif
