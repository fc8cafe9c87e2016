/* stream.h - a reply that is written piece by piece, no faster than its client reads.
 *
 * Keep a cursor, not a queue: in on_ready, write what follows the cursor until there is no more or
 * the stream is full. A slow client then costs no memory; one that reads nothing for the idle
 * timeout is dropped. */
#ifndef BERTH_SERVER_STREAM_H
#define BERTH_SERVER_STREAM_H
#include "server/request.h"

typedef struct Stream Stream;

typedef struct {
    const char *content_type;
    const char *heartbeat; /* written every 15 s, so that proxies keep the stream; or NULL */
    /* There is room, and all of the engine's state is on disk. Called soon after the stream opens,
     * after each commit, when the client has caught up, and after stream_wake(). */
    void (*on_ready)(Stream *stream, void *context);
    /* Called once, whoever ends the stream. It must not use the stream. */
    void (*on_close)(void *context);
} StreamType;

/* Answers a GET with 200, and takes over the request. No callback runs before it returns. */
Stream *stream_open(Request *request, const StreamType *type, void *context);

void stream_write(Stream *stream, const char *bytes, size_t length);
bool stream_is_full(const Stream *stream); /* 256 KiB wait for the client */
void stream_wake(Stream *stream);          /* asks for on_ready, from a timer for instance */

/* Ends the reply after what has been written, calls on_close and frees the stream. It may be called
 * from on_ready. */
void stream_close(Stream *stream);
#endif
