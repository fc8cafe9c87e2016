/* run.c - `berth run`: a whole simulation, and its result. */
#include "cli/output.h"
#include "cli/run_database.h"
#include "cli/subcommand.h"
#include "cli/terminal.h"
#include "cli/watched_run.h"
#include "report/expect.h"
#include "report/html_report.h"
#include "report/junit.h"
#include "report/listing.h"
#include "report/result_json.h"
#include "report/tables.h"
#include "util/memory.h"

static struct {
    char *format, *events, *database, *junit, *report, *until;
    gboolean summary, all, reference;
} given;

static const GOptionEntry flags[] = {
    OUTPUT_FLAG(TABLE_OR_JSON, &given.format),
    SWITCH_FLAG("summary", &given.summary, "leave out the lists of bindings and pods"),
    SWITCH_FLAG("all", &given.all, "fold no list of the table"),
    VALUE_FLAG("until", "TIME", &given.until, "stop at this virtual time, such as 90m"),
    VALUE_FLAG("events", "FILE", &given.events, "write every event, as JSON Lines"),
    VALUE_FLAG("db", "FILE", &given.database, "leave a database that `berth serve` continues"),
    VALUE_FLAG("report", "FILE", &given.report, "write the run as one HTML page"),
    VALUE_FLAG("junit", "FILE", &given.junit, "write the expectations as JUnit XML"),
    SWITCH_FLAG("reference", &given.reference, "use no cache: slow, with the same result"),
    END_OF_FLAGS,
};

/* Each is NULL unless it was asked for. They are opened first, so that a bad path costs no run. */
typedef struct {
    Output *events, *junit, *page;
    HtmlReport *report; /* for `page` */
    RunDatabase database;
    Engine *engine; /* that writes to them */
} Files;

static void files_clear(Files *files)
{
    output_free(files->events);
    output_free(files->junit);
    output_free(files->page);
    html_report_free(files->report);
    run_database_clear(&files->database);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Files, files_clear)

static bool check_files(const InputFlags *input, GError **error)
{
    const FileFlag files[] = {
        {"--db", given.database, .use = USE_DATABASE},
        {"--events", given.events, USE_OUTPUT, ".json", "{\"seq\":"},
        {"--junit", given.junit, .use = USE_OUTPUT},
        {"--report", given.report, .use = USE_OUTPUT},
    };
    return output_check_files(files, G_N_ELEMENTS(files), input->sources, error);
}

static bool open_if_given(const char *path, Output **output, GError **error)
{
    return !path || (*output = output_open(path, error));
}

static bool open_results(Files *files, GError **error)
{
    files->report = given.report ? html_report_new() : NULL;
    return open_if_given(given.events, &files->events, error) &&
           open_if_given(given.report, &files->page, error) &&
           (!given.database || run_database_open(&files->database, given.database, error));
}

static void write_event(const Event *event, void *context)
{
    const Files *files = context;
    if (files->report)
        html_report_on_event(files->report, event);
    Store *store = files->database.store;
    if (store) {
        g_autoptr(GString) text = g_string_sized_new(255);
        json_event(&(JsonWriter){.out = text}, NULL, event);
        store_put_event(store, event, text->str);
    }
    if (files->events) {
        JsonWriter json = {.out = output_buffer(files->events)};
        json_event(&json, NULL, event);
        g_string_append_c(json.out, '\n');
        output_drain(json.out, files->events);
    }
    if ((store && store_has_failed(store)) || (files->events && output_has_failed(files->events)))
        engine_halt(files->engine);
}

static void note_settled(Engine *engine, void *context)
{
    html_report_on_settled(((const Files *)context)->report, engine);
}

static bool write_report(Engine *engine, const Files *files, GError **error)
{
    html_report_write(files->report, engine, output_buffer(files->page));
    return output_finish(files->page, error);
}

/* A run that was halted has failed in one of the first two, and nothing of it may be left. The
 * database appears last, as it would keep a failed run from being repeated. */
static bool finish_results(Session *session, Files *files, GError **error)
{
    if (files->events && output_has_failed(files->events))
        return output_finish(files->events, error);
    return (!given.database || run_database_save(&files->database, session, error)) &&
           (!files->report || write_report(session->engine, files, error)) &&
           (!files->events || output_finish(files->events, error)) &&
           (!given.database || run_database_publish(&files->database, error));
}

/* What the JUnit file says if memory runs out, which is too late to word it. */
typedef struct {
    Output *junit;
    GString *text;
    MemoryHandler next;
} JunitInAdvance;

