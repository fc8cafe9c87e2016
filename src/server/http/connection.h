/* connection.h - answering a client. A connection has one request at a time. From that request's
 * arrival until its reply has ended, the connection stays valid, even if the client has gone. */
#ifndef BERTH_SERVER_HTTP_CONNECTION_H
#define BERTH_SERVER_HTTP_CONNECTION_H
#include "server/http/message.h"

typedef struct Connection Connection;

/* `headers` are whole lines. The body is taken, to be freed with g_free(). */
void connection_reply(Connection *connection, HttpStatus status, const char *headers, char *body,
                      size_t length);
/* A 200, which takes what it needs out of the buffer. */
void connection_reply_pieces(Connection *connection, const char *headers, struct evbuffer *body);
void connection_refuse(Connection *connection, HttpStatus status, const char *message);

/* A 200 of unknown length. False if it takes no body, and can only be ended. */
bool connection_begin_stream(Connection *connection, const char *headers);
void connection_write(Connection *connection, struct evbuffer *bytes); /* empties the buffer */
void connection_end_stream(Connection *connection);

size_t connection_unsent(Connection *connection);
bool connection_is_gone(Connection *connection);
/* The same, but it finds out about one that has closed in good order, if it is called again. */
bool connection_is_abandoned(Connection *connection);
/* A spare one is over the limit, so its request may not wait. */
bool connection_is_spare(const Connection *connection);
void connection_set_parked(Connection *connection, bool is_parked); /* taken, but not worked on */
/* For a request that is kept: if the client hangs up, that is news. */
void connection_watch(Connection *connection);
#endif
