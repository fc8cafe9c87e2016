/* http_client.c - each request has an event loop and a connection of its own. */
#include "cli/http_client.h"

#include "server/http/tls.h"

#include <event2/buffer.h>
#include <event2/bufferevent_ssl.h>
#include <event2/event.h>
#include <event2/http.h>
#include <netdb.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <signal.h>
#include <string.h>

#define HEADERS_LIMIT (64 << 10)
#define MOST_REQUESTS 10               /* of a chain of redirects, as in Go */
#define IDLE_SECONDS (365 * 24 * 3600) /* libevent would cut a quiet stream after 50 */

typedef struct evhttp_uri Uri;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Uri, evhttp_uri_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SSL_CTX, SSL_CTX_free)

typedef struct {
    const HttpRequest *request;
    const Uri *uri;
    const char *host; /* without brackets */
    int port;
    enum evhttp_cmd_type method;
    size_t limit;
    SSL_CTX *tls; /* NULL for plain HTTP */

    struct event_base *base;
    struct event *deadline;
    struct evhttp_connection *connection;
    int status;
    GString *body; /* of a stream: the line that has not ended yet */
    GString *event_data;
    char *event_id;
    char *location; /* that header of the reply, or NULL */
    const char *failure;
    bool streaming, ended, unreachable;
} Exchange;

static void end_exchange(Exchange *exchange, const char *failure)
{
    if (!exchange->ended)
        exchange->failure = failure;
    exchange->ended = true;
    event_base_loopbreak(exchange->base);
}

static void dispatch_event(Exchange *exchange)
{
    GString *data = exchange->event_data;
    if (!data->len && !exchange->event_id)
        return;
    const char *text = data->len ? g_string_truncate(data, data->len - 1)->str : NULL;
    if (!exchange->request->on_event(exchange->event_id, text, exchange->request->context))
        end_exchange(exchange, NULL);
    g_string_truncate(data, 0);
    g_clear_pointer(&exchange->event_id, g_free);
}

static void read_event_line(Exchange *exchange, char *line)
{
    line[strcspn(line, "\r")] = '\0';
    if (!*line) {
        dispatch_event(exchange);
        return;
    }
    char *value = line + strcspn(line, ":");
    if (*value)
        *value++ = '\0';
    value += *value == ' ';
    if (!strcmp(line, "data")) {
        g_string_append_printf(exchange->event_data, "%s\n", value);
    } else if (!strcmp(line, "id")) {
        g_free(exchange->event_id);
        exchange->event_id = g_strdup(value);
    }
}

static void read_event_lines(Exchange *exchange)
{
    GString *text = exchange->body;
    char *line = text->str;
    while (!exchange->ended) {
        char *end = memchr(line, '\n', text->len - (line - text->str));
        if (!end)
            break;
        *end = '\0';
        read_event_line(exchange, line);
        line = end + 1;
    }
    g_string_erase(text, 0, line - text->str);
}

static void on_data(struct evhttp_request *reply, void *context)
{
    Exchange *exchange = context;
    struct evbuffer *input = evhttp_request_get_input_buffer(reply);
    size_t length = evbuffer_get_length(input);
    if (length)
        g_string_append_len(exchange->body, (char *)evbuffer_pullup(input, -1), (gssize)length);
    if (exchange->streaming)
        read_event_lines(exchange);
    if (exchange->body->len + exchange->event_data->len > exchange->limit)
        end_exchange(exchange, "the reply is over the size limit");
}

static int on_headers(struct evhttp_request *reply, void *context)
{
    Exchange *exchange = context;
    exchange->status = evhttp_request_get_response_code(reply);
    g_free(exchange->location);
    exchange->location =
        g_strdup(evhttp_find_header(evhttp_request_get_input_headers(reply), "Location"));
    exchange->streaming = exchange->request->on_event && exchange->status == HTTP_OK;
    if (exchange->streaming) {
        event_del(exchange->deadline);
        evhttp_connection_set_max_body_size(exchange->connection, -1);
    }
    return 0;
}

static void on_error(enum evhttp_request_error error, void *context)
{
    if (error == EVREQ_HTTP_DATA_TOO_LONG)
        end_exchange(context, "the reply is over the size limit");
    else if (error == EVREQ_HTTP_INVALID_HEADER)
        end_exchange(context, "the reply is not HTTP");
    else
        end_exchange(context, "the connection was closed before the reply was complete");
}

