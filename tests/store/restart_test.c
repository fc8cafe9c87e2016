/* restart_test.c - every scenario, served from a database that is closed and opened again at every
 * turn, must give the result and the events of an unbroken run; and its replay, the same fleet. */
#include "document/reader.h"
#include "plugins/registry.h"
#include "report/expect.h"
#include "report/result_json.h"
#include "server/replay.h"
#include "server/simulation.h"
#include "testing.h"

#include <glib/gstdio.h>

/* A step always gets a restart; of the instants at which only timers fire, the first so many do. */
enum { TIMER_RESTARTS = 25 };

/* A run with no database. */
typedef struct {
    Registry *registry;
    Decoder decoder;
    Engine *engine;
    GString *events;
} Run;

typedef struct {
    SimulationOptions options;
    Simulation *simulation;
    char *directory, *database;
    int timer_restarts;
} Served;

static void note_event(const Event *event, void *events)
{
    json_event(&(JsonWriter){.out = events}, NULL, event);
    g_string_append_c(events, '\n');
}

static Run *run_new(InputSource source)
{
    Run *run = g_new0(Run, 1);
    run->registry = registry_new();
    run->events = g_string_new(NULL);
    run->decoder = (Decoder){.pool = pool_new(),
                             .problems = problems_new(PROBLEMS_NORMAL),
                             .plugins = run->registry->plugin_infos,
                             .keeps_everything = true};
    run->engine = engine_new(&run->decoder, &(EngineOptions){.registry = run->registry,
                                                             .on_event = note_event,
                                                             .judge = expect_judge,
                                                             .context = run->events});
    Input input;
    GError *error = NULL;
    if (!input_load(&run->decoder, &(InputRequest){.sources = {&source, 1}}, &input) ||
        !engine_load(run->engine, &input))
        fail_msg("%s", problems_take_errors(run->decoder.problems));
    if (!engine_run(run->engine, engine_scenario(run->engine)->until, &error))
        fail_msg("%s", error->message);
    return run;
}

static void run_free(Run *run)
{
    Decoder decoder = run->decoder;
    engine_free(run->engine);
    decoder_clear(&run->decoder);
    problems_free(decoder.problems);
    pool_free(decoder.pool);
    registry_free(run->registry);
    g_string_free(run->events, TRUE);
    g_free(run);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

static void ignore_lines(const char *lines)
{
    (void)lines;
}

static void restart(Served *served)
{
    GError *error = NULL;
    if (served->simulation && !simulation_commit(served->simulation, &error))
        fail_msg("%s", error->message);
    simulation_free(served->simulation);
    served->simulation = simulation_new(&served->options, &error);
    if (!served->simulation || !simulation_load(served->simulation, &error))
        fail_msg("%s", error->message);
}

static Served *served_new(const Run *run, const char *path, const char *setting)
{
    Served *served = g_new0(Served, 1);
    served->directory = g_dir_make_tmp("berth-XXXXXX", NULL);
    served->database = g_build_filename(served->directory, "state.db", NULL);
    /* A server would start today, and CronJobs go by the date. */
    g_autofree char *date =
        g_strconcat("startsAt=", timestamp_text(engine_starts_at(run->engine)).text, NULL);
    InputRequest seed = {.sources = {&(InputSource){.path = path}, 1},
                         .settings = (const char *[]){date, setting, NULL}};
    served->options = (SimulationOptions){.database = served->database,
                                          .seed = &seed,
                                          .plugins = run->registry->plugin_infos,
                                          .engine.registry = run->registry,
                                          .log = ignore_lines};
    restart(served);
    served->options.seed = NULL;
    restart(served);
    return served;
}

static void served_free(Served *served)
{
    simulation_free(served->simulation);
    g_unlink(served->database);
    g_rmdir(served->directory);
    g_free(served->database);
    g_free(served->directory);
    g_free(served);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Served, served_free)

static Engine *engine_of(const Served *served)
{
    return simulation_engine(served->simulation);
}

static void advance_to(Served *served, Time until)
{
    for (Time now; (now = engine_now(engine_of(served))) < until; restart(served)) {
        bool one_timer = served->timer_restarts++ < TIMER_RESTARTS;
        Time next = one_timer ? MIN(engine_next_time(engine_of(served)), until) : until;
        Command advance = {.type = COMMAND_ADVANCE, .duration = MIN(next - now, LONGEST_RUN)};
        assert_true(simulation_execute(served->simulation, &advance, NULL));
    }
}

static void assert_same_text(const char *what, const char *got, const char *wanted)
{
    size_t same = 0;
    while (got[same] && got[same] == wanted[same])
        same++;
    size_t from = same - MIN(same, 200);
    if (got[same] != wanted[same])
        fail_msg("%s differ\ngot    …%.400s\nwanted …%.400s", what, got + from, wanted + from);
}

static char *result_text(Engine *engine, bool fleet_only)
{
    JsonWriter json = {.out = g_string_new(NULL)};
    json_result(&json, NULL, engine, &(ResultOptions){0});
    g_autofree char *text = g_string_free(json.out, FALSE);
    g_autoptr(Arena) arena = arena_new();
    Value *result = read_json(arena, text);
    if (fleet_only) {
        value_remove(value_get(result, "settings"));
        value_remove(value_get(result, "expectations"));
    }
    return value_to_json(result);
}

static void assert_same_result(const char *what, Engine *got, Engine *wanted, bool fleet_only)
{
    g_autofree char *got_text = result_text(got, fleet_only);
    g_autofree char *wanted_text = result_text(wanted, fleet_only);
    assert_same_text(what, got_text, wanted_text);
}

static bool copy_event(const LogEntry *event, void *events)
{
    g_string_append_printf(events, "%s\n", event->json);
    return true;
}

static void assert_same_run(const Served *served, const Run *run, bool fleet_only)
{
    Store *store = simulation_store(served->simulation);
    g_autoptr(GString) events = g_string_new(NULL);
    assert_true(store_read_events(store, 0, copy_event, events, NULL));
    assert_same_text("the events", events->str, run->events->str);
    assert_same_result("the results", engine_of(served), run->engine, fleet_only);

    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    Replay *writer = replay_new(store, engine_of(served));
    while (replay_write_more(writer, text, &error))
        continue;
    replay_free(writer);
    assert_null(error);
    g_autoptr(Run) replay =
        run_new((InputSource){.path = "replay.json", .text = text->str, .length = text->len});
    assert_same_result("the replay and the run", replay->engine, run->engine, true);
}

static void steps_in_the_seed(void **path)
{
    g_autoptr(Run) run = run_new((InputSource){.path = *path});
    g_autoptr(Served) served = served_new(run, *path, NULL);
    Time end = engine_now(run->engine);
    FOR_EACH (step, engine_scenario(run->engine)->steps)
        advance_to(served, MIN(step->at, end));
    advance_to(served, end);
    assert_same_run(served, run, false);
}

static void send_step(Served *served, const Step *step, bool should_pass)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    Command command;
    bool done = command_decode(engine_decoder(engine_of(served)), arena,
                               command_source(arena, &step->command), &command, &error) &&
                simulation_execute(served->simulation, &command, &error);
    if (done != should_pass)
        fail_msg("line %u: %s", step->command.place.line, done ? "not refused" : error->message);
}

