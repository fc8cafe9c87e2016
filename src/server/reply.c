/* reply.c - makes replies in the raw request's buffers, where they wait until they may be sent. */
#include "server/exchange.h"
#include "util/json_writer.h"

#include <event2/buffer.h>
#include <event2/keyvalq_struct.h>

/* While slow clients have more than the first still to read, nobody gets a large reply. */
enum { UNSENT_LIMIT = 256 << 20, LARGE_REPLY = 256 << 10 };
enum { MOST_WARNINGS = 20, LONGEST_WARNING = 512 };

typedef struct {
    HttpStatus status;
    const char *phrase, *reason;
} StatusName;

static const StatusName *status_name(HttpStatus status)
{
    static const StatusName names[] = {
        {STATUS_INTERNAL_ERROR, "Internal Server Error", "InternalError"},
        {STATUS_OK, "OK", ""},
        {STATUS_CREATED, "Created", ""},
        {STATUS_BAD_REQUEST, "Bad Request", "BadRequest"},
        {STATUS_UNAUTHORIZED, "Unauthorized", "Unauthorized"},
        {STATUS_FORBIDDEN, "Forbidden", "Forbidden"},
        {STATUS_NOT_FOUND, "Not Found", "NotFound"},
        {STATUS_METHOD_NOT_ALLOWED, "Method Not Allowed", "MethodNotAllowed"},
        {STATUS_NOT_ACCEPTABLE, "Not Acceptable", "NotAcceptable"},
        {STATUS_CONFLICT, "Conflict", "Conflict"},
        {STATUS_GONE, "Gone", "Expired"},
        {STATUS_TOO_LARGE, "Content Too Large", "RequestEntityTooLarge"},
        {STATUS_UNSUPPORTED_TYPE, "Unsupported Media Type", "UnsupportedMediaType"},
        {STATUS_INVALID, "Unprocessable Content", "Invalid"},
        {STATUS_TOO_MANY_REQUESTS, "Too Many Requests", "TooManyRequests"},
        {STATUS_UNAVAILABLE, "Service Unavailable", "ServiceUnavailable"},
        {STATUS_DISK_FULL, "Insufficient Storage", "InsufficientStorage"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i].status == status)
            return &names[i];
    return &names[0];
}

void status_write(GString *out, HttpStatus status, const char *reason, const char *message)
{
    g_autofree char *text = g_utf8_make_valid(message, -1);
    JsonWriter json = {.out = out};
    json_begin_object(&json, NULL);
    json_string(&json, "kind", "Status");
    json_string(&json, "apiVersion", "v1");
    json_raw(&json, "metadata", "{}");
    json_string(&json, "status", "Failure");
    json_string(&json, "message", text);
    json_string(&json, "reason", reason ? reason : status_name(status)->reason);
    json_integer(&json, "code", status);
    json_end_object(&json);
    g_string_append_c(out, '\n');
}

void reply_header(Request *request, const char *name, const char *value)
{
    struct evhttp_request *raw = exchange_of(request)->raw;
    if (raw)
        evhttp_add_header(evhttp_request_get_output_headers(raw), name, value);
}

/* As the Kubernetes API server does, so that kubectl prints it. */
static void add_warning(Request *request, const char *line, size_t length)
{
    g_autoptr(GString) header = g_string_new("299 - \"");
    size_t start = g_str_has_prefix(line, "warning: ") ? strlen("warning: ") : 0; /* it says so */
    for (size_t i = start; i < MIN(length, LONGEST_WARNING); i++) {
        if (line[i] == '"' || line[i] == '\\')
            g_string_append_c(header, '\\');
        g_string_append_c(header, g_ascii_isprint(line[i]) ? line[i] : '?');
    }
    reply_header(request, "Warning", g_string_append_c(header, '"')->str);
}

static void add_warnings(Request *request)
{
    g_autofree char *warnings = simulation_take_warnings(server_simulation(request->server));
    const char *line = warnings;
    for (int count = 0; line && *line && count < MOST_WARNINGS; count++) {
        size_t length = strcspn(line, "\n");
        add_warning(request, line, length);
        line += length + strspn(line + length, "\n");
    }
}

static void free_text(const void *bytes, size_t length, void *text)
{
    (void)bytes, (void)length;
    g_string_free(text, TRUE);
}