/* libevent tells of a connection that was never made by a reply with no status. */
static void on_done(struct evhttp_request *reply, void *context)
{
    Exchange *exchange = context;
    exchange->unreachable = !exchange->ended && reply && !exchange->status;
    end_exchange(exchange, reply && exchange->status ? NULL : "cannot connect");
}

static void on_deadline(evutil_socket_t socket G_GNUC_UNUSED, short what G_GNUC_UNUSED,
                        void *context)
{
    end_exchange(context, "timed out");
}

static bool add_headers(const Exchange *exchange, struct evkeyvalq *headers)
{
    const HttpRequest *request = exchange->request;
    const char *host = evhttp_uri_get_host(exchange->uri);
    g_autofree char *authority = evhttp_uri_get_port(exchange->uri) < 0
                                     ? g_strdup(host)
                                     : g_strdup_printf("%s:%d", host, exchange->port);
    evhttp_add_header(headers, "Host", authority);
    evhttp_add_header(headers, "Connection", "close");
    evhttp_add_header(headers, "User-Agent", PACKAGE_NAME "/" PACKAGE_VERSION);
    for (const char *const *header = request->headers; header && *header; header += 2)
        if (evhttp_add_header(headers, header[0], header[1]))
            return false;
    if (request->on_event)
        evhttp_add_header(headers, "Accept", "text/event-stream");
    if (request->body && !evhttp_find_header(headers, "Content-Type"))
        evhttp_add_header(headers, "Content-Type", "application/json");
    /* libevent adds it for POST and PUT only. */
    g_autofree char *length = request->body ? g_strdup_printf("%zu", strlen(request->body)) : NULL;
    if (length)
        evhttp_add_header(headers, "Content-Length", length);
    if (!request->bearer_token)
        return true;
    g_autofree char *credentials = g_strconcat("Bearer ", request->bearer_token, NULL);
    return !evhttp_add_header(headers, "Authorization", credentials);
}

static bool send_request(Exchange *exchange, GError **error)
{
    struct evhttp_request *message = evhttp_request_new(on_done, exchange);
    evhttp_request_set_header_cb(message, on_headers);
    evhttp_request_set_chunked_cb(message, on_data);
    evhttp_request_set_error_cb(message, on_error);
    if (!add_headers(exchange, evhttp_request_get_output_headers(message))) {
        evhttp_request_free(message);
        return refuse(error, ERROR_MALFORMED, "a header or token holds a line break");
    }
    const char *body = exchange->request->body;
    if (body)
        evbuffer_add_reference(evhttp_request_get_output_buffer(message), body, strlen(body), NULL,
                               NULL);
    const char *path = evhttp_uri_get_path(exchange->uri);
    const char *query = evhttp_uri_get_query(exchange->uri);
    g_autofree char *target = g_strconcat(*path ? path : "/", query ? "?" : NULL, query, NULL);
    if (evhttp_make_request(exchange->connection, message, exchange->method, target))
        end_exchange(exchange, "cannot connect");
    return true;
}

static struct bufferevent *tls_stream_new(const Exchange *exchange)
{
    SSL *session = SSL_new(exchange->tls);
    if (!X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), exchange->host)) {
        SSL_set1_host(session, exchange->host);
        SSL_set_tlsext_host_name(session, exchange->host);
    }
    struct bufferevent *stream = bufferevent_openssl_socket_new(
        exchange->base, -1, session, BUFFEREVENT_SSL_CONNECTING, BEV_OPT_CLOSE_ON_FREE);
    bufferevent_openssl_set_allow_dirty_shutdown(stream, 1);
    return stream;
}

static void explain_tls_failure(Exchange *exchange, struct bufferevent *stream)
{
    long verdict = SSL_get_verify_result(bufferevent_openssl_get_ssl(stream));
    const char *reason = verdict == X509_V_OK ? NULL : X509_verify_cert_error_string(verdict);
    for (unsigned long code; !reason && (code = bufferevent_get_openssl_error(stream));)
        if (ERR_GET_LIB(code) == ERR_LIB_SSL)
            reason = ERR_reason_error_string(code);
    if (reason) {
        exchange->failure = reason;
        exchange->unreachable = false;
    }
}

