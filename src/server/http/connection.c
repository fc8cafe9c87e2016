/* connection.c - one client's socket: reading requests within their time, and writing replies. */
#include "server/http/state.h"

#include <event2/bufferevent_ssl.h>
#include <event2/event.h>
#include <openssl/err.h>
#include <string.h>

/* When requests that have not been taken hold more than the first, the large ones are dropped. */
enum { RECEIVED_LIMIT = 4 * BODY_LIMIT, SMALL_REQUEST = 256 << 10 };
enum { READ_AHEAD = 64 << 10, LARGEST_WRITE = 1 << 20 };
enum { LEAST_PACE = 4 << 10 }; /* bytes of a body in each idle timeout */

static struct evbuffer *input_of(const Connection *connection)
{
    return bufferevent_get_input(connection->channel);
}

static struct evbuffer *output_of(const Connection *connection)
{
    return bufferevent_get_output(connection->channel);
}

static bool has_owner(const Connection *connection)
{
    return connection->phase == CONNECTION_OWING || connection->phase == CONNECTION_STREAMING;
}

static void tell(Connection *connection, News news)
{
    if (!connection->news) {
        links_append(&connection->listener->news, &connection->as_news);
        connection->listener->news_count++;
    }
    connection->news |= news;
}

static void set_received(Connection *connection, size_t bytes)
{
    connection->listener->received += bytes - connection->received;
    connection->received = bytes;
}

unsigned connection_take_news(Connection *connection)
{
    unsigned news = connection->news;
    if (news) {
        links_remove(&connection->listener->news, &connection->as_news);
        connection->listener->news_count--;
    }
    connection->news = 0;
    set_received(connection, 0);
    return news;
}

/* Without close_notify, a client cannot tell the end of a reply from a cut. */
static void notify_of_close(const Connection *connection)
{
    SSL *session = bufferevent_openssl_get_ssl(connection->channel);
    if (session && SSL_is_init_finished(session) && !connection->unsent) {
        SSL_shutdown(session);
        ERR_clear_error();
    }
}

static void on_output(struct evbuffer *output, G_GNUC_UNUSED const struct evbuffer_cb_info *change,
                      void *context)
{
    Connection *connection = context;
    size_t length = evbuffer_get_length(output);
    connection->listener->unsent += length - connection->unsent;
    connection->unsent = length;
}

void connection_close(Connection *connection)
{
    Listener *listener = connection->listener;
    if (connection->phase != CONNECTION_LINGERING)
        notify_of_close(connection);
    evbuffer_remove_cb(output_of(connection), on_output, connection);
    listener->unsent -= connection->unsent;
    connection->unsent = 0;
    g_clear_pointer(&connection->channel, bufferevent_free);
    event_free(connection->deadline);
    message_reader_clear(&connection->reader);
    links_remove(&listener->connections, &connection->link);
    listener->connection_count--;
    listener_pace_accepting(listener);
    if (!has_owner(connection)) {
        set_received(connection, 0);
        g_free(connection);
    } else if (connection->is_watched) {
        tell(connection, NEWS_GONE);
    }
}

/* A timeout on reading would begin anew with each byte. */
static void grant_time(Connection *connection)
{
    event_add(connection->deadline, &connection->listener->idle_timeout);
}

static void note_request(Connection *connection, const Message *message)
{
    connection->keeps_alive = message && message->keeps_alive && !connection->is_spare;
    connection->takes_chunks = !message || message->takes_chunks;
    connection->wants_body = !message || !g_str_equal(message->method, "HEAD");
    connection->only_reads =
        message && (!connection->wants_body || g_str_equal(message->method, "GET"));
    connection->phase = CONNECTION_OWING;
    event_del(connection->deadline);
}

static void hand_over(Connection *connection)
{
    const ListenerOptions *options = &connection->listener->options;
    Message *message = message_reader_take(&connection->reader);
    note_request(connection, message);
    connection->owner = options->on_arrival(connection, message, options->context);
    if (connection->owner)
        tell(connection, NEWS_ARRIVED);
}

static void await_body(Connection *connection, bool is_first_time)
{
    const Message *message = connection->reader.message;
    const char *expectation = is_first_time ? message_header(message, "Expect") : NULL;
    if (expectation && message->takes_chunks && !g_ascii_strcasecmp(expectation, "100-continue"))
        evbuffer_add_printf(output_of(connection), "HTTP/1.1 100 Continue\r\n\r\n");
    set_received(connection, evbuffer_get_length(message->body));
    if (is_first_time || connection->received >= connection->due_bytes) {
        connection->due_bytes = connection->received + LEAST_PACE;
        grant_time(connection);
    }
    if (connection->has_hung_up ||
        (connection->received > SMALL_REQUEST && connection->listener->received > RECEIVED_LIMIT))
        connection_close(connection);
}

static void read_request(Connection *connection)
{
    MessageReader *reader = &connection->reader;
    Progress before = reader->progress;
    message_reader_feed(reader, input_of(connection));
    if (reader->progress == READ_ALL)
        hand_over(connection);
    else if (reader->progress == READ_REFUSED)
        connection_refuse(connection, reader->status, reader->complaint);
    else if (reader->progress == READ_HEADERS)
        await_body(connection, before != READ_HEADERS);
    else if (connection->has_hung_up)
        connection_close(connection);
    else if (reader->progress != before)
        grant_time(connection);
}

