#include "server/http/status.h"

#include "util/json_writer.h"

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
        {STATUS_NO_ROOM, "Insufficient Storage", "InsufficientStorage"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i].status == status)
            return &names[i];
    return &names[0];
}

const char *status_phrase(HttpStatus status)
{
    return status_name(status)->phrase;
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
