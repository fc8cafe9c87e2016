/* events.c - `berth events`: a server's events as JSON Lines, so far or as they come. */
#include "cli/output.h"
#include "cli/remote.h"
#include "cli/terminal.h"
#include "util/json_writer.h"

#include <inttypes.h>

enum { PAGE_LENGTH = 5000 };
/* A stream that breaks is taken up again, as the server may only be restarting. */
enum { RETRY_MICROSECONDS = G_USEC_PER_SEC / 4, MOST_RETRIES = 120 };

static struct {
    RemoteFlags remote;
    char *after, *type;
    gboolean follow;
} flags;

static const GOptionEntry entries[] = {
    FLAG("follow", 'f', G_OPTION_ARG_NONE, &flags.follow, "wait for more", NULL),
    VALUE_FLAG("after", "SEQ", &flags.after, "begin after this event (at the oldest that is kept)"),
    VALUE_FLAG("type", "A,B", &flags.type, "only these types, such as BindingChanged"),
    REMOTE_FLAGS(flags.remote),
    END_OF_FLAGS,
};

typedef struct {
    Output *output;
    int64_t after; /* -1 until it is known */
    GError *write_error;
} Tail;

static GString *events_path(const Tail *tail)
{
    GString *path = g_string_new("/v1/events");
    if (tail->after >= 0)
        g_string_append_printf(path, "?after=%" PRId64, tail->after);
    query_add(path, "type", flags.type);
    return path;
}

static bool print_pages(Tail *tail, GError **error)
{
    for (bool full = true; full;) {
        g_autoptr(Arena) arena = arena_new();
        g_autoptr(GString) path = events_path(tail);
        g_autofree char *limit = g_strdup_printf("%d", PAGE_LENGTH);
        query_add(path, "limit", limit);
        const Value *page = remote_json(&flags.remote, "GET", path->str, NULL, arena, error);
        if (!page)
            return false;
        const Value *items = value_get(page, "items");
        VALUE_FOR_EACH (event, items) {
            JsonWriter json = {.out = output_buffer(tail->output)};
            json_value(&json, NULL, event);
            g_string_append_c(json.out, '\n');
        }
        if (!output_finish(tail->output, error))
            return false;
        full = value_integer(value_get(page, "seq"), &tail->after) && items &&
               items->length == PAGE_LENGTH;
    }
    return true;
}

static bool print_event(const char *id, const char *data, void *context)
{
    Tail *tail = context;
    if (id)
        tail->after = g_ascii_strtoll(id, NULL, 10);
    if (data)
        g_string_append_printf(output_buffer(tail->output), "%s\n", data);
    return output_finish(tail->output, &tail->write_error);
}

static void follow(Tail *tail, GError **error)
{
    for (int retries = 0;; g_usleep(RETRY_MICROSECONDS)) {
        g_autoptr(GError) failure = NULL;
        g_autoptr(GString) path = events_path(tail);
        int64_t before = tail->after;
        g_free(remote_request(&flags.remote, path->str,
                              (HttpRequest){.on_event = print_event, .context = tail}, &failure));
        retries = failure && tail->after == before ? retries + 1 : 0;
        if (tail->write_error) {
            g_propagate_error(error, tail->write_error);
            return;
        }
        if (failure && (failure->code != ERROR_ENVIRONMENT || retries > MOST_RETRIES)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return;
        }
        if (failure && retries == 1)
            terminal_notice("%s; trying again", failure->message);
    }
}

static Status events(const Arguments *arguments, GError **error)
{
    (void)arguments;
    g_autoptr(Output) output = output_open(NULL, NULL);
    Tail tail = {.output = output, .after = -1};
    if (flag_integer("--after", flags.after, 0, INT64_MAX, &tail.after, error) &&
        print_pages(&tail, error) && flags.follow)
        follow(&tail, error);
    return STATUS_DONE;
}

const Subcommand subcommand_events = {
    .name = "events",
    .usage = "",
    .summary = "print a server's events, one JSON object a line",
    .example = "  berth events --follow --type BindingChanged,Preempted\n",
    .flags = entries,
    .run = events,
};