static void leave_junit(void *context)
{
    JunitInAdvance *words = context;
    if (words->junit)
        output_finish_with(g_steal_pointer(&words->junit), words->text->str);
    words->next.handle(words->next.context);
}

/* It takes the run's failure, if any, which counts before one of its own. */
static bool finish_junit(const Files *files, GError *failure, GError **error)
{
    if (files->junit)
        output_finish(files->junit, failure ? NULL : &failure);
    if (!failure)
        return true;
    g_propagate_error(error, failure);
    return false;
}

/* The JUnit file is written however the run ends, since it is what a CI system shows. */
static bool simulate(Session *session, Files *files, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    junit_write(text, NULL, OUT_OF_MEMORY);
    JunitInAdvance words = {.junit = files->junit, .text = text};
    words.next = memory_set_handler((MemoryHandler){leave_junit, &words});

    g_autofree char *until = given.until ? g_strconcat("until=", given.until, NULL) : NULL;
    g_autoptr(GError) failure = NULL;
    bool loaded = session_load(session, (const char *[]){until, NULL}, &failure);
    if (loaded && session_run(session, NO_TIME, &failure))
        finish_results(session, files, &failure);
    progress_clear();
    if (files->junit)
        junit_write(output_buffer(files->junit), loaded ? session->engine : NULL,
                    failure ? failure->message : NULL);
    memory_set_handler(words.next);
    return finish_junit(files, g_steal_pointer(&failure), error);
}

/* They are opened before the engine is made, which is told the date of the database. */
static bool open_files(Files *files, GError **error)
{
    if (!open_if_given(given.junit, &files->junit, error))
        return false;
    g_autoptr(GError) failure = NULL;
    if (open_results(files, &failure))
        return true;
    if (files->junit)
        junit_write(output_buffer(files->junit), NULL, failure->message);
    return finish_junit(files, g_steal_pointer(&failure), error);
}

static bool print_result(Engine *engine, int format, GError **error)
{
    if (g_strcmp0(given.junit, "-") == 0 || g_strcmp0(given.report, "-") == 0)
        return true; /* nothing may follow the end of a document */
    g_autoptr(Output) out = output_open(NULL, NULL);
    if (format == FORMAT_JSON) {
        JsonWriter json = {.out = output_buffer(out)};
        json_result(&json, NULL, engine, &(ResultOptions){given.summary, output_drain, out});
        g_string_append_c(json.out, '\n');
    } else {
        Page page = terminal_page(output_buffer(out));
        page.unfolded = given.all;
        page_result(&page, engine, given.summary);
    }
    return output_finish(out, error);
}

static void print_failed_expectations(const Engine *engine)
{
    Expectations expectations = engine_expectations(engine);
    FOR_EACH (expectation, expectations)
        if (!expectation->ok)
            terminal_say(TONE_BAD, "", "%s: expectation failed at %s: %s", expectation->place,
                         duration_text(expectation->at).text, expectation->message);
}

static Status run(const Arguments *arguments, GError **error)
{
    int format = FORMAT_TABLE;
    g_auto(Files) files = {0};
    if (!flag_choice("--output", given.format, TABLE_OR_JSON, &format, error) ||
        !flag_duration("--until", given.until, &(Time){0}, error) ||
        !check_files(&arguments->input, error) || !open_files(&files, error))
        return STATUS_BAD_INPUT;
    Store *store = files.database.store;
    bool follows_events = given.events || given.database || given.report;

    g_autoptr(LastSession) session = watched_session_new(
        (SessionOptions){.flags = &arguments->input,
                         .keeps_everything = given.database != NULL,
                         .engine = {.reference = given.reference,
                                    .database_date = store ? store_created_at(store) : 0,
                                    .on_event = follows_events ? write_event : NULL,
                                    .on_settled = given.report ? note_settled : NULL,
                                    .judge = expect_judge,
                                    .context = &files}});
    files.engine = session->engine;
    bool ran = simulate(session, &files, error) && print_result(session->engine, format, error);
    print_failed_expectations(session->engine);
    return ran && !count_failed_expectations(session->engine) ? STATUS_DONE
                                                              : STATUS_EXPECTATION_FAILED;
}

const Subcommand subcommand_run = {
    .name = "run",
    .usage = "INPUT...",
    .summary = "simulate a fleet, and show where everything went",
    .details = "It runs until nothing is left to happen, or to the Scenario's `until`.\n"
               "The exit status is 1 if one of the Scenario's expectations fails.\n",
    .example = "  berth run scenarios/tour.yaml\n"
               "  berth run --cluster east=east.yaml --cluster west=west.yaml -o json apps/\n",
    .flags = flags,
    .input = INPUT_REQUIRED,
    .run = run,
};