/* This way there is a restart between two steps of one instant, too. */
static void steps_from_a_client(void **path)
{
    g_autoptr(Run) run = run_new((InputSource){.path = *path});
    g_autoptr(Served) served = served_new(run, *path, "steps=[]");
    Time end = engine_now(run->engine);
    const Expectation *outcome = engine_expectations(run->engine).at;
    FOR_EACH (step, engine_scenario(run->engine)->steps) {
        if (step->at > end)
            break;
        bool is_judged = step->refused || step->command.type == COMMAND_EXPECT;
        bool has_passed = !is_judged || outcome++->ok != step->refused;
        if (step->invalid)
            continue;
        advance_to(served, step->at);
        send_step(served, step, has_passed);
        if (simulation_has_changes(served->simulation))
            restart(served);
    }
    advance_to(served, end);
    assert_same_run(served, run, true);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void find_scenarios(GPtrArray *paths, const char *folder)
{
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));)
        if (g_str_has_suffix(name, ".yaml"))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
}

static void find_scenarios_by_topic(GPtrArray *paths, const char *folder)
{
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *topic = g_build_filename(folder, name, NULL);
        if (!g_str_equal(name, "parts"))
            find_scenarios(paths, topic);
    }
}

/* Arguments name other scenarios than the project's. */
int main(int argc, char **argv)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (int i = 1; i < argc; i++)
        g_ptr_array_add(paths, g_strdup(argv[i]));
    if (argc == 1) {
        find_scenarios(paths, SOURCE_DIR "/scenarios");
        find_scenarios_by_topic(paths, SOURCE_DIR "/tests/scenarios");
        find_scenarios(paths, SOURCE_DIR "/tests/acceptance");
    }
    g_ptr_array_sort(paths, by_text);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    GArray *tests = tests_new();
    for (guint i = 0; i < paths->len; i++) {
        const char *name = paths->pdata[i];
        if (g_str_has_prefix(name, SOURCE_DIR "/"))
            name += strlen(SOURCE_DIR "/");
        g_ptr_array_add(names, g_strconcat(name, " with its steps in the seed", NULL));
        add_test(tests, names->pdata[names->len - 1], steps_in_the_seed, paths->pdata[i]);
        g_ptr_array_add(names, g_strconcat(name, " with its steps from a client", NULL));
        add_test(tests, names->pdata[names->len - 1], steps_from_a_client, paths->pdata[i]);
    }
    return tests_run(tests) || paths->len == 0;
}
