/* server.c - the turns: take requests, commit once, and then let everyone know. */
#include "server/exchange.h"
#include "server/guard.h"
#include "server/router.h"

#include <event2/event.h>
#include <signal.h>

/* Requests that arrive while others are carried out may join their commit, for this long. */
enum { GATHERING_MICROSECONDS = 5000 };
enum { FAREWELL_SECONDS = 2 };

static const int stop_signals[] = {SIGTERM, SIGINT};

struct Server {
    ServerOptions options;
    struct event_base *base;
    Listener *listener;
    Simulation *simulation;
    GPtrArray *states; /* of the services that have started, in their order */
    GQueue held;       /* Exchange: replies that wait for the commit */
    GQueue parked;     /* Exchange: reads that do */
    Links streams;
    struct event *alarm;
    struct event *signals[G_N_ELEMENTS(stop_signals)];
    bool stopping;
};

#define TELL_SERVICES(server, callback, ...)                                                       \
    for (guint i = 0; i < (server)->states->len; i++)                                              \
        if (services_all().at[i]->callback)                                                        \
    services_all().at[i]->callback((server)->states->pdata[i], __VA_ARGS__)

static void on_event(const Event *event, void *context)
{
    Server *server = context;
    TELL_SERVICES(server, on_event, event);
}

static void on_settled(Engine *engine, void *context)
{
    Server *server = context;
    TELL_SERVICES(server, on_settled, engine);
}

static void on_record(const Record *record, void *context)
{
    Server *server = context;
    TELL_SERVICES(server, on_record, record);
}

static void on_reload(bool rolled_back, void *context)
{
    Server *server = context;
    TELL_SERVICES(server, on_reload, rolled_back);
}

void server_deliver(Server *server, Exchange *exchange)
{
    exchange->on_gone = NULL;
    if (exchange->route && simulation_has_changes(server->simulation) &&
        !g_str_equal(exchange->request.method, "GET"))
        g_queue_push_tail(&server->held, exchange);
    else
        exchange_send(exchange);
}

static bool admit(Request *request, const Route *route)
{
    const char *token = request->server->options.token;
    if (!token &&
        !guard_accepts_site(request_header(request, "Host"), request_header(request, "Origin"))) {
        reply_status(request, STATUS_FORBIDDEN, NULL,
                     "a server without a token takes no request from a foreign Host or Origin");
        return false;
    }
    if (token && !(route && route->needs_no_token) &&
        !guard_accepts_token(request_header(request, "Authorization"), token)) {
        reply_header(request, "WWW-Authenticate", "Bearer");
        reply_status(request, STATUS_UNAUTHORIZED, NULL, "the bearer token is missing or wrong");
        return false;
    }
    return true;
}

static void reply_no_route(Request *request)
{
    g_autofree char *methods = route_methods(request->path);
    if (*methods) {
        reply_header(request, "Allow", methods);
        reply_status(request, STATUS_METHOD_NOT_ALLOWED, NULL, "this path takes %s, and not %s",
                     methods, request->method);
    } else {
        reply_status(request, STATUS_NOT_FOUND, NULL, "no such path: see /v1/openapi.json");
    }
}

static void dispatch(Server *server, Exchange *exchange)
{
    bool reads = g_str_equal(exchange->request.method, "GET");
    if (reads && simulation_has_changes(server->simulation)) {
        g_queue_push_tail(&server->parked, exchange);
        return;
    }
    if (!reads)
        simulation_tick(server->simulation);
    exchange->route->handle(&exchange->request);
}

static void on_request(struct evhttp_request *raw, Connection *connection, void *context)
{
    Server *server = context;
    Exchange *exchange = exchange_new(server, raw, connection);
    Request *request = &exchange->request;
    g_autoptr(GError) error = NULL;
    if (!exchange_decode_target(exchange, &error)) {
        reply_error(request, error);
        return;
    }
    size_t service;
    const Route *route = route_find(request->method, request->path, &service);
    if (!admit(request, route))
        return;
    if (!route) {
        reply_no_route(request);
    } else if (server->stopping) {
        reply_status(request, STATUS_UNAVAILABLE, NULL, "the server is stopping");
    } else {
        exchange->route = route;
        request->state = server->states->pdata[service];
        dispatch(server, exchange);
    }
}

static void gather(Server *server)
{
    int64_t deadline = g_get_monotonic_time() + GATHERING_MICROSECONDS;
    guint gathered = 0;
    while (server->held.length > gathered && g_get_monotonic_time() < deadline) {
        gathered = server->held.length;
        event_base_loop(server->base, EVLOOP_ONCE | EVLOOP_NONBLOCK);
    }
}

static void commit(Server *server)
{
    g_autoptr(GError) failure = NULL;
    int64_t start = g_get_monotonic_time();
    if (simulation_commit(server->simulation, &failure)) {
        int64_t microseconds = g_get_monotonic_time() - start;
        TELL_SERVICES(server, on_commit, microseconds);
    }
    for (Exchange *exchange; (exchange = g_queue_pop_head(&server->held));)
        if (failure)
            exchange_send_failure(exchange, failure);
        else
            exchange_send(exchange);
}