/* What comes while a reply is owed waits, and READ_AHEAD of it stops the reading. */
static void on_readable(struct bufferevent *channel, void *context)
{
    Connection *connection = context;
    struct evbuffer *input = input_of(connection);
    if (connection->phase == CONNECTION_LINGERING)
        evbuffer_drain(input, evbuffer_get_length(input));
    else if (connection->phase == CONNECTION_READING && !connection->listener->has_surrendered)
        read_request(connection);
    else if (evbuffer_get_length(input) >= READ_AHEAD)
        bufferevent_disable(channel, EV_READ);
}

/* To close a socket while bytes still come would reset it, and the client might miss the reply. */
static void linger(Connection *connection)
{
    notify_of_close(connection);
    shutdown(bufferevent_getfd(connection->channel), SHUT_WR);
    connection->phase = CONNECTION_LINGERING;
}

static void on_drained(struct bufferevent *channel, void *context)
{
    Connection *connection = context;
    if (connection->phase == CONNECTION_STREAMING)
        tell(connection, NEWS_DRAINED);
    if (connection->phase != CONNECTION_FLUSHING || connection->unsent)
        return;
    bool may_send_more = connection->was_refused || evbuffer_get_length(input_of(connection));
    if (connection->keeps_alive) {
        connection->phase = CONNECTION_READING;
    } else if (may_send_more && !connection->has_hung_up) {
        linger(connection);
    } else {
        connection_close(connection);
        return;
    }
    grant_time(connection);
    bool reads_on = !connection->keeps_alive || !connection->listener->has_surrendered;
    if (reads_on && !connection->has_hung_up && !(bufferevent_get_enabled(channel) & EV_READ))
        bufferevent_enable(channel, EV_READ);
    on_readable(channel, connection);
}

/* A client may end its side once it has asked, and still wait for the reply. */
static void on_trouble(struct bufferevent *channel, short what, void *context)
{
    Connection *connection = context;
    if (what & BEV_EVENT_CONNECTED)
        return;
    bool is_owed = connection->phase == CONNECTION_FLUSHING ||
                   (connection->phase == CONNECTION_OWING && !connection->is_watched);
    if ((what & BEV_EVENT_EOF) && !(what & BEV_EVENT_WRITING) && is_owed) {
        connection->has_hung_up = true;
        bufferevent_enable(channel, EV_WRITE); /* TLS has stopped both ways */
    } else {
        connection_close(connection);
    }
}

static void on_deadline(G_GNUC_UNUSED evutil_socket_t none, G_GNUC_UNUSED short what,
                        void *connection)
{
    connection_close(connection);
}

static struct bufferevent *channel_new(const Listener *listener, int socket)
{
    if (!listener->options.tls)
        return bufferevent_socket_new(listener->base, socket, BEV_OPT_CLOSE_ON_FREE);
    struct bufferevent *channel =
        bufferevent_openssl_socket_new(listener->base, socket, SSL_new(listener->options.tls),
                                       BUFFEREVENT_SSL_ACCEPTING, BEV_OPT_CLOSE_ON_FREE);
    if (channel)
        bufferevent_openssl_set_allow_dirty_shutdown(channel, 1);
    return channel;
}

void connection_open(Listener *listener, int socket)
{
    struct bufferevent *channel = channel_new(listener, socket);
    if (!channel) {
        evutil_closesocket(socket);
        return;
    }
    Connection *connection = g_new(Connection, 1);
    *connection = (Connection){.listener = listener,
                               .channel = channel,
                               .is_spare = listener->connection_count >= listener->connection_limit,
                               .deadline = evtimer_new(listener->base, on_deadline, connection)};
    message_reader_init(&connection->reader);
    evbuffer_add_cb(output_of(connection), on_output, connection);
    bufferevent_setcb(channel, on_readable, on_drained, on_trouble, connection);
    bufferevent_set_timeouts(channel, NULL, &listener->idle_timeout);
    bufferevent_set_max_single_write(channel, LARGEST_WRITE);
    bufferevent_enable(channel, EV_READ);
    grant_time(connection);
    links_append(&listener->connections, &connection->link);
    listener->connection_count++;
    listener_pace_accepting(listener);
}

bool connection_is_idle(const Connection *connection)
{
    return connection->phase == CONNECTION_READING && connection->reader.progress == READ_NOTHING &&
           !evbuffer_get_length(input_of(connection));
}

/* What every reply begins with. */
static void begin_head(Connection *connection)
{
    if (!connection->has_begun_head)
        evbuffer_add_printf(output_of(connection), "HTTP/1.");
    connection->has_begun_head = true;
}

