#include "server/http/state.h"

#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/listener.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum { SPARE_DESCRIPTORS = 32, SPARE_CONNECTIONS = 8 };
enum { SURRENDER_MICROSECONDS = G_USEC_PER_SEC, LONG_ABSENCE = G_USEC_PER_SEC / 2 };

static _Thread_local unsigned lock_depth;

void listener_lock(Listener *listener)
{
    if (lock_depth++ == 0)
        g_mutex_lock(&listener->lock);
}

void listener_unlock(Listener *listener)
{
    if (--lock_depth == 0)
        g_mutex_unlock(&listener->lock);
}

bool listener_is_locked_here(void)
{
    return lock_depth > 0;
}

/* At the limit, further clients wait in the kernel's queue. */
void listener_pace_accepting(Listener *listener)
{
    if (!listener->acceptor)
        return;
    size_t spare = listener->takes_spares ? SPARE_CONNECTIONS : 0;
    if (listener->connection_count < listener->connection_limit + spare)
        evconnlistener_enable(listener->acceptor);
    else
        evconnlistener_disable(listener->acceptor);
}

static void on_accepted(G_GNUC_UNUSED struct evconnlistener *acceptor, evutil_socket_t socket,
                        G_GNUC_UNUSED struct sockaddr *address, G_GNUC_UNUSED int size,
                        void *listener)
{
    connection_open(listener, socket);
}

/* Running out of descriptors would make accept() spin, and starve the database. */
static size_t affordable_connections(int64_t wanted)
{
    struct rlimit files;
    rlim_t needed = (rlim_t)wanted + SPARE_DESCRIPTORS;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= needed)
        return (size_t)wanted;
    struct rlimit raised = {MIN(needed, files.rlim_max), files.rlim_max};
    rlim_t allowed = setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : files.rlim_cur;
    return allowed > SPARE_DESCRIPTORS ? allowed - SPARE_DESCRIPTORS : 1;
}

/* The signal is left pending, so that a next program in this process finds it too. */
static void on_signal(G_GNUC_UNUSED evutil_socket_t signals, G_GNUC_UNUSED short what,
                      void *context)
{
    Listener *listener = context;
    listener->stop_time = g_get_monotonic_time();
    listener->options.on_signal();
}

static bool catch_signals(Listener *listener)
{
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGINT);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    int descriptor = signalfd(-1, &stops, SFD_NONBLOCK | SFD_CLOEXEC);
    if (descriptor >= 0)
        listener->signals = event_new(listener->base, descriptor, EV_READ, on_signal, listener);
    return listener->signals && event_add(listener->signals, NULL) == 0;
}

static void on_patience_over(G_GNUC_UNUSED evutil_socket_t none, G_GNUC_UNUSED short what,
                             G_GNUC_UNUSED void *unused)
{
}

Listener *listener_new(const ListenerOptions *options, GError **error)
{
    Listener *listener = g_new(Listener, 1);
    *listener = (Listener){.options = *options,
                           .base = event_base_new(),
                           .idle_timeout = timeval_of(options->idle_timeout * 1000),
                           .connection_limit = affordable_connections(options->max_connections),
                           .scratch = g_string_new(NULL)};
    g_mutex_init(&listener->lock);
    if (listener->base) {
        listener->patience = evtimer_new(listener->base, on_patience_over, NULL);
        listener->acceptor = evconnlistener_new(listener->base, on_accepted, listener,
                                                LEV_OPT_CLOSE_ON_EXEC, 0, options->socket);
    }
    if (listener->acceptor && catch_signals(listener))
        return listener;
    listener_free(listener);
    refuse(error, ERROR_ENVIRONMENT, "cannot start an event loop");
    return NULL;
}

void listener_stop_accepting(Listener *listener)
{
    LOCK(listener);
    g_clear_pointer(&listener->acceptor, evconnlistener_free);
    if (listener->options.socket >= 0)
        close(listener->options.socket);
    listener->options.socket = -1;
}

void listener_free(Listener *listener)
{
    if (!listener)
        return;
    listener_stop_accepting(listener);
    LINKS_FOR_EACH (connection, listener->connections, Connection, link)
        connection_close(connection);
    if (listener->signals) {
        int descriptor = event_get_fd(listener->signals);
        event_free(listener->signals);
        close(descriptor);
    }
    g_clear_pointer(&listener->patience, event_free);
    g_clear_pointer(&listener->base, event_base_free);
    g_string_free(listener->scratch, TRUE);
    g_mutex_clear(&listener->lock);
    g_free(listener);
}

