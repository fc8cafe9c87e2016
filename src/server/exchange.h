/* exchange.h - what the server's own parts share, and services do not see. */
#ifndef BERTH_SERVER_EXCHANGE_H
#define BERTH_SERVER_EXCHANGE_H
#include "server/http/connection.h"
#include "server/service.h"
#include "server/slices.h"

#define CLIENT_GONE "the client has gone"

/* A request, and its reply until that is sent. */
typedef struct {
    Request request;
    Message *message;
    Connection *connection;
    bool is_legible;    /* its path and query are */
    const Route *route; /* or NULL */
    size_t service;
    bool is_dispatched; /* to its route, so that its reply may tell of the state */

    void (*on_gone)(void *context), (*on_drained)(void *context); /* either may be NULL */
    void *context;

    HttpStatus status;
    GString *headers, *body; /* NULL until they are needed */
} Exchange;

static inline Exchange *exchange_of(Request *request)
{
    return (Exchange *)request;
}

/* Takes the message, and finds its route. It is safe under the listener's lock. */
Exchange *exchange_new(Server *server, Message *message, Connection *connection);
void exchange_take_body(Exchange *exchange);
void exchange_free(Exchange *exchange); /* its connection's reply must be ended too */

/* Sends the reply that was made, and frees the exchange. */
void exchange_send(Exchange *exchange);
/* Likewise for a GET, with a body that is taken out of the buffer. */
void exchange_send_json(Exchange *exchange, struct evbuffer *body);
/* Sends another in its place, as the commit has failed. */
void exchange_send_failure(Exchange *exchange, const GError *error, bool is_in_doubt);

/* The reply is made: the server sends it when it may. */
void server_deliver(Server *server, Exchange *exchange);

/* The request is dispatched again, once no reply holds the state. */
void server_postpone(Server *server, Exchange *exchange);
Slices *server_slices(Server *server);

#define CLOGGED "too many large replies are waiting to be read"
bool reply_is_large(size_t bytes);

/* Open streams, which the server feeds after each commit and closes when it stops. */
Links *server_streams(Server *server);
void streams_feed(Links *streams);
void streams_close(Links *streams);
#endif