static bool try_address(Exchange *exchange, const struct addrinfo *address, GError **error)
{
    char numeric[NI_MAXHOST] = "";
    getnameinfo(address->ai_addr, address->ai_addrlen, numeric, sizeof numeric, NULL, 0,
                NI_NUMERICHOST);
    struct bufferevent *stream = exchange->tls ? tls_stream_new(exchange) : NULL;
    exchange->ended = exchange->unreachable = false;
    exchange->connection = evhttp_connection_base_bufferevent_new(exchange->base, NULL, stream,
                                                                  numeric, exchange->port);
    evhttp_connection_set_timeout(exchange->connection, IDLE_SECONDS);
    evhttp_connection_set_max_headers_size(exchange->connection, HEADERS_LIMIT);
    evhttp_connection_set_max_body_size(exchange->connection, (ev_ssize_t)exchange->limit);
    bool sent = send_request(exchange, error);
    if (sent && !exchange->ended)
        event_base_dispatch(exchange->base);
    if (stream && exchange->failure && !exchange->status)
        explain_tls_failure(exchange, stream);
    evhttp_connection_free(exchange->connection);
    return sent;
}

static bool try_addresses(Exchange *exchange, const struct addrinfo *addresses, GError **error)
{
    Time timeout = exchange->request->timeout;
    struct timeval limit = {timeout / SECOND, timeout % SECOND * 1000};
    exchange->deadline = evtimer_new(exchange->base, on_deadline, exchange);
    if (timeout)
        evtimer_add(exchange->deadline, &limit);
    bool sent = try_address(exchange, addresses, error);
    while (sent && exchange->unreachable && (addresses = addresses->ai_next))
        sent = try_address(exchange, addresses, error);
    event_free(exchange->deadline);
    return sent &&
           (!exchange->failure || refuse(error, ERROR_ENVIRONMENT, "%s", exchange->failure));
}

/* A peer that hangs up raises SIGPIPE. It is held back on this thread, and then discarded. */
static bool converse(Exchange *exchange, const struct addrinfo *addresses, GError **error)
{
    sigset_t broken_pipe, before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    bool answered = try_addresses(exchange, addresses, error);
    sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return answered;
}

static bool resolve_and_converse(Exchange *exchange, GError **error)
{
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *addresses = NULL;
    int failure = getaddrinfo(exchange->host, NULL, &hints, &addresses);
    if (failure)
        return refuse(error, ERROR_ENVIRONMENT, "%s", gai_strerror(failure));
    exchange->base = event_base_new();
    bool answered = exchange->base ? converse(exchange, addresses, error)
                                   : refuse(error, ERROR_ENVIRONMENT, "cannot start an event loop");
    g_clear_pointer(&exchange->base, event_base_free);
    freeaddrinfo(addresses);
    return answered;
}

static SSL_CTX *tls_context_new(const char *ca_file, GError **error)
{
    g_autoptr(SSL_CTX) tls = SSL_CTX_new(TLS_client_method());
    if (!tls || !(ca_file ? SSL_CTX_load_verify_locations(tls, ca_file, NULL)
                          : SSL_CTX_set_default_verify_paths(tls))) {
        ERR_clear_error();
        refuse(error, ERROR_ENVIRONMENT, "cannot read certificates from %s",
               ca_file ? ca_file : "the system");
        return NULL;
    }
    SSL_CTX_set_verify(tls, SSL_VERIFY_PEER, NULL);
    SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION);
    SSL_CTX_set_cipher_list(tls, TLS_CIPHERS);
    /* As in Go: whatever the file holds is trusted, root or not, and a common name is no host. */
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(tls), X509_V_FLAG_PARTIAL_CHAIN);
    X509_VERIFY_PARAM_set_hostflags(SSL_CTX_get0_param(tls),
                                    X509_CHECK_FLAG_NEVER_CHECK_SUBJECT |
                                        X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    return g_steal_pointer(&tls);
}

