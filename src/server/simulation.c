/* simulation.c - keeps an engine and a store in step. The store is the truth: when in doubt, or
 * when the pool has gathered too much that is dead, the engine is read from it again. */
#include "server/simulation.h"

#include "report/expect.h"
#include "report/result_json.h"
#include "util/numbers.h"

#include <math.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#define POOL_SLACK ((size_t)32 << 20)
#define END_OF_TIME (900 * (365 * DAY)) /* a replay must be able to name any time */

/* In microseconds of the wall's clock. A crash costs a running clock no more than one tick. */
enum { LONGEST_TICK = G_USEC_PER_SEC, PROBE_INTERVAL = 3 * G_USEC_PER_SEC };
enum { MOST_WORK_IN_A_TICK = G_USEC_PER_SEC / 10 };

struct Simulation {
    SimulationOptions options;
    SimulationObserver observer;
    Store *store;
    Decoder decoder; /* its pool and problems are ours */
    Engine *engine;
    size_t loaded_pool_bytes;
    GString *scratch;

    Time origin; /* the virtual time at `wall_origin` */
    int64_t wall_origin;
    bool changed;
    bool ahead;          /* of the store, for good: a commit has failed */
    bool lags;           /* the clock has had its share of this turn */
    const char *failure; /* until a write succeeds */
    int64_t probe_at;    /* 0: only a client's write will do */
};

G_GNUC_PRINTF(2, 3) static void say(const Simulation *simulation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *lines = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    simulation->options.log(g_strchomp(lines));
}

static void on_event(const Event *event, void *context)
{
    Simulation *simulation = context;
    JsonWriter json = {.out = g_string_truncate(simulation->scratch, 0)};
    json_event(&json, NULL, event);
    store_put_event(simulation->store, event, json.out->str);
    if (store_has_failed(simulation->store))
        engine_halt(simulation->engine);
    if (simulation->observer.on_event)
        simulation->observer.on_event(event, simulation->observer.context);
}

static void on_settled(Engine *engine, void *context)
{
    const SimulationObserver *observer = &((Simulation *)context)->observer;
    if (observer->on_settled)
        observer->on_settled(engine, observer->context);
}

static void on_record(const Record *record, void *context)
{
    Simulation *simulation = context;
    store_put_record(simulation->store, record);
    if (simulation->observer.on_record)
        simulation->observer.on_record(record, simulation->observer.context);
}

static void drop_engine(Simulation *simulation)
{
    if (!simulation->engine)
        return;
    g_clear_pointer(&simulation->engine, engine_free);
    Decoder old = simulation->decoder;
    decoder_clear(&simulation->decoder);
    problems_free(old.problems);
    pool_free(old.pool);
}

static void make_engine(Simulation *simulation, ProblemsMode mode)
{
    simulation->decoder = (Decoder){.pool = pool_new(),
                                    .problems = problems_new(mode),
                                    .plugins = simulation->options.plugins,
                                    .keeps_everything = true,
                                    .allows_extenders = simulation->options.allows_extenders};
    EngineOptions options = simulation->options.engine;
    options.database_date = store_created_at(simulation->store);
    options.starts_today = true;
    options.on_event = on_event;
    options.on_settled = on_settled;
    options.judge = expect_judge;
    options.context = simulation;
    simulation->engine = engine_new(&simulation->decoder, &options);
}

/* Problems remember each cause, to warn of it once; but each client is to hear of its own. */
static void renew_problems(Simulation *simulation)
{
    problems_free(simulation->decoder.problems);
    simulation->decoder.problems = problems_new(PROBLEMS_NORMAL);
}

char *simulation_take_warnings(Simulation *simulation)
{
    if (!simulation->engine)
        return NULL;
    char *warnings = problems_take_warnings(simulation->decoder.problems);
    if (warnings)
        say(simulation, "%s", warnings);
    /* What was accepted and then proved invalid has no request left to refuse. */
    g_autofree char *errors = problems_take_errors(simulation->decoder.problems);
    if (errors)
        say(simulation, "%s", errors);
    if (warnings || problems_error_count(simulation->decoder.problems))
        renew_problems(simulation);
    return warnings;
}

/* Leaving a client's extenders out would not do: they would come alive at the next load. */
static void trust_input(Simulation *simulation, bool trusted)
{
    simulation->decoder.allows_extenders = trusted && simulation->options.allows_extenders;
    simulation->decoder.refuses_extenders = !trusted;
}

static void start_clock(Simulation *simulation)
{
    simulation->origin = engine_now(simulation->engine);
    simulation->wall_origin = g_get_monotonic_time();
}

