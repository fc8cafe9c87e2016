/* status_routes.c - the server about itself: probes, Prometheus metrics and the API's description.
 */
#include "document/reader.h"
#include "server/service.h"
#include "util/json_writer.h"

#include <inttypes.h>

extern const char openapi_yaml[]; /* the build makes it from openapi.yaml */

static const int64_t bucket_microseconds[] = {500,   1000,   2500,   5000,    10000,  25000,
                                              50000, 100000, 250000, 1000000, 5000000};

typedef struct {
    int64_t commits_within[G_N_ELEMENTS(bucket_microseconds)];
    int64_t commits, commit_microseconds;
    int64_t failed_commits, reloads;
} Counters;

static const char *always_well(G_GNUC_UNUSED const Server *server)
{
    return NULL;
}

static void describe(GString *out, const char *name, const char *help)
{
    const char *type = g_str_has_suffix(name, "_total") ? "counter" : "gauge";
    g_string_append_printf(out, "# HELP berth_%s %s\n# TYPE berth_%s %s\n", name, help, name, type);
}

static void labelled(GString *out, const char *name, const char *label, const char *value,
                     int64_t number)
{
    g_string_append_printf(out, "berth_%s{%s=\"%s\"} %" PRId64 "\n", name, label, value, number);
}

static void single(GString *out, const char *name, const char *help, double number)
{
    describe(out, name, help);
    g_string_append_printf(out, "berth_%s %.15g\n", name, number);
}

static void by_level(GString *out, const char *name, const char *help, int64_t bindings,
                     int64_t pods)
{
    describe(out, name, help);
    labelled(out, name, "level", "binding", bindings);
    labelled(out, name, "level", "pod", pods);
}

static void write_fleet(GString *out, const Engine *engine)
{
    const Tally *tally = engine_tally(engine);
    describe(out, "bindings", "Bindings by state: the depth of the queue.");
    for (int state = 0; state < BINDING_STATE_COUNT; state++)
        labelled(out, "bindings", "state", binding_state_name(state), tally->bindings[state]);
    describe(out, "pods", "Pods by state.");
    for (int state = 0; state < POD_STATE_COUNT; state++)
        labelled(out, "pods", "state", pod_state_name(state), tally->pods[state]);
    by_level(out, "decisions_total", "Scheduling decisions that placed something.",
             tally->binding_decisions, tally->pod_decisions);
    by_level(out, "preemptions_total", "Victims of preemption.", tally->victims,
             tally->pod_victims);
    single(out, "needless_preemptions_total", "Victims whose preemptor never started.",
           (double)tally->needless);
    single(out, "lost_seconds_total", "Virtual time that preempted pods had run.",
           (double)tally->lost / SECOND);
    single(out, "events_total", "Events so far.", (double)engine_last_seq(engine));
    single(out, "time_seconds", "The virtual clock.", (double)engine_now(engine) / SECOND);
}

static void write_commit_times(GString *out, const Counters *counters)
{
    g_string_append(out,
                    "# HELP berth_commit_seconds Time to save a turn's changes and sync them.\n"
                    "# TYPE berth_commit_seconds histogram\n");
    for (size_t i = 0; i < G_N_ELEMENTS(bucket_microseconds); i++) {
        char bound[16];
        g_snprintf(bound, sizeof bound, "%g", (double)bucket_microseconds[i] / G_USEC_PER_SEC);
        labelled(out, "commit_seconds_bucket", "le", bound, counters->commits_within[i]);
    }
    labelled(out, "commit_seconds_bucket", "le", "+Inf", counters->commits);
    g_string_append_printf(
        out, "berth_commit_seconds_sum %.6f\nberth_commit_seconds_count %" PRId64 "\n",
        (double)counters->commit_microseconds / G_USEC_PER_SEC, counters->commits);
}

static void get_metrics(Request *request)
{
    const Counters *counters = request->state;
    Simulation *simulation = server_simulation(request->server);
    Engine *engine = simulation_engine(simulation);
    GString *out = g_string_new(NULL);
    write_fleet(out, engine);
    write_commit_times(out, counters);
    single(out, "commands_total", "Commands that clients had carried out.",
           (double)store_command_range(simulation_store(simulation)).last);
    single(out, "commit_failures_total", "Commits that failed.", (double)counters->failed_commits);
    single(out, "reloads_total", "Times that the state was read anew from the database.",
           (double)counters->reloads);
    single(out, "ready", "1 if /readyz answers 200.", !server_unreadiness(request->server));
    single(out, "connections", "Open connections.",
           (double)server_connection_count(request->server));
    single(out, "unsent_bytes", "Replies and streams that wait for their readers.",
           (double)server_unsent(request->server));
    single(out, "pool_bytes", "Memory of decoded objects, live and dead.",
           (double)pool_bytes(engine_decoder(engine)->pool));
    reply_text(request, STATUS_OK, "text/plain; version=0.0.4; charset=utf-8", out);
}

static void get_openapi(Request *request)
{
    g_autoptr(Problems) problems = problems_new(PROBLEMS_NORMAL);
    Value *description =
        read_value(request->arena, "openapi.yaml", openapi_yaml, strlen(openapi_yaml), problems);
    value_set(value_get(description, "info"), "version",
              value_new_string(request->arena, PACKAGE_VERSION));
    JsonWriter json = {.out = g_string_new(NULL)};
    json_value(&json, NULL, description);
    reply_json(request, json.out);
}

static bool start(Server *server, void **state, GError **error)
{
    (void)server, (void)error;
    *state = g_new0(Counters, 1);
    return true;
}

static void on_commit(void *state, int64_t microseconds)
{
    Counters *counters = state;
    counters->commits++;
    counters->commit_microseconds += microseconds;
    for (size_t i = 0; i < G_N_ELEMENTS(bucket_microseconds); i++)
        counters->commits_within[i] += microseconds <= bucket_microseconds[i];
}

static void on_reload(void *state, bool rolled_back)
{
    Counters *counters = state;
    counters->reloads++;
    counters->failed_commits += rolled_back;
}

static const Route routes[] = {
    {.method = "GET", .pattern = "/healthz", .probe = always_well, .needs_no_token = true},
    {.method = "GET", .pattern = "/readyz", .probe = server_unreadiness, .needs_no_token = true},
    {.method = "GET", .pattern = "/metrics", .handle = get_metrics},
    {.method = "GET", .pattern = "/v1/openapi.json", .handle = get_openapi},
    {0},
};

const Service status_service = {.routes = routes,
                                .start = start,
                                .stop = g_free,
                                .on_commit = on_commit,
                                .on_reload = on_reload};