static void poll_for(Listener *listener, int64_t microseconds)
{
    if (microseconds > 0) {
        struct timeval patience = timeval_of(microseconds);
        event_add(listener->patience, &patience);
    }
    event_base_loop(listener->base, EVLOOP_ONCE | (microseconds ? 0 : EVLOOP_NONBLOCK));
    if (microseconds > 0)
        event_del(listener->patience);
}

static void take_spares(Listener *listener, bool takes_spares)
{
    if (listener->takes_spares == takes_spares)
        return;
    listener->takes_spares = takes_spares;
    listener_pace_accepting(listener);
}

void listener_poll(Listener *listener, int64_t microseconds)
{
    LOCK(listener);
    take_spares(listener, false);
    poll_for(listener, listener->news.first ? 0 : microseconds);
    listener->polled_at = g_get_monotonic_time();
}

void listener_poll_meanwhile(Listener *listener)
{
    LOCK(listener);
    take_spares(listener, g_get_monotonic_time() - listener->polled_at > LONG_ABSENCE);
    poll_for(listener, 0);
}

void listener_cut_poll_short(Listener *listener)
{
    event_base_loopbreak(listener->base);
}

void *listener_next_news(Listener *listener, unsigned *news)
{
    LOCK(listener);
    Connection *connection = LINK_ITEM(listener->news.first, Connection, as_news);
    if (!connection)
        return NULL;
    *news = connection_take_news(connection);
    return connection->owner;
}

size_t listener_news_count(Listener *listener)
{
    LOCK(listener);
    return listener->news_count;
}

int64_t listener_stop_time(Listener *listener)
{
    LOCK(listener);
    return listener->stop_time;
}

size_t listener_connection_count(Listener *listener)
{
    LOCK(listener);
    return listener->connection_count;
}

size_t listener_unsent(Listener *listener)
{
    LOCK(listener);
    return listener->unsent;
}

static void turn_away(Connection *connection, Surrender surrender)
{
    /* Only a plain socket can be passed on to a next program. */
    connection->keeps_alive &=
        !connection->listener->options.tls && !connection->listener->stop_time;
    if (connection->phase == CONNECTION_STREAMING) {
        connection_end_stream(connection);
        return;
    }
    bool is_unfinished = connection->phase == CONNECTION_READING && !connection_is_idle(connection);
    if (connection->phase != CONNECTION_OWING && !is_unfinished)
        return;
    bool only_waits =
        connection->is_watched || connection->is_parked || (connection->news & NEWS_ARRIVED);
    bool is_in_doubt =
        surrender.writes_may_last && !only_waits && !is_unfinished && !connection->only_reads;
    char message[256];
    g_snprintf(message, sizeof message, "%s%s", is_in_doubt ? OUTCOME_UNKNOWN : NOTHING_CHANGED,
               surrender.why);
    connection_refuse(connection,
                      is_in_doubt  ? STATUS_INTERNAL_ERROR
                      : only_waits ? STATUS_UNAVAILABLE
                                   : surrender.status,
                      message);
}

static bool has_replies_to_finish(const Listener *listener)
{
    LINKS_FOR_EACH (connection, listener->connections, Connection, link)
        if (connection->phase != CONNECTION_READING)
            return true;
    return false;
}

void listener_surrender(Listener *listener, Surrender surrender)
{
    listener_lock(listener);
    listener->has_surrendered = true;
    g_clear_pointer(&listener->acceptor, evconnlistener_free);
    LINKS_FOR_EACH (connection, listener->connections, Connection, link) {
        turn_away(connection, surrender);
        /* A next request stays in the kernel, for whoever comes to have the socket. */
        if (connection->phase != CONNECTION_LINGERING)
            bufferevent_disable(connection->channel, EV_READ);
    }
    int64_t deadline = g_get_monotonic_time() + SURRENDER_MICROSECONDS;
    for (int64_t left;
         has_replies_to_finish(listener) && (left = deadline - g_get_monotonic_time()) > 0;)
        poll_for(listener, left);
}

void listener_each_idle_socket(Listener *listener, void (*each)(int socket, void *context),
                               void *context)
{
    LOCK(listener);
    LINKS_FOR_EACH (connection, listener->connections, Connection, link)
        if (!listener->options.tls && connection_is_idle(connection))
            each(bufferevent_getfd(connection->channel), context);
}

void listener_adopt(Listener *listener, int socket)
{
    LOCK(listener);
    connection_open(listener, socket);
}
