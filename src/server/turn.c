/* turn.c - one turn: take requests, commit once, and then let everyone know. A slice of a long
 * reply comes last. */
#include "server/turn.h"

#include "server/guard.h"
#include "server/router.h"
#include "util/memory.h"

/* Requests that arrive while others are carried out may join their commit, for this long. */
enum { GATHERING_MICROSECONDS = 5000 };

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

static void set_committing(Server *server, bool is_committing)
{
    listener_lock(server->listener);
    server->work.is_committing = is_committing;
    listener_unlock(server->listener);
}

static void on_saved(void *context)
{
    Server *server = context;
    if (!headroom_is_kept(&server->headroom,
                          store_restoring_bytes(simulation_store(server->simulation))))
        memory_ran_out();
    set_committing(server, true);
}

static void on_reload(bool rolled_back, void *context)
{
    Server *server = context;
    TELL_SERVICES(server, on_reload, rolled_back);
}

SimulationObserver turn_observer(Server *server)
{
    return (SimulationObserver){on_event, on_settled, on_record, on_saved, on_reload, server};
}

static bool only_reads(const Exchange *exchange)
{
    return g_str_equal(exchange->request.method, "GET");
}

void server_deliver(Server *server, Exchange *exchange)
{
    exchange->on_gone = NULL;
    if (exchange->is_dispatched && simulation_has_changes(server->simulation) &&
        !only_reads(exchange))
        g_queue_push_tail(&server->held, exchange);
    else
        exchange_send(exchange);
}

static bool is_from_foreign_site(const Request *request)
{
    return !request->server->options.token &&
           !guard_accepts_site(request_header(request, "Host"), request_header(request, "Origin"));
}

void *turn_on_arrival(Connection *connection, Message *message, void *context)
{
    Server *server = context;
    Exchange *exchange = exchange_new(server, message, connection);
    bool is_probe =
        exchange->route && exchange->route->probe && !is_from_foreign_site(&exchange->request);
    if (!is_probe && !connection_is_spare(connection))
        return exchange;
    const char *fault = is_probe ? exchange->route->probe(server)
                                 : "the server is busy, and too many clients wait for it";
    if (fault)
        connection_refuse(connection, STATUS_UNAVAILABLE, fault);
    else
        connection_reply(connection, STATUS_OK, TYPE_HEADERS("text/plain; charset=utf-8"),
                         g_strdup("ok\n"), strlen("ok\n"));
    exchange_free(exchange);
    return NULL;
}

