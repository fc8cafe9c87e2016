/* event_routes.c - /v1/events: pages, long polls and streams. All three are a cursor into the
 * store's log, so a reader sees only what is on disk, and costs nothing while it lags. */
#include "server/service.h"
#include "server/stream.h"
#include "util/json_writer.h"

#include <inttypes.h>

#define LONGEST_WAIT (5 * MINUTE)

enum { LARGEST_PAGE = 100 * 1000 };
/* A reader that lags gives way to other clients this often. */
enum { EVENTS_AT_A_TIME = 10 * 1000 };

typedef struct {
    Store *store;
    int64_t after; /* all up to here has been given or filtered out */
    uint32_t types;
    int64_t room; /* for more events */
} Cursor;

/* A request for a page, kept until there is something to put on it. */
typedef struct {
    Request *request;
    Cursor cursor;
    JsonWriter page;
    bool may_wait; /* for a first event */
    int64_t pause_at;
    Alarm deadline, next_slice;
    Links *waiting;
    Link link;
} Poll;

typedef struct {
    Cursor cursor;
    Stream *stream;
    int64_t pause_at;
    int64_t told; /* the last id that was sent */
} Follower;

static bool cursor_takes(Cursor *cursor, const LogEntry *event)
{
    bool wanted = cursor->types == UINT32_MAX;
    for (int type = 0; type < EVENT_TYPE_COUNT && !wanted; type++)
        wanted = cursor->types & 1U << type && g_strcmp0(event->type, event_type_name(type)) == 0;
    cursor->after = event->seq;
    cursor->room -= wanted;
    return wanted;
}

/* Why the cursor cannot go on, or NULL; the caller frees it. */
static char *cursor_fault(const Cursor *cursor)
{
    LogRange kept = store_event_range(cursor->store);
    if (cursor->after > kept.last)
        return g_strdup_printf("there is no event %" PRId64
                               " in this database: the last is %" PRId64,
                               cursor->after, kept.last);
    if (cursor->after < kept.first - 1)
        return g_strdup_printf("the events after %" PRId64
                               " are no longer kept: the oldest is %" PRId64,
                               cursor->after, kept.first);
    return NULL;
}

static bool cursor_read(Cursor *cursor, LogReader *each, void *context, GError **error)
{
    return cursor->after == store_event_range(cursor->store).last ||
           store_read_events(cursor->store, cursor->after, each, context, error);
}

static bool add_to_page(const LogEntry *event, void *context)
{
    Poll *poll = context;
    if (cursor_takes(&poll->cursor, event)) {
        json_raw(&poll->page, NULL, event->json);
        poll->may_wait = false;
    }
    return poll->cursor.room > 0 && event->seq < poll->pause_at;
}

static void poll_free(Poll *poll)
{
    links_remove(poll->waiting, &poll->link);
    alarm_cancel(&poll->deadline);
    alarm_cancel(&poll->next_slice);
    if (poll->page.out)
        g_string_free(poll->page.out, TRUE);
    g_free(poll);
}

static void poll_answer(void *context)
{
    Poll *poll = context;
    json_end_list(&poll->page);
    json_integer(&poll->page, "seq", poll->cursor.after);
    json_end_object(&poll->page);
    reply_json(poll->request, g_steal_pointer(&poll->page.out));
    poll_free(poll);
}

static void poll_advance(Poll *poll)
{
    g_autofree char *fault = cursor_fault(&poll->cursor);
    g_autoptr(GError) error = NULL;
    poll->pause_at = poll->cursor.after + EVENTS_AT_A_TIME;
    if (fault) {
        reply_status(poll->request, STATUS_GONE, NULL, "%s", fault);
        poll_free(poll);
    } else if (!cursor_read(&poll->cursor, add_to_page, poll, &error)) {
        reply_error(poll->request, error);
        poll_free(poll);
    } else if (poll->cursor.after == poll->pause_at && poll->cursor.room > 0 &&
               !reply_would_be_refused(poll->request, poll->page.out->len)) {
        alarm_set(&poll->next_slice, 0);
    } else if (!poll->may_wait) {
        poll_answer(poll);
    }
}

/* An alarm may ring after the clock's, whose changes are not on disk yet. */
static void on_next_slice(void *context)
{
    Poll *poll = context;
    if (simulation_has_changes(server_simulation(poll->request->server)))
        alarm_set(&poll->next_slice, 0);
    else
        poll_advance(poll);
}

static void on_deadline(void *context)
{
    Poll *poll = context;
    poll->may_wait = false;
    on_next_slice(poll);
}

static void start_poll(Request *request, const Cursor *cursor, Time wait)
{
    Alarms *alarms = server_alarms(request->server);
    Poll *poll = g_new0(Poll, 1);
    *poll = (Poll){.request = request,
                   .cursor = *cursor,
                   .page.out = g_string_new(NULL),
                   .may_wait = wait > 0,
                   .deadline = {alarms, on_deadline, .context = poll},
                   .next_slice = {alarms, on_next_slice, .context = poll},
                   .waiting = request->state};
    poll->cursor.room = MIN(cursor->room, LARGEST_PAGE);
    json_begin_object(&poll->page, NULL);
    json_begin_list(&poll->page, "items");
    links_append(poll->waiting, &poll->link);
    if (wait > 0) {
        alarm_set(&poll->deadline, wait * 1000);
        request_on_gone(request, poll_answer, poll);
    }
    poll_advance(poll);
}

