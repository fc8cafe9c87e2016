/* stream.c - chunked replies. What is written during on_ready leaves as one chunk. */
#include "server/stream.h"

#include "server/exchange.h"

#include <event2/buffer.h>
#include <event2/event.h>

enum { STREAM_ROOM = 256 << 10, HEARTBEAT_SECONDS = 15 };

struct Stream {
    Exchange *exchange;
    const StreamType *type;
    void *context;
    struct evbuffer *chunk;
    struct event *waker, *heartbeat;
    Link link;
    bool feeding; /* on_ready is running */
    bool closing; /* and has closed it */
};

static void on_drained(struct evhttp_connection *connection, void *stream)
{
    (void)connection;
    stream_wake(stream);
}

static void flush(Stream *stream)
{
    if (stream->exchange->raw && evbuffer_get_length(stream->chunk))
        evhttp_send_reply_chunk_with_cb(stream->exchange->raw, stream->chunk, on_drained, stream);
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

static void on_woken(evutil_socket_t none, short what, void *stream)
{
    (void)none, (void)what;
    feed(stream);
}

static void on_heartbeat(evutil_socket_t none, short what, void *context)
{
    (void)none, (void)what;
    Stream *stream = context;
    if (!connection_unsent(stream->exchange->connection))
        stream_write(stream, stream->type->heartbeat, strlen(stream->type->heartbeat));
}

static void on_gone(void *stream)
{
    stream_close(stream);
}

/* The reply to HEAD ends with its headers. */
static void on_headers_only(evutil_socket_t none, short what, void *stream)
{
    (void)none, (void)what;
    stream_close(stream);
}

Stream *stream_open(Request *request, const StreamType *type, void *context)
{
    struct event_base *base = server_event_base(request->server);
    Exchange *exchange = exchange_of(request);
    bool has_body = evhttp_request_get_command(exchange->raw) != EVHTTP_REQ_HEAD;
    Stream *stream = g_new0(Stream, 1);
    *stream = (Stream){
        .exchange = exchange,
        .type = type,
        .context = context,
        .chunk = evbuffer_new(),
        .waker = event_new(base, -1, 0, has_body ? on_woken : on_headers_only, stream),
        .heartbeat = event_new(base, -1, EV_PERSIST, on_heartbeat, stream),
    };
    links_append(server_streams(request->server), &stream->link);
    request_on_gone(request, on_gone, stream);
    reply_header(request, "Content-Type", type->content_type);
    reply_header(request, "Cache-Control", "no-cache");
    evhttp_send_reply_start(exchange->raw, STATUS_OK, "OK");
    if (type->heartbeat)
        event_add(stream->heartbeat, &(struct timeval){.tv_sec = HEARTBEAT_SECONDS});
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
    event_active(stream->waker, 0, 0);
}

void stream_close(Stream *stream)
{
    stream->closing = true;
    if (stream->feeding)
        return;
    struct evhttp_request *raw = stream->exchange->raw;
    links_remove(server_streams(stream->exchange->request.server), &stream->link);
    stream->type->on_close(stream->context);
    exchange_free(stream->exchange);
    if (raw) {
        evhttp_send_reply_chunk(raw, stream->chunk);
        evhttp_send_reply_end(raw);
    }
    evbuffer_free(stream->chunk);
    event_free(stream->waker);
    event_free(stream->heartbeat);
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
