/* clock.c - virtual time: from one timer or step to the next, and the outcomes of the steps. */
#include "engine/commands.h"
#include "engine/engine.h"
#include "engine/foreground.h"
#include "engine/settle.h"
#include "intake/load.h"
#include "state/state.h"
#include "util/error.h"
#include "util/numbers.h"

static const Step *next_step(const Engine *engine)
{
    const Scenario *scenario = engine->scenario;
    return engine->steps_done < scenario->steps.count ? &scenario->steps.at[engine->steps_done]
                                                      : NULL;
}

static Time next_timer(const Engine *engine)
{
    Time at = NEVER;
    for (TimerKind kind = 0; kind < TIMER_KINDS; kind++) {
        const HeapKey *timer = heap_first(&engine->timers[kind]);
        if (timer)
            at = MIN(at, timer->time);
    }
    return at;
}

Time engine_next_time(const Engine *engine)
{
    const Step *step = next_step(engine);
    return lesser(next_timer(engine), step ? MAX(step->at, engine->now) : NEVER);
}

bool engine_has_only_background(const Engine *engine)
{
    return next_timer(engine) != NEVER && !next_step(engine) &&
           !foreground_has_timer(engine, &(ForegroundSearch){0});
}

/* A dump comes to rest first, so that manifests change it just as a step would. Only the rollouts
 * of their own workloads wait for them. */
static void settle_input(Engine *engine)
{
    settle(engine);
    Command apply = {.type = COMMAND_APPLY, .objects = engine->intake.overlays};
    engine->intake.overlays = (ObjectList){0};
    if (apply.objects.count == 0)
        return;
    g_autoptr(GError) refusal = NULL;
    if (!commands_carry_out(engine, &apply, &refusal))
        problems_error(engine->decoder->problems, (Place){0},
                       "the manifests cannot be applied over the dump: %s", refusal->message);
    load_release_overlaid(engine);
    settle(engine);
}

/* With a search, the clock moves only while the foreground has a timer. */
static void run_timers(Engine *engine, Time until, ForegroundSearch *search)
{
    if (engine->unsettled)
        settle_input(engine);
    for (Time at; !engine->halted && (at = next_timer(engine)) <= until;) {
        if (search && at > engine->now && !foreground_has_timer(engine, search))
            break;
        engine->now = at;
        settle(engine);
    }
}

static void move_to(Engine *engine, Time time)
{
    run_timers(engine, time, NULL);
    if (!engine->halted)
        engine->now = MAX(engine->now, time);
}

void engine_halt(Engine *engine)
{
    engine->halted = true;
}

static const char *place_text(Pool *pool, Place place)
{
    return place.file ? pool_sym_printf(pool, "%s:%u:%u", place.file, place.line, place.column)
                      : SYM_EMPTY;
}

static void record(Engine *engine, const Command *command, const char *failure)
{
    Expectation expectation = {.at = engine->now,
                               .ok = !failure,
                               .place = place_text(engine->pool, command->place),
                               .message = failure ? pool_sym(engine->pool, failure) : SYM_EMPTY};
    g_array_append_val(engine->expectations, expectation);
}

/* NEVER if there is no timer to go to. */
static Time destination_of(const Engine *engine, const Command *advance)
{
    return advance->duration == NEVER ? next_timer(engine) : engine->now + advance->duration;
}

bool engine_execute(Engine *engine, const Command *command, GError **error)
{
    run_timers(engine, engine->now, NULL);
    if (command->type == COMMAND_EXPECT) {
        if (engine->options.judge) {
            g_autofree char *failure =
                engine->options.judge(engine, command, engine->options.context);
            record(engine, command, failure);
        }
    } else if (command->type == COMMAND_ADVANCE) {
        Time until = destination_of(engine, command);
        if (until != NEVER)
            move_to(engine, until);
    } else if (commands_carry_out(engine, command, error)) {
        settle(engine);
    } else {
        return false;
    }
    return true;
}

static bool take_step(Engine *engine, const Step *step, GError **error)
{
    engine->steps_done++;
    g_autoptr(GError) refusal = NULL;
    bool is_done = !step->invalid && engine_execute(engine, &step->command, &refusal);
    if (step->refused)
        record(engine, &step->command, is_done ? "wanted a refusal, got none" : NULL);
    if (!refusal || step->refused)
        return true;
    const char *place = place_text(engine->pool, step->command.place);
    return refuse(error, (ErrorCode)refusal->code, "%s%sthe step at %s was refused: %s", place,
                  *place ? ": " : "", duration_text(engine->now).text, refusal->message);
}

static bool leaps_past(const Engine *engine, const Step *step, Time end)
{
    if (step->invalid || step->command.type != COMMAND_ADVANCE)
        return false;
    Time destination = destination_of(engine, &step->command);
    return destination != NEVER && destination > end;
}

static bool run(Engine *engine, Time until, bool is_final, GError **error)
{
    Time end = until == NEVER ? MAX(LONGEST_RUN, engine->now) : until;
    for (const Step *step; (step = next_step(engine)) && step->at <= end;) {
        move_to(engine, step->at);
        if (engine->halted || (is_final && until != NEVER && leaps_past(engine, step, until)))
            break;
        if (!take_step(engine, step, error))
            return false;
    }
    ForegroundSearch search = {0};
    if (until == NEVER && !next_step(engine))
        run_timers(engine, end, &search);
    if (until != NEVER || next_step(engine) || foreground_has_timer(engine, &search))
        move_to(engine, end);
    return true;
}

bool engine_run(Engine *engine, Time until, GError **error)
{
    return run(engine, until, false, error);
}

bool engine_run_and_stop(Engine *engine, Time until, GError **error)
{
    return run(engine, until, true, error);
}
