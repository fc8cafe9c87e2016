/* exchange.h - what the server's own parts share, and services do not see. */
#ifndef BERTH_SERVER_EXCHANGE_H
#define BERTH_SERVER_EXCHANGE_H
#include "server/listener.h"
#include "server/service.h"

/* A request, and its reply until that is sent. */
typedef struct {
    Request request;
    const Route *route;
    struct evhttp_request *raw; /* NULL, as is the connection, once the client has left */
    Connection *connection;
    void (*on_gone)(void *context);
    void *context;
    HttpStatus status;
} Exchange;

static inline Exchange *exchange_of(Request *request)
{
    return (Exchange *)request;
}

Exchange *exchange_new(Server *server, struct evhttp_request *raw, Connection *connection);
bool exchange_decode_target(Exchange *exchange, GError **error);
void exchange_free(Exchange *exchange); /* leaves the raw request to libevent */

/* Sends the reply that was made, and frees the exchange. */
void exchange_send(Exchange *exchange);
/* Sends another in its place. */
void exchange_send_failure(Exchange *exchange, const GError *error);

/* The reply is made: the server sends it when it may. */
void server_deliver(Server *server, Exchange *exchange);

/* Open streams, which the server feeds after each commit and closes when it stops. */
Links *server_streams(Server *server);
void streams_feed(Links *streams);
void streams_close(Links *streams);
#endif
