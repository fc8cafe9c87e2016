/* reply.c - makes replies, which wait in their exchanges until they may be sent. */
#include "server/exchange.h"

/* While slow clients have more than the first still to read, nobody gets a large reply. */
enum { UNSENT_LIMIT = 256 << 20, LARGE_REPLY = 256 << 10 };
enum { MOST_WARNINGS = 20, LONGEST_WARNING = 512 };

bool reply_is_large(size_t bytes)
{
    return bytes > LARGE_REPLY;
}

bool reply_would_be_refused(const Request *request, size_t bytes)
{
    return reply_is_large(bytes) && server_unsent(request->server) > UNSENT_LIMIT;
}

void reply_header(Request *request, const char *name, const char *value)
{
    Exchange *exchange = exchange_of(request);
    if (!exchange->headers)
        exchange->headers = g_string_sized_new(255);
    GString *headers = exchange->headers;
    size_t start = headers->len;
    g_string_append(g_string_append(g_string_append(headers, name), ": "), value);
    g_strdelimit(headers->str + start, "\r\n", ' ');
    g_string_append(headers, "\r\n");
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

static GString *status_text(HttpStatus status, const char *reason, const char *message)
{
    GString *text = g_string_new(NULL);
    status_write(text, status, reason, message);
    return text;
}

void exchange_send(Exchange *exchange)
{
    size_t length = exchange->body->len;
    connection_reply(exchange->connection, exchange->status, exchange->headers->str,
                     g_string_free(g_steal_pointer(&exchange->body), FALSE), length);
    exchange_free(exchange);
}

static void add_type(Request *request, const char *content_type)
{
    reply_header(request, "Content-Type", content_type);
    reply_header(request, "X-Content-Type-Options", "nosniff");
}

void exchange_send_json(Exchange *exchange, struct evbuffer *body)
{
    add_type(&exchange->request, JSON_TYPE);
    connection_reply_pieces(exchange->connection, exchange->headers->str, body);
    exchange_free(exchange);
}

void exchange_send_failure(Exchange *exchange, const GError *error, bool is_in_doubt)
{
    g_autofree char *message =
        g_strconcat(is_in_doubt ? OUTCOME_UNKNOWN : NOTHING_CHANGED, error->message, NULL);
    g_autofree char *text = g_utf8_make_valid(message, -1);
    connection_refuse(exchange->connection, is_in_doubt ? STATUS_INTERNAL_ERROR : STATUS_NO_ROOM,
                      text);
    exchange_free(exchange);
}

void reply_text(Request *request, HttpStatus status, const char *content_type, GString *taken)
{
    if (!g_str_equal(request->method, "GET")) {
        add_warnings(request);
    } else if (reply_would_be_refused(request, taken->len)) {
        g_string_free(taken, TRUE);
        status = STATUS_UNAVAILABLE;
        content_type = JSON_TYPE;
        taken = status_text(status, NULL, CLOGGED);
    }
    add_type(request, content_type);
    exchange_of(request)->status = status;
    exchange_of(request)->body = taken;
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