static void finish_loading(Simulation *simulation)
{
    renew_problems(simulation);
    trust_input(simulation, false);
    simulation->loaded_pool_bytes = pool_bytes(simulation->decoder.pool);
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

/* The seed's steps are the operator's, and may do what no client may. */
static void run_until(Simulation *simulation, Time until)
{
    GError *refusal = NULL;
    simulation->changed = true;
    trust_input(simulation, true);
    while (!engine_run(simulation->engine, until, &refusal)) {
        say(simulation, "a step of the scenario was refused: %s", refusal->message);
        store_put_refused_step(simulation->store, engine_steps_done(simulation->engine) - 1);
        g_clear_error(&refusal);
    }
    trust_input(simulation, false);
}

static void log_warnings(Simulation *simulation)
{
    g_free(simulation_take_warnings(simulation));
}

static bool read_seed(Simulation *simulation, Input *input)
{
    static const char nothing[] = "{\"apiVersion\": \"berth.sim/v1\", \"kind\": \"Scenario\", "
                                  "\"metadata\": {\"name\": \"served\"}}";
    InputSource blank = {.path = "(no input)", .text = nothing, .length = sizeof nothing - 1};
    InputRequest request = simulation->options.seed ? *simulation->options.seed : (InputRequest){0};
    if (!request.sources.count) {
        request.sources.at = &blank;
        request.sources.count = 1;
    }
    return (input_load(&simulation->decoder, &request, input) || input->can_be_vetted) &&
           engine_load(simulation->engine, input);
}

static bool seed(Simulation *simulation, GError **error)
{
    Input input;
    make_engine(simulation, simulation->options.seed_mode);
    bool loaded = read_seed(simulation, &input);
    g_autofree char *errors = problems_take_errors(simulation->decoder.problems);
    log_warnings(simulation);
    if (!loaded || errors)
        return refuse(error, ERROR_INVALID, "%s", errors ? g_strchomp(errors) : "invalid input");
    store_put_seed(simulation->store, &input);
    run_until(simulation, 0);
    log_warnings(simulation);
    store_put_engine(simulation->store, simulation->engine);
    simulation->changed = false;
    return store_commit(simulation->store, error);
}

static bool restore(Simulation *simulation, GError **error)
{
    make_engine(simulation, PROBLEMS_NORMAL);
    return store_restore(simulation->store, simulation->engine, error);
}

static bool load(Simulation *simulation, GError **error)
{
    const SimulationOptions *options = &simulation->options;
    bool has_state = store_has_state(simulation->store);
    if (!has_state && !options->seed && !store_is_new(simulation->store))
        say(simulation, "%s has no state, as whatever began it was cut short: the fleet is empty",
            options->database);
    if (!has_state)
        return seed(simulation, error);
    if (options->seed)
        say(simulation, "%s has state already, so the input is ignored", options->database);
    if (!restore(simulation, error))
        return false;
    if (simulation->decoder.left_out_extenders)
        say(simulation, "%s names extenders, which are left out without --allow-extenders",
            options->database);
    return true;
}

Simulation *simulation_new(const SimulationOptions *options, GError **error)
{
    Store *store = store_open(options->database, options->limits, error);
    if (!store)
        return NULL;
    Simulation *simulation = g_new(Simulation, 1);
    *simulation = (Simulation){.options = *options, .store = store, .scratch = g_string_new(NULL)};
    return simulation;
}

bool simulation_load(Simulation *simulation, GError **error)
{
    if (!load(simulation, error))
        return false;
    finish_loading(simulation);
    start_clock(simulation);
    return true;
}

void simulation_free(Simulation *simulation)
{
    if (!simulation)
        return;
    store_close(simulation->store); /* first, as a large engine is slow to free */
    drop_engine(simulation);
    g_string_free(simulation->scratch, TRUE);
    g_free(simulation);
}

void simulation_observe(Simulation *simulation, const SimulationObserver *observer)
{
    simulation->observer = *observer;
}

Engine *simulation_engine(const Simulation *simulation)
{
    return simulation->engine;
}

Store *simulation_store(const Simulation *simulation)
{
    return simulation->store;
}

static void recover(Simulation *simulation)
{
    if (simulation->probe_at)
        say(simulation, "%s can be written again", simulation->options.database);
    simulation->failure = NULL;
    start_clock(simulation);
}

static void probe(Simulation *simulation)
{
    if (simulation->changed || !simulation->probe_at ||
        g_get_monotonic_time() < simulation->probe_at)
        return;
    simulation->probe_at = g_get_monotonic_time() + PROBE_INTERVAL;
    if (store_probe(simulation->store))
        recover(simulation);
}

static Time clock_reading(const Simulation *simulation)
{
    double microseconds = (double)(g_get_monotonic_time() - simulation->wall_origin);
    double reading = (double)simulation->origin + microseconds / 1000 * simulation->options.speed;
    return (Time)MIN(reading, (double)END_OF_TIME);
}

static void catch_up(Simulation *simulation)
{
    Time now = clock_reading(simulation);
    int64_t deadline = g_get_monotonic_time() + MOST_WORK_IN_A_TICK;
    while (!simulation->lags && engine_now(simulation->engine) < now) {
        run_until(simulation, lesser(now, engine_next_time(simulation->engine)));
        simulation->lags = g_get_monotonic_time() > deadline;
    }
    log_warnings(simulation);
}

void simulation_tick(Simulation *simulation)
{
    if (simulation->failure)
        probe(simulation);
    else if (simulation->options.speed > 0)
        catch_up(simulation);
}

int64_t simulation_patience(const Simulation *simulation)
{
    if (simulation->failure)
        return simulation->probe_at ? greater(simulation->probe_at - g_get_monotonic_time(), 0)
                                    : -1;
    if (simulation->options.speed == 0 || engine_now(simulation->engine) >= END_OF_TIME)
        return -1;
    double second = MAX(1, SECOND * simulation->options.speed * LONGEST_TICK / G_USEC_PER_SEC);
    Time next =
        MIN(engine_next_time(simulation->engine), engine_now(simulation->engine) + (Time)second);
    double ahead = (double)(next - clock_reading(simulation));
    return (int64_t)ceil(MAX(ahead, 0) * 1000 / simulation->options.speed);
}

static bool advance(Simulation *simulation, Time duration, GError **error)
{
    if (simulation->options.speed > 0)
        return refuse(error, ERROR_CONFLICT,
                      "the clock runs by itself: `advance` needs --clock manual");
    if (duration != NEVER && duration > LONGEST_RUN)
        return refuse(error, ERROR_INVALID, "advance: over the limit of %s at a time",
                      duration_text(LONGEST_RUN).text);
    Time now = engine_now(simulation->engine);
    Time until = duration == NEVER ? engine_next_time(simulation->engine) : now + duration;
    if (until == NEVER)
        return true;
    if (until > END_OF_TIME)
        return refuse(error, ERROR_INVALID, "advance: beyond the clock's limit of %s",
                      duration_text(END_OF_TIME).text);
    run_until(simulation, until);
    log_warnings(simulation);
    return true;
}

/* A client's expectation is a question: it is not kept. */
static bool expect(Simulation *simulation, const Command *command, GError **error)
{
    g_autofree char *difference = expect_judge(simulation->engine, command, NULL);
    return !difference || refuse(error, ERROR_CONFLICT, "%s", difference);
}

bool simulation_execute(Simulation *simulation, const Command *command, GError **error)
{
    if (command->type == COMMAND_ADVANCE)
        return advance(simulation, command->duration, error);
    if (command->type == COMMAND_EXPECT)
        return expect(simulation, command, error);
    if (!engine_execute(simulation->engine, command, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    JsonWriter json = {.out = g_string_truncate(simulation->scratch, 0)};
    json_value(&json, NULL, command_source(arena, command));
    store_put_command(simulation->store, engine_now(simulation->engine), json.out->str);
    simulation->changed = true;
    return true;
}

bool simulation_has_changes(const Simulation *simulation)
{
    return simulation->changed;
}

bool simulation_commit(Simulation *simulation, GError **error)
{
    GError *failure = NULL;
    simulation->changed = simulation->lags = false;
    engine_save(simulation->engine, on_record, simulation);
    if (simulation->observer.on_saved)
        simulation->observer.on_saved(simulation->observer.context);
    if (store_commit(simulation->store, &failure)) {
        if (simulation->failure)
            recover(simulation);
        return true;
    }
    if (!simulation->failure)
        say(simulation, "a commit failed, and the clock is stopped: %s", failure->message);
    simulation->failure = "the database cannot be written";
    simulation->probe_at = g_get_monotonic_time() + PROBE_INTERVAL;
    simulation->ahead = true;
    g_propagate_error(error, failure);
    return false;
}

void simulation_stop_clock(Simulation *simulation)
{
    simulation->failure = "the clock is stopped: what is due next needs more memory than there is";
    simulation->probe_at = 0;
    say(simulation, "%s", simulation->failure);
}

const char *simulation_failure(const Simulation *simulation)
{
    return simulation->failure;
}

bool simulation_refresh(Simulation *simulation, GError **error)
{
    bool rolled_back = simulation->ahead;
    size_t allowed = 2 * simulation->loaded_pool_bytes + POOL_SLACK;
    if (!rolled_back && (simulation->changed || pool_bytes(simulation->decoder.pool) <= allowed))
        return true;
    simulation->ahead = false;
    drop_engine(simulation);
    if (!restore(simulation, error))
        return false;
    finish_loading(simulation);
    if (simulation->observer.on_reload)
        simulation->observer.on_reload(rolled_back, simulation->observer.context);
    return true;
}
