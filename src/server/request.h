/* request.h - one HTTP request, decoded, and the ways to answer it. */
#ifndef BERTH_SERVER_REQUEST_H
#define BERTH_SERVER_REQUEST_H
#include "server/http/status.h"
#include "server/server.h"

typedef struct {
    const char *key, *value; /* the value of "?watch" is "" */
} Parameter;

/* The path and the query are decoded, valid UTF-8, and free of NUL. */
typedef struct {
    Server *server;
    void *state;        /* of the service whose route matched */
    Arena *arena;       /* lives as long as the request */
    const char *method; /* "GET", which also stands for HEAD; "POST"… */
    Texts path;         /* its segments, without empty ones: none for "/" */
    LIST(Parameter) query;
    const char *body; /* never NULL, and followed by a NUL; it holds until the handler returns */
    size_t body_length;
} Request;

const char *request_query(const Request *request, const char *key);   /* the last, or NULL */
const char *request_header(const Request *request, const char *name); /* in any case; or NULL */

/* These leave the result as it is when the parameter is absent; an empty number is absent, and an
 * empty truth is true. ERROR_MALFORMED. */
bool request_query_integer(const Request *request, const char *key, int64_t least, int64_t most,
                           int64_t *number, GError **error);
/* "true", "false" in any case, "1" or "0"; with no value it is true, as in Kubernetes. */
bool request_query_bool(const Request *request, const char *key, bool *truth, GError **error);

/* "state=Gated,Suspended": a bit for the index of each that is named, or all bits if none is. */
bool request_query_choices(const Request *request, const char *key, Texts names, uint32_t *chosen,
                           GError **error);

/* ERROR_MALFORMED for a parameter that is not among `keys`, which are separated by spaces. */
bool request_query_only(const Request *request, const char *keys, GError **error);

/* The body as one YAML or JSON value in the request's arena; or NULL, with ERROR_MALFORMED. */
Value *request_value(Request *request, GError **error);

Engine *request_engine(const Request *request);

/* To write: decode with engine_decoder(request_engine()), call this, and on success render the
 * reply at once from the engine, which has settled. The reply leaves after the commit, with the
 * decoder's warnings in `Warning` headers. Never call it for a GET. */
bool request_execute(Request *request, const Command *command, GError **error);

/* For a request that is kept unanswered: `on_gone` is called if the client leaves. The request must
 * still be ended by a reply, which goes nowhere. */
void request_on_gone(Request *request, void (*on_gone)(void *context), void *context);

void reply_header(Request *request, const char *name, const char *value); /* before the reply */

/* Whether a reply to a GET would get 503 for its length, as others are still unread. */
bool reply_would_be_refused(const Request *request, size_t bytes);

/* Each of these ends the request, which must not be used again. */
void reply_text(Request *request, HttpStatus status, const char *content_type, GString *taken);
void reply_json(Request *request, GString *taken); /* 200 */
/* A Kubernetes Status. A NULL `reason` is the usual one for the status, such as "NotFound". */
void reply_status(Request *request, HttpStatus status, const char *reason, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* A Status for a BERTH_ERROR: 400, 422, 404, 409 or 500. */
void reply_error(Request *request, const GError *error);
#endif
