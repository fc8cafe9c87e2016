/* http_client.h - one blocking HTTP or HTTPS request. Any thread may make one. No proxy is used,
 * and only http_post_json() follows redirects and keeps its connection. */
#ifndef BERTH_CLI_HTTP_CLIENT_H
#define BERTH_CLI_HTTP_CLIENT_H
#include "util/duration.h"
#include "util/error.h"

#define HTTP_REPLY_LIMIT ((size_t)256 << 20)

/* One server-sent event: its `id` and its data, of which one may be NULL. Returning false ends the
 * request. */
typedef bool HttpEventFn(const char *id, const char *data, void *context);

typedef struct {
    const char *method; /* "GET" if NULL */
    const char *url;
    const char *bearer_token; /* or NULL */
    const char *body;         /* JSON, or NULL; a GET has none */
    const char *ca_file;      /* trusted in place of the system's authorities, or NULL */
    Time timeout;             /* for the whole exchange, or until a stream begins; 0: none */
    size_t reply_limit;       /* bytes of a body, or of one event; 0: HTTP_REPLY_LIMIT */

    /* Asks for text/event-stream, and hands over the events of a 200 reply as they come. */
    HttpEventFn *on_event;
    void *context;
} HttpRequest;

bool http_url_is_valid(const char *url); /* it has a host, and is http or https */

/* The body of the reply, whatever its status; the caller frees it. That of a stream is empty. With
 * no reply, NULL: ERROR_MALFORMED for a bad URL or token, and otherwise ERROR_ENVIRONMENT. */
char *http_request(const HttpRequest *request, int *status, GError **error);

/* The body of a 200 reply; any other status is an error. This is ExtenderClient's `post`. */
char *http_post_json(const char *url, const char *body, Time timeout, GError **error);
#endif