static void serve_readers(Server *server)
{
    for (Exchange *exchange; (exchange = g_queue_pop_head(&server->parked));)
        if (exchange->raw)
            exchange->route->handle(&exchange->request);
        else
            exchange_free(exchange);
    streams_feed(&server->streams);
}

static bool end_turn(Server *server, GError **error)
{
    bool changed = simulation_has_changes(server->simulation);
    if (changed)
        commit(server);
    if (!simulation_refresh(server->simulation, error))
        return false;
    if (changed)
        serve_readers(server);
    return true;
}

static void on_alarm(evutil_socket_t none, short what, void *context)
{
    (void)none, (void)what;
    Server *server = context;
    if (!server->stopping)
        simulation_tick(server->simulation);
}

static void set_alarm(Server *server, int64_t microseconds)
{
    if (microseconds >= 0)
        event_add(server->alarm,
                  &(struct timeval){microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC});
}

static void on_signal(evutil_socket_t number, short what, void *context)
{
    (void)number, (void)what;
    Server *server = context;
    if (!server->stopping)
        simulation_tick(server->simulation);
    server->stopping = true;
}

static void stop_services(Server *server)
{
    streams_close(&server->streams);
    while (server->states->len) {
        guint last = server->states->len - 1;
        void *state = g_ptr_array_steal_index(server->states, last);
        if (services_all().at[last]->stop)
            services_all().at[last]->stop(state);
    }
}

/* What has been committed is still answered. */
static void say_farewell(Server *server)
{
    listener_stop_accepting(server->listener);
    stop_services(server);
    set_alarm(server, FAREWELL_SECONDS * G_USEC_PER_SEC);
    while (listener_unsent(server->listener) && event_pending(server->alarm, EV_TIMEOUT, NULL))
        event_base_loop(server->base, EVLOOP_ONCE);
}

bool server_run(Server *server, GError **error)
{
    while (!server->stopping) {
        set_alarm(server, simulation_patience(server->simulation));
        event_base_loop(server->base, EVLOOP_ONCE);
        gather(server);
        if (!end_turn(server, error))
            return false;
    }
    say_farewell(server);
    return true;
}

static bool start_services(Server *server, GError **error)
{
    FOR_EACH (service, services_all()) {
        void *state = NULL;
        if ((*service)->start && !(*service)->start(server, &state, error))
            return false;
        g_ptr_array_add(server->states, state);
    }
    SimulationObserver observer = {on_event, on_settled, on_record, on_reload, server};
    simulation_observe(server->simulation, &observer);
    return true;
}

static void catch_signals(Server *server)
{
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++) {
        server->signals[i] = evsignal_new(server->base, stop_signals[i], on_signal, server);
        event_add(server->signals[i], NULL);
    }
}

static bool start(Server *server, GError **error)
{
    server->base = event_base_new();
    if (!server->base)
        return refuse(error, ERROR_ENVIRONMENT, "cannot start an event loop");
    server->alarm = evtimer_new(server->base, on_alarm, server);
    server->listener = listener_new(server->base, &server->options, on_request, server, error);
    if (!server->listener)
        return false;
    server->simulation = simulation_open(&server->options.simulation, error);
    return server->simulation && start_services(server, error);
}

Server *server_new(const ServerOptions *options, GError **error)
{
    /* A client that leaves and a file that may not grow are errors of one write. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    Server *server = g_new0(Server, 1);
    server->options = *options;
    server->states = g_ptr_array_new();
    if (!start(server, error)) {
        server_free(server);
        return NULL;
    }
    catch_signals(server);
    return server;
}

void server_free(Server *server)
{
    if (!server)
        return;
    stop_services(server);
    for (Exchange *exchange; (exchange = g_queue_pop_head(&server->parked));)
        reply_status(&exchange->request, STATUS_UNAVAILABLE, NULL, "the server is stopping");
    listener_free(server->listener);
    simulation_free(server->simulation);
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++)
        g_clear_pointer(&server->signals[i], event_free);
    g_clear_pointer(&server->alarm, event_free);
    g_clear_pointer(&server->base, event_base_free);
    g_ptr_array_unref(server->states);
    g_free(server);
}

const char *server_url(const Server *server)
{
    return listener_url(server->listener);
}

const ServerOptions *server_options(const Server *server)
{
    return &server->options;
}

Simulation *server_simulation(const Server *server)
{
    return server->simulation;
}

struct event_base *server_event_base(const Server *server)
{
    return server->base;
}

size_t server_connection_count(const Server *server)
{
    return listener_connection_count(server->listener);
}

size_t server_unsent(const Server *server)
{
    return listener_unsent(server->listener);
}

Links *server_streams(Server *server)
{
    return &server->streams;
}
