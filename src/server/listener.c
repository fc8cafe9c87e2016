/* listener.c - evhttp with the accounting that it lacks. It tells nothing of a connection before
 * its first request, so each is adopted through its bufferevent. */
#include "server/listener.h"

#include "server/guard.h"
#include "server/request.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent_ssl.h>
#include <event2/event.h>
#include <event2/listener.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/resource.h>
#include <unistd.h>

/* When unfinished requests hold more than the first together, the large ones are dropped. */
enum { RECEIVED_LIMIT = 4 * BODY_LIMIT, SMALL_REQUEST = 256 << 10 };
enum { SPARE_DESCRIPTORS = 32, EVERY_METHOD = 0xffff };

struct Listener {
    struct event_base *base;
    struct evhttp *http;
    struct evconnlistener *socket; /* NULL once it accepts no more */
    struct evhttp_bound_socket *bound;
    SSL_CTX *tls;
    char *url;
    RequestFn *on_request;
    void *context;

    GHashTable *connections; /* by bufferevent */
    GPtrArray *newcomers;    /* Connection, until `adoption` runs */
    struct event *adoption;
    GHashTable *lingering; /* a set of Leftover */
    size_t connection_limit;
    struct timeval idle_timeout;
    size_t received, unsent;
};

struct Connection {
    Listener *listener;
    struct bufferevent *channel;
    size_t received; /* since its last request was complete */
    size_t unsent;
    bool is_answering; /* else whatever is written is libevent's own */
    bool was_refused;  /* by libevent, perhaps before the client has sent all */
    void (*on_close)(void *context);
    void *context;
};

static void set_received(Connection *connection, size_t bytes)
{
    connection->listener->received += bytes - connection->received;
    connection->received = bytes;
}

static void on_input(struct evbuffer *input, const struct evbuffer_cb_info *change, void *context)
{
    (void)input;
    Connection *connection = context;
    set_received(connection, connection->received + change->n_added);
    if (change->n_added && connection->received > SMALL_REQUEST &&
        connection->listener->received > RECEIVED_LIMIT)
        bufferevent_trigger_event(connection->channel, BEV_EVENT_READING | BEV_EVENT_ERROR,
                                  BEV_TRIG_DEFER_CALLBACKS);
}

static void on_output(struct evbuffer *output, const struct evbuffer_cb_info *change, void *context)
{
    Connection *connection = context;
    if (change->n_added && !connection->is_answering)
        connection->was_refused |= status_replace_page(output);
    size_t length = evbuffer_get_length(output);
    connection->listener->unsent += length - connection->unsent;
    connection->unsent = length;
}

/* At the limit, further clients wait in the kernel's queue. */
static void pace_accepting(Listener *listener)
{
    if (!listener->socket)
        return;
    if (listener_connection_count(listener) < listener->connection_limit)
        evconnlistener_enable(listener->socket);
    else
        evconnlistener_disable(listener->socket);
}

static void forget(Connection *connection)
{
    Listener *listener = connection->listener;
    evbuffer_remove_cb(bufferevent_get_input(connection->channel), on_input, connection);
    evbuffer_remove_cb(bufferevent_get_output(connection->channel), on_output, connection);
    listener->received -= connection->received;
    listener->unsent -= connection->unsent;
    g_hash_table_remove(listener->connections, connection->channel);
    g_free(connection);
    pace_accepting(listener);
}

/* The socket of a refused client, whose input is thrown away. */
typedef struct {
    Listener *listener;
    struct event *reader, *deadline;
} Leftover;

static void stop_lingering(void *data)
{
    Leftover *leftover = data;
    int socket = event_get_fd(leftover->reader);
    event_free(leftover->reader);
    event_free(leftover->deadline);
    close(socket);
    g_free(leftover);
}

static void on_leftover(evutil_socket_t socket, short what, void *leftover)
{
    char discarded[64 << 10];
    ssize_t length = what & EV_READ ? read(socket, discarded, sizeof discarded) : 0;
    if (length > 0 || (length < 0 && (errno == EAGAIN || errno == EINTR)))
        return;
    Listener *listener = ((Leftover *)leftover)->listener;
    g_hash_table_remove(listener->lingering, leftover);
    pace_accepting(listener);
}

/* To close a socket while a body still comes would reset it, and the client would not see the
 * refusal. libevent's own remedy is to refuse only after the last byte. */
static void linger(Listener *listener, evutil_socket_t closing)
{
    int socket = fcntl(closing, F_DUPFD_CLOEXEC, 0);
    if (socket < 0)
        return;
    Leftover *leftover = g_new(Leftover, 1);
    *leftover = (Leftover){
        listener, event_new(listener->base, socket, EV_READ | EV_PERSIST, on_leftover, leftover),
        evtimer_new(listener->base, on_leftover, leftover)};
    event_add(leftover->reader, NULL);
    /* The reader's own timeout would begin anew with each byte. */
    event_add(leftover->deadline, &listener->idle_timeout);
    g_hash_table_add(listener->lingering, leftover);
}

