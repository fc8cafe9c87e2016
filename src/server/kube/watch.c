/* watch.c - a cursor in a watch cache's journal, which moves as fast as its client reads. */
#include "document/reader.h"
#include "server/kube/call.h"
#include "server/kube/watch_cache.h"
#include "server/slices.h"
#include "server/stream.h"
#include "util/json_writer.h"

#include <string.h>

enum { BOOKMARK_MICROSECONDS = 5 * G_USEC_PER_SEC };

typedef struct {
    Call call;
    Filter filter;
    Stream *stream;
    WatchCache *cache;
    uint64_t next; /* the number of a change */
    uint64_t told; /* the client has all up to this revision */
    /* While the first state is being sent: the last key so far. Changes to later keys are passed
     * over, as those objects will be sent as they then are. */
    char *listed;
    bool awaits_cache; /* it will begin with the state, once that is prepared */
    bool marks_listing_end, takes_bookmarks;
    bool has_columns; /* they were sent, with the first row */
    bool expired, bookmark_due, time_is_up;
    Alarm bookmark_timer, deadline;
} Watch;

static void send_text(Watch *watch, const char *type, const char *object)
{
    const char *const parts[] = {"{\"type\":\"", type, "\",\"object\":", object, "}\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        stream_write(watch->stream, parts[i], strlen(parts[i]));
}

static void send_doc(Watch *watch, const char *type, Doc object)
{
    g_autofree char *json = value_to_json(object.map);
    send_text(watch, type, json);
}

static void send_object(Watch *watch, const char *type, Doc object)
{
    send_doc(watch, type, call_present(&watch->call, object, !watch->has_columns));
    watch->has_columns = true;
}

static void send_change(Watch *watch, const Change *change, Arena *scratch)
{
    bool was_seen = change->existed && filter_admits(&watch->filter, change->key, change->before);
    bool is_seen = change->exists && filter_admits(&watch->filter, change->key, change->after);
    if ((!was_seen && !is_seen) || (watch->listed && strcmp(change->key, watch->listed) > 0))
        return;
    const char *type = !was_seen ? "ADDED" : is_seen ? "MODIFIED" : "DELETED";
    Value *object = watch->call.form == FORM_OBJECT ? NULL : read_json(scratch, change->json);
    if (object)
        send_object(watch, type, (Doc){scratch, object});
    else
        send_text(watch, type, change->json);
}

static void send_bookmark(Watch *watch, bool ends_listing, Arena *scratch)
{
    const Scope *scope = &watch->call.scope;
    watch->told = engine_last_seq(api_engine(scope->api));
    Doc mark = doc_typed(scratch, scope->resource->api_version, scope->resource->name);
    doc_text(mark, "metadata.resourceVersion", version_text(scratch, watch->told));
    if (ends_listing)
        value_set(doc_in(mark, "metadata.annotations").map, "k8s.io/initial-events-end",
                  value_new_string(scratch, "true"));
    send_doc(watch, "BOOKMARK", call_present(&watch->call, mark, false));
}

static void send_next_item(Watch *watch, Arena *scratch)
{
    bool is_admitted;
    const Item *item =
        watch_cache_next_item(watch->cache, &watch->filter, watch->listed, &is_admitted);
    g_free(watch->listed);
    watch->listed = item ? g_strdup(item->key) : NULL;
    if (is_admitted)
        send_object(watch, "ADDED", render(&watch->call.scope, item->key, &item->ref, scratch));
    else if (!item && watch->marks_listing_end)
        send_bookmark(watch, true, scratch);
}

/* As the API server does, it says so inside the stream. */
static void send_expiry(Watch *watch)
{
    g_autoptr(GString) status = g_string_new(NULL);
    status_write(status, STATUS_GONE, NULL,
                 watch->told > engine_last_seq(api_engine(watch->call.scope.api))
                     ? "this resource version is ahead of the database; list again"
                     : "too old resource version: the changes since then are not kept; list again");
    send_text(watch, "ERROR", g_strchomp(status->str));
}

/* If the slice is over, asks for another. */
static bool gives_way(Watch *watch, int64_t deadline)
{
    bool is_over = g_get_monotonic_time() >= deadline;
    if (is_over)
        stream_wake(watch->stream);
    return is_over;
}

static bool prepare(Watch *watch, int64_t deadline)
{
    while (watch_cache_prepare_more(watch->cache, &watch->filter))
        if (gives_way(watch, deadline))
            return false;
    watch->awaits_cache = false;
    watch->told = engine_last_seq(api_engine(watch->call.scope.api));
    watch->next = watch_cache_journal(watch->cache)->end;
    return true;
}

static void on_ready(Stream *stream, void *context)
{
    Watch *watch = context;
    int64_t deadline = g_get_monotonic_time() + SLICE_MICROSECONDS;
    if (watch->awaits_cache && !prepare(watch, deadline))
        return;
    const Journal *journal = watch_cache_journal(watch->cache);
    if (watch->expired || watch->next < journal->first) {
        send_expiry(watch);
        stream_close(stream);
        return;
    }
    g_autoptr(Arena) scratch = arena_new();
    while (watch->next < journal->end || watch->listed) {
        if (stream_is_full(stream))
            return;
        arena_reset(scratch);
        if (watch->next < journal->end)
            send_change(watch, journal_at(journal, watch->next++), scratch);
        else if (gives_way(watch, deadline))
            return;
        else
            send_next_item(watch, scratch);
    }
    if (watch->takes_bookmarks && (watch->bookmark_due || watch->time_is_up) &&
        watch->told < engine_last_seq(api_engine(watch->call.scope.api)))
        send_bookmark(watch, false, scratch);
    watch->bookmark_due = false;
    if (watch->time_is_up)
        stream_close(stream);
}

static void on_close(void *context)
{
    Watch *watch = context;
    alarm_cancel(&watch->bookmark_timer);
    alarm_cancel(&watch->deadline);
    watch_cache_release(watch->cache);
    g_free(watch->listed);
}

static void on_bookmark_due(void *context)
{
    Watch *watch = context;
    watch->bookmark_due = true;
    alarm_set(&watch->bookmark_timer, BOOKMARK_MICROSECONDS);
    stream_wake(watch->stream);
}

static void on_deadline(void *context)
{
    Watch *watch = context;
    watch->time_is_up = true;
    stream_wake(watch->stream);
}

static bool read_start(Watch *watch, bool *lists, GError **error)
{
    const Request *request = watch->call.request;
    const char *version = request_query(request, "resourceVersion");
    bool is_given = version && *version && !g_str_equal(version, "0");
    uint64_t present = engine_last_seq(api_engine(watch->call.scope.api));
    watch->told = present;
    *lists = !is_given;
    if (is_given && !version_parse(version, &watch->told))
        return refuse(error, ERROR_MALFORMED, "invalid resource version: %s", version);
    if (!request_query_bool(request, "sendInitialEvents", lists, error))
        return false;
    watch->awaits_cache = *lists && watch->told <= present;
    if (!request_query(request, "sendInitialEvents"))
        return true;
    watch->marks_listing_end = watch->takes_bookmarks;
    return g_strcmp0(request_query(request, "resourceVersionMatch"), "NotOlderThan") == 0 ||
           refuse(error, ERROR_INVALID,
                  "resourceVersionMatch: Forbidden: sendInitialEvents requires setting "
                  "resourceVersionMatch to NotOlderThan");
}

/* The changes from a given revision on must be known by their facets, so those cannot wait. */
static void resume(Watch *watch)
{
    while (watch_cache_prepare_more(watch->cache, &watch->filter))
        continue;
    watch->expired = !watch_cache_seek(watch->cache, &watch->filter, watch->told, &watch->next);
}

bool handle_watch(Call *call, GError **error)
{
    static const StreamType type = {
        .content_type = JSON_TYPE, .on_ready = on_ready, .on_close = on_close};
    Request *request = call->request;
    Watch *watch = ARENA_NEW(call->arena, Watch, 1);
    watch->call = *call;
    int64_t seconds = 0;
    bool lists;
    if (!call_read_filter(call, &watch->filter, error) ||
        !request_query_integer(request, "timeoutSeconds", 0, INT32_MAX, &seconds, error) ||
        !request_query_bool(request, "allowWatchBookmarks", &watch->takes_bookmarks, error) ||
        !read_start(watch, &lists, error))
        return false;

    watch->cache = watch_cache_hold(&call->scope, &watch->filter);
    if (!watch->awaits_cache)
        resume(watch);
    watch->listed = lists ? g_strdup("") : NULL;
    Alarms *alarms = server_alarms(request->server);
    watch->bookmark_timer = (Alarm){alarms, on_bookmark_due, .context = watch};
    watch->deadline = (Alarm){alarms, on_deadline, .context = watch};
    if (watch->takes_bookmarks)
        alarm_set(&watch->bookmark_timer, BOOKMARK_MICROSECONDS);
    if (seconds > 0)
        alarm_set(&watch->deadline, seconds * G_USEC_PER_SEC);
    watch->stream = stream_open(request, &type, watch);
    return true;
}
