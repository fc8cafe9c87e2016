/* status.h - HTTP's statuses, and the Kubernetes Status that is the body of every refusal. */
#ifndef BERTH_SERVER_HTTP_STATUS_H
#define BERTH_SERVER_HTTP_STATUS_H
#include <glib.h>

#define JSON_TYPE "application/json"
#define TYPE_HEADERS(type) "Content-Type: " type "\r\nX-Content-Type-Options: nosniff\r\n"

/* How the message begins when a write has failed. */
#define NOTHING_CHANGED "nothing was changed: "
#define OUTCOME_UNKNOWN "the outcome is unknown: "

typedef enum {
    STATUS_OK = 200,
    STATUS_CREATED = 201,
    STATUS_BAD_REQUEST = 400,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_METHOD_NOT_ALLOWED = 405,
    STATUS_NOT_ACCEPTABLE = 406,
    STATUS_CONFLICT = 409,
    STATUS_GONE = 410,
    STATUS_TOO_LARGE = 413,
    STATUS_UNSUPPORTED_TYPE = 415,
    STATUS_INVALID = 422,
    STATUS_TOO_MANY_REQUESTS = 429,
    STATUS_INTERNAL_ERROR = 500,
    STATUS_UNAVAILABLE = 503,
    STATUS_NO_ROOM = 507,
} HttpStatus;

const char *status_phrase(HttpStatus status); /* "Not Found" */

/* A NULL `reason` is the usual one for the status, such as "NotFound". */
void status_write(GString *out, HttpStatus status, const char *reason, const char *message);
#endif