static bool find_method(const char *name, enum evhttp_cmd_type *method, GError **error)
{
    static const struct {
        const char *name;
        enum evhttp_cmd_type method;
    } methods[] = {{"GET", EVHTTP_REQ_GET},
                   {"POST", EVHTTP_REQ_POST},
                   {"PUT", EVHTTP_REQ_PUT},
                   {"PATCH", EVHTTP_REQ_PATCH},
                   {"DELETE", EVHTTP_REQ_DELETE}};
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++) {
        *method = methods[i].method;
        if (!name || !strcmp(name, methods[i].name))
            return true;
    }
    return refuse(error, ERROR_MALFORMED, "unsupported method");
}

static bool perform(Exchange *exchange, GError **error)
{
    const HttpRequest *request = exchange->request;
    g_autoptr(Uri) uri = evhttp_uri_parse(request->url);
    const char *scheme = uri ? evhttp_uri_get_scheme(uri) : NULL;
    const char *host = uri ? evhttp_uri_get_host(uri) : NULL;
    bool secure = scheme && !g_ascii_strcasecmp(scheme, "https");
    if (!scheme || !host || !*host || (!secure && g_ascii_strcasecmp(scheme, "http")))
        return refuse(error, ERROR_MALFORMED, "not an http:// or https:// URL");
    if (!find_method(request->method, &exchange->method, error))
        return false;
    g_autoptr(SSL_CTX) tls = secure ? tls_context_new(request->ca_file, error) : NULL;
    if (secure && !tls)
        return false;
    g_autofree char *bare = *host == '[' ? g_strndup(host + 1, strlen(host) - 2) : g_strdup(host);
    exchange->uri = uri;
    exchange->host = bare;
    exchange->tls = tls;
    exchange->port = evhttp_uri_get_port(uri);
    if (exchange->port < 0)
        exchange->port = secure ? 443 : 80;
    return resolve_and_converse(exchange, error);
}

static char *request_once(const HttpRequest *request, int *status, char **location, GError **error)
{
    Exchange exchange = {
        .request = request,
        .limit = request->reply_limit ? request->reply_limit : HTTP_REPLY_LIMIT,
        .body = g_string_new(NULL),
        .event_data = g_string_new(NULL),
    };
    bool answered = perform(&exchange, error);
    if (!answered)
        g_prefix_error(error, "%s %s: ", request->method ? request->method : "GET", request->url);
    if (exchange.streaming)
        g_string_truncate(exchange.body, 0);
    *status = exchange.status;
    *location = exchange.location;
    g_free(exchange.event_id);
    g_string_free(exchange.event_data, TRUE);
    return g_string_free(exchange.body, !answered);
}

char *http_request(const HttpRequest *request, int *status, GError **error)
{
    g_autofree char *location = NULL;
    return request_once(request, status, &location, error);
}

static bool repeats_request(int status)
{
    return status == 307 || status == 308;
}

static bool is_redirect(int status)
{
    return (status >= 301 && status <= 303) || repeats_request(status);
}

/* kube-scheduler calls through Go's client, which follows redirects within the one timeout. */
static char *follow_redirects(HttpRequest request, int requests_left, GError **error)
{
    int64_t began = g_get_monotonic_time();
    int status;
    g_autofree char *location = NULL;
    g_autofree char *reply = request_once(&request, &status, &location, error);
    if (!reply || status == HTTP_OK)
        return g_steal_pointer(&reply);
    g_autofree char *next =
        location && is_redirect(status)
            ? g_uri_resolve_relative(request.url, location, G_URI_FLAGS_ENCODED, NULL)
            : NULL;
    if (!next || requests_left == 1) {
        refuse(error, ERROR_ENVIRONMENT, "%s %s: status %d%s", request.method, request.url, status,
               next ? "; stopped after " G_STRINGIFY(MOST_REQUESTS) " redirects" : "");
        return NULL;
    }
    request.url = next;
    if (request.timeout)
        request.timeout = MAX(1, request.timeout - (g_get_monotonic_time() - began) / 1000);
    if (!repeats_request(status)) {
        request.method = "GET";
        request.body = NULL;
    }
    return follow_redirects(request, requests_left - 1, error);
}

char *http_post_json(const char *url, const char *body, Time timeout, GError **error)
{
    HttpRequest request = {.method = "POST", .url = url, .body = body, .timeout = timeout};
    return follow_redirects(request, MOST_REQUESTS, error);
}
