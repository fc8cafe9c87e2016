/* request.c - reads a request. libevent's own decoding is not used for whole paths and queries: it
 * takes %2F for a separator, cuts at %00, and refuses "?watch". */
#include "document/reader.h"
#include "document/words.h"
#include "server/exchange.h"
#include "server/router.h"

#include <event2/http.h>
#include <inttypes.h>
#include <stdlib.h>

/* NULL for what is not text. */
static const char *unescape(Arena *arena, const char *text, size_t length, bool in_query)
{
    char *copy = arena_text(arena, text, length);
    char *decoded = evhttp_uridecode(copy, in_query, &length);
    bool valid = decoded && g_utf8_validate_len(decoded, length, NULL);
    if (valid)
        memcpy(copy, decoded, length + 1);
    free(decoded);
    return valid ? copy : NULL;
}

static size_t count_parts(const char *text, char separator)
{
    size_t count = 1;
    for (; *text; text++)
        count += *text == separator;
    return count;
}

static bool decode_path(Request *request, const char *path)
{
    const char **segments = ARENA_NEW(request->arena, const char *, count_parts(path, '/'));
    request->path.at = segments;
    for (path += strspn(path, "/"); *path; path += strspn(path, "/")) {
        size_t length = strcspn(path, "/");
        const char *segment = unescape(request->arena, path, length, false);
        if (!segment)
            return false;
        segments[request->path.count++] = segment;
        path += length;
    }
    return true;
}

static bool decode_query(Request *request, const char *query)
{
    Parameter *parameters = ARENA_NEW(request->arena, Parameter, count_parts(query, '&'));
    request->query.at = parameters;
    for (query += strspn(query, "&"); *query; query += strspn(query, "&")) {
        size_t length = strcspn(query, "&"), key_length = strcspn(query, "=&");
        size_t value_start = MIN(key_length + 1, length);
        Parameter parameter = {
            unescape(request->arena, query, key_length, true),
            unescape(request->arena, query + value_start, length - value_start, true)};
        if (!parameter.key || !parameter.value)
            return false;
        parameters[request->query.count++] = parameter;
        query += length;
    }
    return true;
}

static bool decode_target(Request *request, const char *target)
{
    /* A client that takes the server for a proxy puts a scheme and a host before the path. */
    const char *host = target[0] == '/' ? NULL : strstr(target, "://");
    if (host)
        target = host + strlen("://") + strcspn(host + strlen("://"), "/?#");
    char *path = arena_text(request->arena, target, strcspn(target, "#"));
    char *query = path + strcspn(path, "?");
    if (*query)
        *query++ = '\0';
    return decode_path(request, path) && decode_query(request, query);
}

Exchange *exchange_new(Server *server, Message *message, Connection *connection)
{
    Exchange *exchange = ARENA_NEW(message->arena, Exchange, 1);
    Request *request = &exchange->request;
    *request = (Request){.server = server,
                         .arena = message->arena,
                         .method = g_str_equal(message->method, "HEAD") ? "GET" : message->method,
                         .body = ""};
    exchange->message = message;
    exchange->connection = connection;
    exchange->is_legible = decode_target(request, message->target);
    if (exchange->is_legible)
        exchange->route = route_find(request->method, request->path, &exchange->service);
    return exchange;
}

void exchange_take_body(Exchange *exchange)
{
    struct evbuffer *body = exchange->message->body;
    exchange->request.body_length = evbuffer_get_length(body);
    if (exchange->request.body_length) {
        evbuffer_add(body, "", 1);
        exchange->request.body = (const char *)evbuffer_pullup(body, -1);
    }
}

void exchange_free(Exchange *exchange)
{
    if (exchange->headers)
        g_string_free(exchange->headers, TRUE);
    if (exchange->body)
        g_string_free(exchange->body, TRUE);
    message_free(exchange->message);
}

const char *request_query(const Request *request, const char *key)
{
    const char *value = NULL;
    FOR_EACH (parameter, request->query)
        if (g_str_equal(parameter->key, key))
            value = parameter->value;
    return value;
}

const char *request_header(const Request *request, const char *name)
{
    return message_header(((const Exchange *)request)->message, name);
}

bool request_query_integer(const Request *request, const char *key, int64_t least, int64_t most,
                           int64_t *number, GError **error)
{
    const char *text = request_query(request, key);
    gint64 parsed;
    if (!text || !*text)
        return true;
    if (!g_ascii_string_to_signed(text, 10, least, most, &parsed, NULL))
        return refuse(error, ERROR_MALFORMED,
                      "%s: \"%s\" is not a whole number from %" PRId64 " to %" PRId64, key, text,
                      least, most);
    *number = parsed;
    return true;
}

bool request_query_bool(const Request *request, const char *key, bool *truth, GError **error)
{
    const char *text = request_query(request, key);
    if (!text)
        return true;
    g_autofree char *word = g_ascii_strdown(text, -1);
    if (*word && word_position(word, "true 1 false 0") < 0)
        return refuse(error, ERROR_MALFORMED, "%s: \"%s\" is neither true nor false", key, text);
    *truth = word_position(word, "false 0") < 0;
    return true;
}

static bool choose(const char *key, const char *word, Texts names, uint32_t *chosen, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < names.count; i++) {
        if (g_ascii_strcasecmp(names.at[i], word) == 0) {
            *chosen |= 1U << i;
            return true;
        }
        g_string_append_printf(known, "%s%s", i ? ", " : "", names.at[i]);
    }
    return refuse(error, ERROR_MALFORMED, "%s: \"%s\" is not one of %s", key, word, known->str);
}

bool request_query_choices(const Request *request, const char *key, Texts names, uint32_t *chosen,
                           GError **error)
{
    *chosen = 0;
    FOR_EACH (parameter, request->query) {
        if (!g_str_equal(parameter->key, key))
            continue;
        g_auto(GStrv) words = g_strsplit(parameter->value, ",", -1);
        for (char **word = words; *word; word++)
            if (!choose(key, *word, names, chosen, error))
                return false;
    }
    if (!*chosen)
        *chosen = UINT32_MAX;
    return true;
}

bool request_query_only(const Request *request, const char *keys, GError **error)
{
    FOR_EACH (parameter, request->query)
        if (word_position(parameter->key, keys) < 0)
            return refuse(error, ERROR_MALFORMED, "unknown parameter \"%s\"; this route takes %s%s",
                          parameter->key, *keys ? "these: " : "none", keys);
    return true;
}

Value *request_value(Request *request, GError **error)
{
    Problems *problems = engine_decoder(request_engine(request))->problems;
    Value *value =
        read_value(request->arena, "request", request->body, request->body_length, problems);
    g_autofree char *errors = problems_take_errors(problems);
    if (value && !errors && request->body_length)
        return value;
    refuse(error, ERROR_MALFORMED, "%s", errors ? g_strchomp(errors) : "the request has no body");
    return NULL;
}

Engine *request_engine(const Request *request)
{
    return simulation_engine(server_simulation(request->server));
}

bool request_execute(Request *request, const Command *command, GError **error)
{
    return simulation_execute(server_simulation(request->server), command, error);
}

void request_on_gone(Request *request, void (*on_gone)(void *context), void *context)
{
    connection_watch(exchange_of(request)->connection);
    exchange_of(request)->on_gone = on_gone;
    exchange_of(request)->context = context;
}
