/* listener.h - the socket, TLS, and the limits on what connections may cost. */
#ifndef BERTH_SERVER_LISTENER_H
#define BERTH_SERVER_LISTENER_H
#include "server/server.h"

#include <event2/http.h>

enum { BODY_LIMIT = 64 << 20, HEADERS_LIMIT = 64 << 10 };

typedef struct Listener Listener;
typedef struct Connection Connection;

/* A connection has one request at a time. */
typedef void RequestFn(struct evhttp_request *raw, Connection *connection, void *context);

Listener *listener_new(struct event_base *base, const ServerOptions *options, RequestFn *on_request,
                       void *context, GError **error);
void listener_free(Listener *listener); /* closes every connection; accepts NULL */

void listener_stop_accepting(Listener *listener);
const char *listener_url(const Listener *listener);
size_t listener_connection_count(const Listener *listener);
size_t listener_unsent(const Listener *listener); /* bytes that wait for all clients together */

size_t connection_unsent(const Connection *connection);
void connection_watch(Connection *connection); /* notice at once if the client hangs up */
void connection_on_close(Connection *connection, void (*on_close)(void *context), void *context);
#endif
