/* dashboard_routes.c - the page at "/", and what it shows that no event tells. */
#include "report/web_page.h"
#include "server/service.h"

typedef struct {
    Server *server;
    Usage *usage;
} Dashboard;

/* The page tells nothing of the state, so it needs no token; it asks for one. */
static void get_page(Request *request)
{
    g_autofree char *own = web_page_policy(true);
    g_autofree char *policy = g_strconcat(own, "; frame-ancestors 'none'", NULL);
    GString *page = g_string_new(NULL);
    bool needs_token = server_options(request->server)->token != NULL;
    web_page_write(page, true, needs_token ? "{\"needsToken\":true}" : "{}");
    reply_header(request, "Content-Security-Policy", policy);
    reply_header(request, "Referrer-Policy", "no-referrer");
    reply_header(request, "Cache-Control", "no-cache");
    reply_text(request, STATUS_OK, "text/html; charset=utf-8", page);
}

static void get_overview(Request *request)
{
    g_autoptr(GError) error = NULL;
    int64_t seen = -1;
    if (!request_query_only(request, "seen", &error) ||
        !request_query_integer(request, "seen", 0, INT64_MAX, &seen, &error)) {
        reply_error(request, error);
        return;
    }
    const Dashboard *dashboard = request->state;
    Engine *engine = request_engine(request);
    LogRange kept = store_event_range(simulation_store(server_simulation(request->server)));
    JsonWriter json = {.out = g_string_new(NULL)};
    json_begin_object(&json, NULL);
    json_seconds(&json, "time", engine_now(engine));
    json_seconds(&json, "nextTime", engine_next_time(engine));
    json_double(&json, "speed", server_options(request->server)->simulation.speed);
    json_integer(&json, "firstSeq", kept.first);
    json_integer(&json, "seq", kept.last);
    if (seen != kept.last)
        json_overview_fields(&json, dashboard->usage, engine);
    json_end_object(&json);
    reply_header(request, "Cache-Control", "no-store");
    reply_json(request, json.out);
}

static void on_event(void *state, const Event *event)
{
    usage_note(((Dashboard *)state)->usage, event);
}

static void on_settled(void *state, Engine *engine)
{
    usage_read(((Dashboard *)state)->usage, engine);
}

static void begin_usage(Dashboard *dashboard)
{
    usage_free(dashboard->usage);
    dashboard->usage = usage_new();
    usage_read(dashboard->usage, simulation_engine(server_simulation(dashboard->server)));
}

/* What never happened cannot be taken out of a mean. */
static void on_reload(void *state, bool rolled_back)
{
    if (rolled_back)
        begin_usage(state);
}

static bool start(Server *server, void **state, G_GNUC_UNUSED GError **error)
{
    Dashboard *dashboard = g_new(Dashboard, 1);
    *dashboard = (Dashboard){.server = server};
    begin_usage(dashboard);
    *state = dashboard;
    return true;
}

static void stop(void *state)
{
    usage_free(((Dashboard *)state)->usage);
    g_free(state);
}

static const Route routes[] = {
    {.method = "GET", .pattern = "/", .handle = get_page, .needs_no_token = true},
    {.method = "GET", .pattern = "/v1/overview", .handle = get_overview},
    {0},
};

const Service dashboard_service = {.routes = routes,
                                   .start = start,
                                   .stop = stop,
                                   .on_event = on_event,
                                   .on_settled = on_settled,
                                   .on_reload = on_reload};