static void on_closed(struct evhttp_connection *closed, void *context)
{
    (void)closed;
    Connection *connection = context;
    if (connection->on_close)
        connection->on_close(connection->context);
    if (connection->was_refused)
        linger(connection->listener, bufferevent_getfd(connection->channel));
    forget(connection);
}

/* By now evhttp has made its connection the argument of the callbacks, or has given it up. */
static void adopt_newcomers(Listener *listener)
{
    for (guint i = 0; i < listener->newcomers->len; i++) {
        Connection *connection = listener->newcomers->pdata[i];
        struct bufferevent *channel = connection->channel;
        void *owner = NULL;
        bufferevent_getcb(channel, NULL, NULL, NULL, &owner);
        if (owner)
            evhttp_connection_set_closecb(owner, on_closed, connection);
        else
            forget(connection);
        bufferevent_decref(channel);
    }
    g_ptr_array_set_size(listener->newcomers, 0);
}

static void on_adoption(evutil_socket_t none, short what, void *listener)
{
    (void)none, (void)what;
    adopt_newcomers(listener);
}

static struct bufferevent *new_channel(const Listener *listener)
{
    if (!listener->tls)
        return bufferevent_socket_new(listener->base, -1, BEV_OPT_CLOSE_ON_FREE);
    struct bufferevent *channel =
        bufferevent_openssl_socket_new(listener->base, -1, SSL_new(listener->tls),
                                       BUFFEREVENT_SSL_ACCEPTING, BEV_OPT_CLOSE_ON_FREE);
    if (channel)
        bufferevent_openssl_set_allow_dirty_shutdown(channel, 1);
    return channel;
}

static struct bufferevent *on_accepted(struct event_base *base, void *context)
{
    (void)base;
    Listener *listener = context;
    struct bufferevent *channel = new_channel(listener);
    if (!channel) /* evhttp would go on without TLS */
        g_error("out of memory for a connection");
    Connection *connection = g_new0(Connection, 1);
    *connection = (Connection){.listener = listener, .channel = channel};
    evbuffer_add_cb(bufferevent_get_input(channel), on_input, connection);
    evbuffer_add_cb(bufferevent_get_output(channel), on_output, connection);
    bufferevent_incref(channel);
    g_hash_table_insert(listener->connections, channel, connection);
    g_ptr_array_add(listener->newcomers, connection);
    event_active(listener->adoption, 0, 0);
    pace_accepting(listener);
    return channel;
}

static void on_answered(struct evhttp_request *raw, void *context)
{
    (void)raw;
    Connection *connection = context;
    connection->is_answering = false;
    const struct timeval *timeout = &connection->listener->idle_timeout;
    bufferevent_set_timeouts(connection->channel, timeout, timeout);
}

/* A client that waits for its reply is not idle, unless it stops reading. */
static void on_complete_request(struct evhttp_request *raw, void *context)
{
    Listener *listener = context;
    adopt_newcomers(listener);
    struct bufferevent *channel =
        evhttp_connection_get_bufferevent(evhttp_request_get_connection(raw));
    Connection *connection = g_hash_table_lookup(listener->connections, channel);
    connection->is_answering = true;
    set_received(connection, evbuffer_get_length(bufferevent_get_input(channel)));
    bufferevent_set_timeouts(channel, NULL, &listener->idle_timeout);
    evhttp_request_set_on_complete_cb(raw, on_answered, connection);
    listener->on_request(raw, connection, listener->context);
}

static bool refuse_tls(const char *path, GError **error)
{
    unsigned long code = ERR_get_error();
    const char *reason =
        ERR_SYSTEM_ERROR(code) ? g_strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
    ERR_clear_error();
    return refuse(error, ERROR_INVALID, "%s: cannot be used for TLS: %s", path,
                  reason ? reason : "not a PEM file");
}