/* All but the empty line that ends it. */
static void write_head(Connection *connection, HttpStatus status, const char *headers)
{
    char date[64];
    evutil_date_rfc1123(date, sizeof date, NULL);
    const char *fate = !connection->keeps_alive    ? "Connection: close\r\n"
                       : !connection->takes_chunks ? "Connection: keep-alive\r\n"
                                                   : "";
    begin_head(connection);
    evbuffer_add_printf(output_of(connection), "%d %d %s\r\nDate: %s\r\n%s%s%s",
                        connection->takes_chunks, status, status_phrase(status), date, fate,
                        status == STATUS_UNAVAILABLE ? "Retry-After: 1\r\n" : "", headers);
}

/* The owner has let go. */
static void end_reply(Connection *connection)
{
    connection_take_news(connection);
    connection->is_watched = connection->is_parked = connection->has_begun_head = false;
    connection->phase = CONNECTION_FLUSHING;
    if (!connection->channel)
        g_free(connection);
    else if (!connection->unsent)
        bufferevent_trigger(connection->channel, EV_WRITE, BEV_TRIG_DEFER_CALLBACKS);
}

static void free_body(const void *body, G_GNUC_UNUSED size_t length, G_GNUC_UNUSED void *unused)
{
    g_free((void *)body);
}

/* False if no body is to follow. */
static bool write_sized_head(Connection *connection, HttpStatus status, const char *headers,
                             size_t length)
{
    if (!connection->channel)
        return false;
    write_head(connection, status, headers);
    evbuffer_add_printf(output_of(connection), "Content-Length: %zu\r\n\r\n", length);
    return connection->wants_body && length > 0;
}

void connection_reply(Connection *connection, HttpStatus status, const char *headers, char *body,
                      size_t length)
{
    LOCK(connection->listener);
    if (write_sized_head(connection, status, headers, length))
        evbuffer_add_reference(output_of(connection), body, length, free_body, NULL);
    else
        g_free(body);
    end_reply(connection);
}

void connection_reply_pieces(Connection *connection, const char *headers, struct evbuffer *body)
{
    LOCK(connection->listener);
    if (write_sized_head(connection, STATUS_OK, headers, evbuffer_get_length(body)))
        evbuffer_add_buffer(output_of(connection), body);
    end_reply(connection);
}

void connection_refuse(Connection *connection, HttpStatus status, const char *message)
{
    LOCK(connection->listener);
    if (connection->phase == CONNECTION_READING) {
        note_request(connection, connection->reader.message);
        message_reader_clear(&connection->reader);
        connection->keeps_alive = false;
        connection->was_refused = true;
    }
    GString *body = g_string_truncate(connection->listener->scratch, 0);
    status_write(body, status, NULL, message);
    connection_reply(connection, status, TYPE_HEADERS(JSON_TYPE), g_strdup(body->str), body->len);
}

bool connection_begin_stream(Connection *connection, const char *headers)
{
    LOCK(connection->listener);
    connection->phase = CONNECTION_STREAMING;
    /* Without chunks, only the end of the connection can end the body. */
    connection->keeps_alive &= connection->takes_chunks;
    if (connection->channel) {
        write_head(connection, STATUS_OK, headers);
        evbuffer_add_printf(output_of(connection), "%s\r\n",
                            connection->takes_chunks ? "Transfer-Encoding: chunked\r\n" : "");
    }
    return connection->wants_body;
}

void connection_write(Connection *connection, struct evbuffer *bytes)
{
    LOCK(connection->listener);
    size_t length = evbuffer_get_length(bytes);
    if (!length || !connection->channel || !connection->wants_body) {
        evbuffer_drain(bytes, length);
        return;
    }
    if (connection->takes_chunks)
        evbuffer_add_printf(output_of(connection), "%zx\r\n", length);
    evbuffer_add_buffer(output_of(connection), bytes);
    if (connection->takes_chunks)
        evbuffer_add_printf(output_of(connection), "\r\n");
}

void connection_end_stream(Connection *connection)
{
    LOCK(connection->listener);
    if (connection->channel && connection->wants_body && connection->takes_chunks)
        evbuffer_add_printf(output_of(connection), "0\r\n\r\n");
    end_reply(connection);
}

size_t connection_unsent(Connection *connection)
{
    LOCK(connection->listener);
    return connection->unsent;
}

bool connection_is_gone(Connection *connection)
{
    LOCK(connection->listener);
    return !connection->channel;
}

/* A client that has ended its side may still wait. If it does not, it resets what it is sent. */
bool connection_is_abandoned(Connection *connection)
{
    LOCK(connection->listener);
    if (!connection->channel || !connection->has_hung_up)
        return !connection->channel;
    begin_head(connection);
    int trouble = 0;
    getsockopt(bufferevent_getfd(connection->channel), SOL_SOCKET, SO_ERROR, &trouble,
               &(socklen_t){sizeof trouble});
    return trouble != 0;
}

bool connection_is_spare(const Connection *connection)
{
    return connection->is_spare;
}

void connection_set_parked(Connection *connection, bool is_parked)
{
    LOCK(connection->listener);
    connection->is_parked = is_parked;
}

void connection_watch(Connection *connection)
{
    LOCK(connection->listener);
    connection->is_watched = true;
    if (!connection->channel)
        tell(connection, NEWS_GONE);
    else if (connection->has_hung_up)
        connection_close(connection);
}