static void set_reply(Exchange *exchange, HttpStatus status, const char *content_type,
                      GString *taken)
{
    struct evhttp_request *raw = exchange->raw;
    exchange->status = status;
    reply_header(&exchange->request, "Content-Type", content_type);
    reply_header(&exchange->request, "X-Content-Type-Options", "nosniff");
    if (raw && taken->len && evhttp_request_get_command(raw) != EVHTTP_REQ_HEAD)
        evbuffer_add_reference(evhttp_request_get_output_buffer(raw), taken->str, taken->len,
                               free_text, taken);
    else
        g_string_free(taken, TRUE);
}

static GString *status_text(HttpStatus status, const char *reason, const char *message)
{
    GString *text = g_string_new(NULL);
    status_write(text, status, reason, message);
    return text;
}

static bool contains(struct evbuffer *buffer, const char *text)
{
    return evbuffer_search(buffer, text, strlen(text), NULL).pos >= 0;
}

bool status_replace_page(struct evbuffer *output)
{
    if (!contains(output, "</HTML>"))
        return false;
    HttpStatus status = contains(output, "<TITLE>413 ") ? STATUS_TOO_LARGE : STATUS_BAD_REQUEST;
    g_autofree char *message =
        status == STATUS_TOO_LARGE
            ? g_strdup_printf("the body is over the limit of %d MiB", BODY_LIMIT >> 20)
            : g_strdup_printf("not an HTTP request, or its headers are over the limit of %d KiB",
                              HEADERS_LIMIT >> 10);
    g_autoptr(GString) body = status_text(status, NULL, message);
    /* The output of a socket is frozen between writes, and that of TLS is not. */
    if (evbuffer_drain(output, evbuffer_get_length(output)) != 0) {
        evbuffer_unfreeze(output, 1);
        evbuffer_drain(output, evbuffer_get_length(output));
        evbuffer_freeze(output, 1);
    }
    evbuffer_add_printf(output,
                        "HTTP/1.1 %d %s\r\nContent-Type: " JSON_TYPE "\r\nContent-Length: %zu\r\n"
                        "Connection: close\r\n\r\n%s",
                        status, status_name(status)->phrase, body->len, body->str);
    return true;
}

void exchange_send(Exchange *exchange)
{
    struct evhttp_request *raw = exchange->raw;
    HttpStatus status = exchange->status;
    exchange_free(exchange);
    if (raw)
        evhttp_send_reply(raw, (int)status, status_name(status)->phrase, NULL);
}

void exchange_send_failure(Exchange *exchange, const GError *error)
{
    if (exchange->raw) {
        struct evbuffer *body = evhttp_request_get_output_buffer(exchange->raw);
        evbuffer_drain(body, evbuffer_get_length(body));
        evhttp_clear_headers(evhttp_request_get_output_headers(exchange->raw));
    }
    g_autofree char *message = g_strconcat("nothing was changed: ", error->message, NULL);
    set_reply(exchange, STATUS_DISK_FULL, JSON_TYPE, status_text(STATUS_DISK_FULL, NULL, message));
    exchange_send(exchange);
}

void reply_text(Request *request, HttpStatus status, const char *content_type, GString *taken)
{
    if (!g_str_equal(request->method, "GET")) {
        add_warnings(request);
    } else if (taken->len > LARGE_REPLY && server_unsent(request->server) > UNSENT_LIMIT) {
        g_string_free(taken, TRUE);
        reply_header(request, "Retry-After", "1");
        status = STATUS_UNAVAILABLE;
        content_type = JSON_TYPE;
        taken = status_text(status, NULL, "too many large replies are waiting to be read");
    }
    set_reply(exchange_of(request), status, content_type, taken);
    server_deliver(request->server, exchange_of(request));
}

void reply_json(Request *request, GString *taken)
{
    reply_text(request, STATUS_OK, JSON_TYPE, g_string_append_c(taken, '\n'));
}

void reply_status(Request *request, HttpStatus status, const char *reason, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    reply_text(request, status, JSON_TYPE, status_text(status, reason, message));
}

void reply_error(Request *request, const GError *error)
{
    static const HttpStatus statuses[] = {
        [ERROR_MALFORMED] = STATUS_BAD_REQUEST,      [ERROR_INVALID] = STATUS_INVALID,
        [ERROR_NOT_FOUND] = STATUS_NOT_FOUND,        [ERROR_CONFLICT] = STATUS_CONFLICT,
        [ERROR_ENVIRONMENT] = STATUS_INTERNAL_ERROR,
    };
    bool known = error->domain == BERTH_ERROR && (size_t)error->code < G_N_ELEMENTS(statuses);
    reply_status(request, known ? statuses[error->code] : STATUS_INTERNAL_ERROR, NULL, "%s",
                 error->message);
}
