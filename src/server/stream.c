/* stream.c - chunked replies. What is written during on_ready leaves as one chunk. */
#include "server/stream.h"

#include "server/exchange.h"

enum { STREAM_ROOM = 256 << 10, HEARTBEAT_MICROSECONDS = 15 * G_USEC_PER_SEC };

struct Stream {
    Exchange *exchange;
    const StreamType *type;
    void *context;
    struct evbuffer *chunk;
    Alarm waker, heartbeat;
    Link link;
    bool feeding; /* on_ready is running */
    bool closing; /* and has closed it */
};

static void flush(Stream *stream)
{
    connection_write(stream->exchange->connection, stream->chunk);
}

/* While changes are uncommitted it does nothing: every stream is fed after the commit. */
static void feed(Stream *stream)
{
    Simulation *simulation = server_simulation(stream->exchange->request.server);
    if (stream->closing || stream_is_full(stream) || simulation_has_changes(simulation))
        return;
    stream->feeding = true;
    stream->type->on_ready(stream, stream->context);
    stream->feeding = false;
    if (stream->closing)
        stream_close(stream);
    else
        flush(stream);
}

static void on_woken(void *stream)
{
    feed(stream);
}

static void on_heartbeat(void *context)
{
    Stream *stream = context;
    if (!connection_unsent(stream->exchange->connection))
        stream_write(stream, stream->type->heartbeat, strlen(stream->type->heartbeat));
    alarm_set(&stream->heartbeat, HEARTBEAT_MICROSECONDS);
}

static void on_over(void *stream)
{
    stream_close(stream);
}

Stream *stream_open(Request *request, const StreamType *type, void *context)
{
    Exchange *exchange = exchange_of(request);
    reply_header(request, "Content-Type", type->content_type);
    reply_header(request, "Cache-Control", "no-cache");
    bool has_body = connection_begin_stream(exchange->connection, exchange->headers->str);
    Alarms *alarms = server_alarms(request->server);
    Stream *stream = g_new(Stream, 1);
    *stream = (Stream){.exchange = exchange,
                       .type = type,
                       .context = context,
                       .chunk = evbuffer_new(),
                       .waker = {alarms, has_body ? on_woken : on_over, .context = stream},
                       .heartbeat = {alarms, on_heartbeat, .context = stream}};
    links_append(server_streams(request->server), &stream->link);
    request_on_gone(request, on_over, stream);
    exchange->on_drained = on_woken;
    if (type->heartbeat)
        alarm_set(&stream->heartbeat, HEARTBEAT_MICROSECONDS);
    stream_wake(stream);
    return stream;
}

void stream_write(Stream *stream, const char *bytes, size_t length)
{
    evbuffer_add(stream->chunk, bytes, length);
    if (!stream->feeding)
        flush(stream);
}

bool stream_is_full(const Stream *stream)
{
    size_t unsent = connection_unsent(stream->exchange->connection);
    return unsent + evbuffer_get_length(stream->chunk) >= STREAM_ROOM;
}

void stream_wake(Stream *stream)
{
    alarm_set(&stream->waker, 0);
}

void stream_close(Stream *stream)
{
    stream->closing = true;
    if (stream->feeding)
        return;
    links_remove(server_streams(stream->exchange->request.server), &stream->link);
    stream->type->on_close(stream->context);
    flush(stream);
    connection_end_stream(stream->exchange->connection);
    exchange_free(stream->exchange);
    evbuffer_free(stream->chunk);
    alarm_cancel(&stream->waker);
    alarm_cancel(&stream->heartbeat);
    g_free(stream);
}

void streams_feed(Links *streams)
{
    LINKS_FOR_EACH (stream, *streams, Stream, link)
        feed(stream);
}

void streams_close(Links *streams)
{
    LINKS_FOR_EACH (stream, *streams, Stream, link)
        stream_close(stream);
}
