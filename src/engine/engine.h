/* engine.h - the simulation: a deterministic state machine, commands in and events out.
 * It reads no clock, opens nothing and keeps no global state. */
#ifndef BERTH_ENGINE_ENGINE_H
#define BERTH_ENGINE_ENGINE_H
#include "controllers/statuses.h"
#include "explain/explain.h"
#include "intake/load.h"
#include "member/pod_source.h"
#include "state/costs.h"
#include "state/query.h"
#include "state/tally.h"
#include "state/waits.h"
#include "state/workload_ops.h"

/* The decoder, with its pool and problems, must outlive the engine. */
Engine *engine_new(Decoder *decoder, const EngineOptions *options);
void engine_free(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

/* Runs timers and the scenario's steps up to and including `until`, where the clock then stands.
 * With NEVER, runs until only CronJobs, their Jobs and autoscalers have anything left to do, or to
 * LONGEST_RUN. False at a step that is refused, whose place the error names; a further call goes on
 * after it. */
bool engine_run(Engine *engine, Time until, GError **error);
/* The same, but an `advance` step that would pass `until` is not taken, nor is any after it. */
bool engine_run_and_stop(Engine *engine, Time until, GError **error);

/* For a callback that can take no more: from the end of this instant the clock stands still for
 * good, and no step is taken. */
void engine_halt(Engine *engine);

/* Carries out a command at the present time, and settles. A refused command changes nothing. */
bool engine_execute(Engine *engine, const Command *command, GError **error);

Time engine_now(const Engine *engine);
Time engine_starts_at(const Engine *engine);           /* the date of time 0 */
Time engine_next_time(const Engine *engine);           /* of a timer or a step; or NEVER */
bool engine_has_only_background(const Engine *engine); /* timers that keep no run going */
uint64_t engine_last_seq(const Engine *engine);
size_t engine_steps_done(const Engine *engine); /* refused ones included */
size_t engine_arrivals_left(const Engine *engine);
const Scenario *engine_scenario(const Engine *engine);
const Object *engine_scenario_object(const Engine *engine);
Decoder *engine_decoder(Engine *engine);
GArray *engine_taught_kinds(const Engine *engine); /* KindInfo; the caller frees it */

/* These only read, as do the engine_* functions of the headers that this one includes. Pointers
 * hold until the engine next runs or executes. */
bool engine_may_evict(Engine *engine, const Pod *pod); /* as far as disruption budgets go */
const Tally *engine_tally(const Engine *engine);
Expectations engine_expectations(const Engine *engine);
#endif