static bool admit(Request *request, const Route *route)
{
    const char *token = request->server->options.token;
    if (is_from_foreign_site(request)) {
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

void turn_tick(void *context)
{
    Server *server = context;
    if (server->slices.is_state_held)
        return;
    server->work.is_only_a_tick = server->held.length == 0;
    if (!simulation_has_changes(server->simulation))
        headroom_note(&server->headroom);
    simulation_tick(server->simulation);
}

static void handle(Server *server, Exchange *exchange)
{
    server->work.is_only_a_tick = false;
    exchange->is_dispatched = true;
    exchange->request.state = server->states->pdata[exchange->service];
    exchange_take_body(exchange);
    exchange->route->handle(&exchange->request);
}

static void park(GQueue *queue, Exchange *exchange)
{
    connection_set_parked(exchange->connection, true);
    g_queue_push_tail(queue, exchange);
}

static Exchange *unpark(GQueue *queue)
{
    Exchange *exchange = g_queue_pop_head(queue);
    if (exchange)
        connection_set_parked(exchange->connection, false);
    return exchange;
}

void server_postpone(Server *server, Exchange *exchange)
{
    if (exchange->headers)
        g_string_truncate(exchange->headers, 0);
    park(only_reads(exchange) ? &server->postponed_reads : &server->postponed_writes, exchange);
}

static void dispatch(Server *server, Exchange *exchange)
{
    if (only_reads(exchange) && simulation_has_changes(server->simulation)) {
        park(&server->parked, exchange);
    } else if (only_reads(exchange)) {
        handle(server, exchange);
    } else if (server->slices.is_state_held) {
        server_postpone(server, exchange);
    } else {
        turn_tick(server);
        handle(server, exchange);
    }
}

/* Writes go first, so that none waits for more than one reply. */
static void resume_postponed(Server *server)
{
    if (server->slices.is_state_held)
        return;
    for (Exchange *exchange; (exchange = unpark(&server->postponed_writes));)
        dispatch(server, exchange);
    if (server->postponed_reads.length > 0)
        dispatch(server, unpark(&server->postponed_reads));
}

static void take_request(Server *server, Exchange *exchange)
{
    Request *request = &exchange->request;
    if (!exchange->is_legible)
        reply_status(request, STATUS_BAD_REQUEST, NULL, "the path or the query is not UTF-8 text");
    else if (!admit(request, exchange->route))
        return;
    else if (!exchange->route)
        reply_no_route(request);
    else if (server->stopping)
        reply_status(request, STATUS_UNAVAILABLE, NULL, STOPPING);
    else
        dispatch(server, exchange);
}

static void note_signal(Server *server)
{
    server->stopping |= listener_stop_time(server->listener) != 0;
}

/* Only what is there now: the stand-in may add to it without end. */
static void take_news(Server *server)
{
    unsigned news;
    for (size_t left = listener_news_count(server->listener); left > 0; left--) {
        Exchange *exchange = listener_next_news(server->listener, &news);
        if (!exchange)
            return;
        note_signal(server);
        if (news & NEWS_ARRIVED)
            take_request(server, exchange);
        else if ((news & NEWS_GONE) && exchange->on_gone)
            exchange->on_gone(exchange->context);
        else if ((news & NEWS_DRAINED) && exchange->on_drained)
            exchange->on_drained(exchange->context);
    }
}

/* The stand-in may have seen a signal, or run out of memory, and nothing would end the wait. */
static void poll_connections(Server *server, int64_t microseconds)
{
    listener_lock(server->listener);
    stand_in_check_memory(server->stand_in);
    listener_poll(server->listener, listener_stop_time(server->listener) ? 0 : microseconds);
    stand_in_check_memory(server->stand_in);
    note_signal(server);
    listener_unlock(server->listener);
}

static void gather(Server *server)
{
    int64_t deadline = g_get_monotonic_time() + GATHERING_MICROSECONDS;
    guint gathered = 0;
    while (server->held.length > gathered && g_get_monotonic_time() < deadline) {
        gathered = server->held.length;
        poll_connections(server, 0);
        take_news(server);
    }
}

void turn_note_readiness(Server *server)
{
    server->unreadiness = simulation_failure(server->simulation);
}

static void commit(Server *server)
{
    g_autoptr(GError) failure = NULL;
    int64_t start = g_get_monotonic_time();
    if (simulation_commit(server->simulation, &failure)) {
        int64_t microseconds = g_get_monotonic_time() - start;
        TELL_SERVICES(server, on_commit, microseconds);
    }
    turn_note_readiness(server);
    bool is_in_doubt = store_is_in_doubt(simulation_store(server->simulation));
    for (Exchange *exchange; (exchange = g_queue_pop_head(&server->held));)
        if (failure)
            exchange_send_failure(exchange, failure, is_in_doubt);
        else
            exchange_send(exchange);
    set_committing(server, false);
}

static void serve_readers(Server *server)
{
    for (Exchange *exchange; (exchange = unpark(&server->parked));) {
        if (connection_is_gone(exchange->connection))
            reply_status(&exchange->request, STATUS_UNAVAILABLE, NULL, CLIENT_GONE);
        else
            handle(server, exchange);
    }
    streams_feed(&server->streams);
}

static bool end_turn(Server *server, GError **error)
{
    bool changed = simulation_has_changes(server->simulation);
    if (changed)
        commit(server);
    turn_note_readiness(server);
    server->work.is_only_a_tick = false;
    if (!server->slices.is_state_held && !simulation_refresh(server->simulation, error))
        return false;
    if (changed)
        serve_readers(server);
    slices_write_next(&server->slices);
    return true;
}

bool turn_has_work_left(const Server *server)
{
    return server->slices.replies.first || server->postponed_writes.length > 0 ||
           server->postponed_reads.length > 0;
}

bool turn_take(Server *server, GError **error)
{
    int64_t patience = simulation_patience(server->simulation);
    if (patience >= 0)
        alarm_set(&server->tick, patience);
    poll_connections(server, turn_has_work_left(server) ? 0 : alarms_patience(&server->alarms));
    if (server->stopping)
        alarm_set(&server->tick, 0);
    alarms_ring(&server->alarms);
    resume_postponed(server);
    take_news(server);
    gather(server);
    return end_turn(server, error);
}

void turn_refuse_waiting(Server *server)
{
    GQueue *queues[] = {&server->parked, &server->postponed_writes, &server->postponed_reads};
    for (size_t i = 0; i < G_N_ELEMENTS(queues); i++)
        for (Exchange *exchange; (exchange = g_queue_pop_head(queues[i]));)
            take_request(server, exchange);
    take_news(server);
}
