/* message.h - a request as it came, and the reading of one from a connection's bytes. */
#ifndef BERTH_SERVER_HTTP_MESSAGE_H
#define BERTH_SERVER_HTTP_MESSAGE_H
#include "server/http/status.h"
#include "util/arena.h"

#include <event2/buffer.h>
#include <http_parser.h>
#include <stdbool.h>

enum { BODY_LIMIT = 64 << 20, HEADERS_LIMIT = 64 << 10 };

typedef struct {
    Arena *arena; /* holds the message, and whatever its owner adds */
    const char *method, *target;
    const char *headers; /* names and values in turn, each with its NUL; then an empty name */
    struct evbuffer *body;
    bool keeps_alive, takes_chunks; /* its client does */
} Message;

const char *message_header(const Message *message, const char *name); /* the first; or NULL */
void message_free(Message *message);                                  /* accepts NULL */

typedef enum { READ_NOTHING, READ_SOME_HEADERS, READ_HEADERS, READ_ALL, READ_REFUSED } Progress;

typedef struct {
    http_parser parser;
    Progress progress;
    struct evbuffer *head; /* the target and the headers so far */
    bool is_in_name;
    const char *end;       /* of the bytes that are being parsed */
    const char *chunk_end; /* what must still come of the line end after a chunk */
    Message *message;      /* from READ_HEADERS on */
    HttpStatus status;     /* with READ_REFUSED, as is the next */
    const char *complaint;
} MessageReader;

void message_reader_init(MessageReader *reader);
void message_reader_clear(MessageReader *reader);

/* Takes bytes from the input, but none beyond the end of one request. */
void message_reader_feed(MessageReader *reader, struct evbuffer *input);
Message *message_reader_take(MessageReader *reader); /* with READ_ALL; it is then as new */
#endif
