/* server.c - starting a server, and stopping it. */
#include "server/http/socket.h"
#include "server/restart.h"
#include "server/router.h"
#include "server/turn.h"

#include <malloc.h>
#include <signal.h>

enum { FAREWELL_MICROSECONDS = 2 * G_USEC_PER_SEC };

static void stop_services(Server *server)
{
    slices_refuse_all(&server->slices, STOPPING);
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
    server->stopping = true;
    g_clear_pointer(&server->stand_in, stand_in_dismiss);
    listener_stop_accepting(server->listener);
    stop_services(server);
    int64_t deadline = g_get_monotonic_time() + FAREWELL_MICROSECONDS;
    turn_refuse_waiting(server);
    for (int64_t left;
         listener_unsent(server->listener) && (left = deadline - g_get_monotonic_time()) > 0;) {
        listener_poll(server->listener, left);
        turn_refuse_waiting(server);
    }
}

bool server_run(Server *server, GError **error)
{
    bool is_sound = true;
    while (is_sound && (!server->stopping || turn_has_work_left(server)))
        is_sound = turn_take(server, error);
    return is_sound;
}

static bool start_services(Server *server, GError **error)
{
    FOR_EACH (service, services_all()) {
        void *state = NULL;
        if ((*service)->start && !(*service)->start(server, &state, error))
            return false;
        g_ptr_array_add(server->states, state);
    }
    SimulationObserver observer = turn_observer(server);
    simulation_observe(server->simulation, &observer);
    return true;
}

static bool load_tls(Server *server, const Inheritance *left, GError **error)
{
    const ServerOptions *options = &server->options;
    if (!options->tls_certificate)
        return true;
    if (left->tls_path)
        return (server->tls = tls_server_new(left->tls_path, left->tls_path, error)) != NULL;
    server->tls = tls_server_new(options->tls_certificate, options->tls_key, error);
    return server->tls && (!options->tls_authority ||
                           tls_is_rooted_in(server->tls, options->tls_authority, error));
}

static bool start_listener(Server *server, Inheritance *left, GError **error)
{
    const ServerOptions *options = &server->options;
    if (left->socket < 0)
        left->socket = socket_listen(options->listen, !options->token, error);
    if (left->socket < 0)
        return false;
    server->url = socket_url(left->socket, options->listen, server->tls);
    server->listener = listener_new(
        &(ListenerOptions){left->socket, server->tls, options->max_connections,
                           options->idle_timeout, turn_on_arrival, server, stand_in_limit_stop},
        error);
    for (guint i = 0; server->listener && i < left->idle_sockets->len; i++)
        listener_adopt(server->listener, g_array_index(left->idle_sockets, int, i));
    return server->listener != NULL;
}

static bool start(Server *server, Inheritance *left, GError **error)
{
    if (left->socket >= 0) {
        server->options.simulation.seed = NULL;
        server->options.token = server->token = g_steal_pointer(&left->token);
    }
    if (left->is_damaged)
        return refuse(error, ERROR_ENVIRONMENT,
                      "$BERTH_RESTARTED is berth's own, and must not be set");
    if (!load_tls(server, left, error) || !start_listener(server, left, error))
        return false;
    server->simulation = simulation_new(&server->options.simulation, error);
    if (!server->simulation)
        return false;
    Restart *restart = restart_prepare(left->socket, server->options.token, server->tls);
    server->stand_in = stand_in_start(server->listener, restart,
                                      simulation_store(server->simulation), &server->work, error);
    if (!server->stand_in || !simulation_load(server->simulation, error) ||
        !start_services(server, error))
        return false;
    if (left->stops_clock)
        simulation_stop_clock(server->simulation);
    turn_note_readiness(server);
    server->work.has_started = true;
    return true;
}

Server *server_new(const ServerOptions *options, GError **error)
{
    /* A client that leaves and a file that may not grow are errors of one write. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 1); /* one for the stand-in would take 64 MiB of address space */
#endif
    Server *server = g_new0(Server, 1);
    server->options = *options;
    server->states = g_ptr_array_new();
    server->unreadiness = "the state is being loaded";
    server->tick = (Alarm){&server->alarms, turn_tick, .context = server};
    Inheritance left = restart_inherit();
    if (!start(server, &left, error))
        g_clear_pointer(&server, server_free);
    inheritance_clear(&left);
    return server;
}

void server_free(Server *server)
{
    if (!server)
        return;
    if (server->stand_in)
        say_farewell(server);
    listener_free(server->listener);
    simulation_free(server->simulation);
    SSL_CTX_free(server->tls);
    heap_clear(&server->alarms.heap);
    g_ptr_array_unref(server->states);
    g_free(server->url);
    g_free(server->token);
    g_free(server);
}

const char *server_url(const Server *server)
{
    return server->url;
}

SSL_CTX *server_tls(const Server *server)
{
    return server->tls;
}

const ServerOptions *server_options(const Server *server)
{
    return &server->options;
}

Simulation *server_simulation(const Server *server)
{
    return server->simulation;
}

Alarms *server_alarms(Server *server)
{
    return &server->alarms;
}

const char *server_unreadiness(const Server *server)
{
    return listener_stop_time(server->listener) ? STOPPING : server->unreadiness;
}

size_t server_connection_count(const Server *server)
{
    return listener_connection_count(server->listener);
}

size_t server_unsent(const Server *server)
{
    return listener_unsent(server->listener);
}

Slices *server_slices(Server *server)
{
    return &server->slices;
}

Links *server_streams(Server *server)
{
    return &server->streams;
}