static void tell_id(Follower *follower, const char *rest)
{
    char line[48];
    follower->told = follower->cursor.after;
    int length = g_snprintf(line, sizeof line, "id: %" PRId64 "\n%s", follower->told, rest);
    stream_write(follower->stream, line, (size_t)length);
}

static bool add_to_stream(const LogEntry *event, void *context)
{
    Follower *follower = context;
    if (cursor_takes(&follower->cursor, event)) {
        tell_id(follower, "data: ");
        stream_write(follower->stream, event->json, event->length);
        stream_write(follower->stream, "\n\n", 2);
    }
    if (event->seq == follower->pause_at)
        stream_wake(follower->stream);
    return follower->cursor.room > 0 && event->seq < follower->pause_at &&
           !stream_is_full(follower->stream);
}

/* A stream that cannot go on just ends: its client comes back, and is told why. */
static void feed_follower(Stream *stream, void *context)
{
    Follower *follower = context;
    g_autofree char *fault = cursor_fault(&follower->cursor);
    follower->pause_at = follower->cursor.after + EVENTS_AT_A_TIME;
    if (fault || !cursor_read(&follower->cursor, add_to_stream, follower, NULL) ||
        follower->cursor.room == 0)
        stream_close(stream);
    else if (follower->told < follower->cursor.after)
        tell_id(follower, "\n"); /* with no data it is no event, but a client resumes from it */
}

static void start_stream(Request *request, const Cursor *cursor)
{
    static const StreamType type = {.content_type = "text/event-stream",
                                    .heartbeat = ":\n\n",
                                    .on_ready = feed_follower,
                                    .on_close = g_free};
    Follower *follower = g_new0(Follower, 1);
    follower->cursor = *cursor;
    follower->told = cursor->after;
    follower->stream = stream_open(request, &type, follower);
}

/* A browser that reconnects repeats its first URL, so the header goes before `after`. */
static bool read_last_event_id(const Request *request, int64_t *after, GError **error)
{
    const char *text = request_header(request, "Last-Event-ID");
    gint64 id;
    if (!text || !*text)
        return true;
    if (!g_ascii_string_to_signed(text, 10, 0, INT64_MAX, &id, NULL))
        return refuse(error, ERROR_MALFORMED, "Last-Event-ID is not the number of an event");
    *after = id;
    return true;
}

static bool read_wait(const Request *request, Time *wait, GError **error)
{
    const char *text = request_query(request, "wait");
    if (text && *text && !duration_parse(text, wait))
        return refuse(error, ERROR_MALFORMED, "wait: \"%s\" is not a duration, such as 30s", text);
    *wait = MIN(*wait, LONGEST_WAIT);
    return true;
}

static bool read_cursor(const Request *request, Cursor *cursor, GError **error)
{
    const char *types[EVENT_TYPE_COUNT];
    for (int type = 0; type < EVENT_TYPE_COUNT; type++)
        types[type] = event_type_name(type);
    Store *store = simulation_store(server_simulation(request->server));
    *cursor = (Cursor){.store = store, .after = store_event_range(store).first - 1};
    if (!request_query_only(request, "after type limit wait", error) ||
        !request_query_integer(request, "after", 0, INT64_MAX, &cursor->after, error) ||
        !request_query_integer(request, "limit", 0, INT64_MAX, &cursor->room, error) ||
        !request_query_choices(request, "type", (Texts){types, EVENT_TYPE_COUNT}, &cursor->types,
                               error))
        return false;
    cursor->room = cursor->room ? cursor->room : INT64_MAX;
    return read_last_event_id(request, &cursor->after, error);
}

static void get_events(Request *request)
{
    g_autoptr(GError) error = NULL;
    Cursor cursor;
    Time wait = 0;
    if (!read_cursor(request, &cursor, &error) || !read_wait(request, &wait, &error)) {
        reply_error(request, error);
        return;
    }
    g_autofree char *fault = cursor_fault(&cursor);
    const char *accept = request_header(request, "Accept");
    if (fault)
        reply_status(request, STATUS_GONE, NULL, "%s", fault);
    else if (accept && strstr(accept, "text/event-stream"))
        start_stream(request, &cursor);
    else
        start_poll(request, &cursor, wait);
}

static bool start(Server *server, void **waiting, GError **error)
{
    (void)server, (void)error;
    *waiting = g_new0(Links, 1);
    return true;
}

static void stop(void *state)
{
    Links *waiting = state;
    LINKS_FOR_EACH (poll, *waiting, Poll, link)
        poll_answer(poll);
    g_free(waiting);
}

static void on_commit(void *state, int64_t microseconds)
{
    (void)microseconds;
    Links *waiting = state;
    LINKS_FOR_EACH (poll, *waiting, Poll, link)
        poll_advance(poll);
}

static const Route routes[] = {
    {.method = "GET", .pattern = "/v1/events", .handle = get_events},
    {0},
};

const Service event_service = {
    .routes = routes, .start = start, .stop = stop, .on_commit = on_commit};