static bool load_tls(Listener *listener, const ServerOptions *options, GError **error)
{
    listener->tls = SSL_CTX_new(TLS_server_method());
    if (!listener->tls || !SSL_CTX_set_min_proto_version(listener->tls, TLS1_2_VERSION) ||
        SSL_CTX_use_certificate_chain_file(listener->tls, options->tls_certificate) != 1)
        return refuse_tls(options->tls_certificate, error);
    if (SSL_CTX_use_PrivateKey_file(listener->tls, options->tls_key, SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(listener->tls) != 1)
        return refuse_tls(options->tls_key, error);
    return true;
}

static char *numeric_url(const Listener *listener)
{
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getsockname(evconnlistener_get_fd(listener->socket), (struct sockaddr *)&address, &size);
    getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    bool six = address.ss_family == AF_INET6;
    return g_strdup_printf("%s://%s%s%s:%s", listener->tls ? "https" : "http", six ? "[" : "", host,
                           six ? "]" : "", port);
}

static bool bind_socket(Listener *listener, const ServerOptions *options, GError **error)
{
    const char *port;
    g_autofree char *host = authority_host(options->listen, &port);
    if (!port || !g_ascii_string_to_unsigned(port, 10, 0, UINT16_MAX, NULL, NULL))
        return refuse(error, ERROR_MALFORMED, "--listen: \"%s\" is not HOST:PORT", options->listen);
    if (!options->token && !host_is_loopback(host))
        return refuse(error, ERROR_MALFORMED,
                      "--listen: any address but loopback needs --token-file");
    const char *node = g_ascii_strcasecmp(host, "localhost") == 0 ? "127.0.0.1" : host;
    struct addrinfo wanted = {.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM}, *found;
    int failure = getaddrinfo(*node ? node : NULL, port, &wanted, &found);
    if (failure)
        return refuse(error, ERROR_ENVIRONMENT, "cannot listen on %s: %s", options->listen,
                      gai_strerror(failure));
    listener->socket =
        evconnlistener_new_bind(listener->base, NULL, NULL,
                                LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE,
                                SOMAXCONN, found->ai_addr, (int)found->ai_addrlen);
    failure = errno;
    freeaddrinfo(found);
    if (!listener->socket)
        return refuse(error, ERROR_ENVIRONMENT, "cannot listen on %s: %s", options->listen,
                      g_strerror(failure));
    int on = 1; /* accepted sockets inherit it */
    setsockopt(evconnlistener_get_fd(listener->socket), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    return true;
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

static void start_http(Listener *listener)
{
    struct evhttp *http = listener->http = evhttp_new(listener->base);
    evhttp_set_allowed_methods(http, EVERY_METHOD);
    evhttp_set_max_body_size(http, BODY_LIMIT);
    evhttp_set_max_headers_size(http, HEADERS_LIMIT);
    evhttp_set_timeout_tv(http, &listener->idle_timeout);
    evhttp_set_bevcb(http, on_accepted, listener);
    evhttp_set_gencb(http, on_complete_request, listener);
    listener->bound = evhttp_bind_listener(http, listener->socket);
}

Listener *listener_new(struct event_base *base, const ServerOptions *options, RequestFn *on_request,
                       void *context, GError **error)
{
    Listener *listener = g_new0(Listener, 1);
    *listener = (Listener){
        .base = base,
        .on_request = on_request,
        .context = context,
        .connections = g_hash_table_new(NULL, NULL),
        .newcomers = g_ptr_array_new(),
        .adoption = event_new(base, -1, 0, on_adoption, listener),
        .lingering = g_hash_table_new_full(NULL, NULL, stop_lingering, NULL),
        .connection_limit = affordable_connections(options->max_connections),
        .idle_timeout = {options->idle_timeout / SECOND, options->idle_timeout % SECOND * 1000},
    };
    if ((options->tls_certificate && !load_tls(listener, options, error)) ||
        !bind_socket(listener, options, error)) {
        listener_free(listener);
        return NULL;
    }
    listener->url = numeric_url(listener);
    start_http(listener);
    return listener;
}

void listener_stop_accepting(Listener *listener)
{
    if (g_steal_pointer(&listener->socket))
        evhttp_del_accept_socket(listener->http, listener->bound);
}

void listener_free(Listener *listener)
{
    if (!listener)
        return;
    listener_stop_accepting(listener);
    adopt_newcomers(listener);
    if (listener->http)
        evhttp_free(listener->http);
    g_hash_table_unref(listener->lingering);
    event_free(listener->adoption);
    SSL_CTX_free(listener->tls);
    g_ptr_array_unref(listener->newcomers);
    g_hash_table_unref(listener->connections);
    g_free(listener->url);
    g_free(listener);
}

const char *listener_url(const Listener *listener)
{
    return listener->url;
}

size_t listener_connection_count(const Listener *listener)
{
    return g_hash_table_size(listener->connections) + g_hash_table_size(listener->lingering);
}

size_t listener_unsent(const Listener *listener)
{
    return listener->unsent;
}

size_t connection_unsent(const Connection *connection)
{
    return connection->unsent;
}

/* evhttp stops reading until the reply is sent, and then sets its own callbacks again. */
void connection_watch(Connection *connection)
{
    bufferevent_data_cb on_written;
    bufferevent_event_cb on_trouble;
    void *owner;
    bufferevent_getcb(connection->channel, NULL, &on_written, &on_trouble, &owner);
    bufferevent_setcb(connection->channel, NULL, on_written, on_trouble, owner);
    bufferevent_enable(connection->channel, EV_READ);
}

void connection_on_close(Connection *connection, void (*on_close)(void *context), void *context)
{
    connection->on_close = on_close;
    connection->context = context;
}
