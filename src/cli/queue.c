/* queue.c - the clients that show a server's bindings and act on one: queue, suspend, release,
 * ungate and check. */
#include "cli/output.h"
#include "cli/remote.h"
#include "cli/terminal.h"
#include "util/json_writer.h"

#define WAITING_STATES "Unmatched,Suspended,Gated,Pending,Admitting,Paused,Scheduled"
#define KIND_PREFIX "binding/" /* as `explain` wants a name */

enum { PAGE_LENGTH = 2000 };

static struct {
    RemoteFlags remote;
    char *output, *state, *ns, *limit, *cluster, *message, *attempt;
    gboolean all;
} flags;

static const char *field_text(const Value *binding, const char *key)
{
    const char *text = value_text(value_get(binding, key));
    return text ? text : "";
}

static void add_entries(GString *phrase, const Value *map)
{
    VALUE_FOR_EACH (entry, map)
        if (entry->key)
            phrase_add(phrase, "%s=%s", entry->key, field_text(map, entry->key));
        else if (value_text(entry))
            phrase_add(phrase, "%s", entry->text);
}

static void add_row(Table *table, const Value *binding)
{
    g_autoptr(GString) clusters = g_string_new(NULL);
    g_autoptr(GString) holds = g_string_new(NULL);
    const Value *members = value_get(binding, "clusters");
    /* A DaemonSet has none, and is shown by its pods. */
    bool has_replicas = !g_str_equal(field_text(binding, "replicas"), "0");
    if (!has_replicas)
        VALUE_FOR_EACH (member, members)
            phrase_add(clusters, "%s", member->key ? member->key : "");
    else
        add_entries(clusters, members);
    if (!clusters->len && *field_text(binding, "cluster")) /* which tells namesakes apart */
        g_string_printf(clusters, "(of %s)", field_text(binding, "cluster"));
    add_entries(holds, value_get(binding, "gates"));
    add_entries(holds, value_get(binding, "checks"));
    const char *state = field_text(binding, "state");
    table_cell(table, TONE_PLAIN, "%s", field_text(binding, "name"));
    table_cell(table, strstr(WAITING_STATES, state) ? TONE_WAITING : TONE_PLAIN, "%s", state);
    table_cell(table, TONE_PLAIN, "%s", field_text(binding, "priority"));
    table_cell(table, TONE_PLAIN, "%s",
               field_text(binding, has_replicas ? "replicas" : "activePods"));
    table_cell(table, TONE_PLAIN, "%s", clusters->len ? clusters->str : "-");
    table_cell(table, TONE_PLAIN, "%s", holds->len ? holds->str : "-");
    if (*field_text(binding, "message"))
        table_note(table, TONE_FAINT, "%s", field_text(binding, "message"));
}

static void write_table(GString *out, const Value *bindings)
{
    Page page = terminal_page(out);
    if (!bindings->first) {
        page_print(&page, TONE_FAINT, "no bindings");
        page_end_line(&page);
        return;
    }
    Table *table = table_new(&page);
    table_column(table, "BINDING");
    table_column(table, "STATE");
    table_number_column(table, "PRIORITY");
    table_number_column(table, "REPLICAS");
    table_column(table, "CLUSTERS");
    table_column(table, "GATES AND CHECKS");
    VALUE_FOR_EACH (binding, bindings)
        add_row(table, binding);
    table_finish(table);
}

static Status show(int format, const Value *reply, const Value *bindings, GError **error)
{
    JsonWriter json = {.out = g_string_new(NULL)};
    if (format == FORMAT_JSON) {
        json_value(&json, NULL, reply);
        g_string_append_c(json.out, '\n');
    } else {
        write_table(json.out, bindings);
    }
    g_autofree char *text = g_string_free(json.out, FALSE);
    return output_write(NULL, text, error) ? STATUS_DONE : STATUS_ENVIRONMENT_FAILED;
}

static Value *fetch_page(Arena *arena, const char *token, int64_t length, GError **error)
{
    g_autoptr(GString) path = g_string_new(NULL);
    g_string_printf(path, "/v1/bindings?limit=%d", (int)MIN(length, PAGE_LENGTH));
    query_add(path, "state", flags.state || flags.all ? flags.state : WAITING_STATES);
    query_add(path, "namespace", flags.ns);
    query_add(path, "continue", token);
    return remote_json(&flags.remote, "GET", path->str, NULL, arena, error);
}

static Status queue(const Arguments *arguments, GError **error)
{
    (void)arguments;
    int format = FORMAT_TABLE;
    int64_t limit = INT64_MAX;
    if (!flag_choice("--output", flags.output, TABLE_OR_JSON, &format, error) ||
        !flag_integer("--limit", flags.limit, 1, INT32_MAX, &limit, error))
        return STATUS_BAD_INPUT;
    g_autoptr(Arena) arena = arena_new();
    Value *list = value_new(arena, VALUE_MAP);
    Value *bindings = value_set(list, "items", value_new(arena, VALUE_LIST));
    g_autofree char *token = NULL;
    do {
        g_autoptr(Arena) scratch = arena_new();
        const Value *page = fetch_page(scratch, token, limit - bindings->length, error);
        if (!page)
            return STATUS_ENVIRONMENT_FAILED;
        const Value *items = value_get(page, "items"), *seq = value_get(page, "seq");
        VALUE_FOR_EACH (binding, items)
            value_append(bindings, value_copy(arena, binding));
        if (!token && seq) /* whoever follows the events from here misses nothing */
            value_set(list, "seq", value_copy(arena, seq));
        g_free(token);
        token = g_strdup(field_text(page, "continue"));
    } while (*token && bindings->length < limit);
    return show(format, list, bindings, error);
}

static void append_segment(GString *path, const char *segment)
{
    g_string_append_uri_escaped(g_string_append_c(path, '/'), segment, NULL, FALSE);
}

/* `rest` are the segments after the binding's, and end in NULL. */
static Status act(const char *binding, const char *method, const char *const *rest,
                  const Value *body, GError **error)
{
    int format = FORMAT_TABLE;
    if (!flag_choice("--output", flags.output, TABLE_OR_JSON, &format, error))
        return STATUS_BAD_INPUT;
    if (g_str_has_prefix(binding, KIND_PREFIX) && strchr(binding + strlen(KIND_PREFIX), '/'))
        binding += strlen(KIND_PREFIX);
    g_auto(GStrv) parts = g_strsplit(binding, "/", 2);
    if (!parts[0] || !*parts[0] || (parts[1] && !*parts[1])) {
        refuse(error, ERROR_MALFORMED, "\"%s\" is not a binding, such as default/train-job",
               binding);
        return STATUS_BAD_INPUT;
    }
    g_autoptr(GString) path = g_string_new("/v1/bindings");
    append_segment(path, parts[1] ? parts[0] : SYM_DEFAULT);
    append_segment(path, parts[1] ? parts[1] : parts[0]);
    for (; *rest; rest++)
        append_segment(path, *rest);
    query_add(path, "cluster", flags.cluster);
    g_autoptr(Arena) arena = arena_new();
    const Value *reply = remote_json(&flags.remote, method, path->str, body, arena, error);
    if (!reply)
        return STATUS_ENVIRONMENT_FAILED;
    Value *bindings = value_new(arena, VALUE_LIST);
    value_append(bindings, value_copy(arena, reply));
    return show(format, reply, bindings, error);
}

static Status suspend(const Arguments *arguments, GError **error)
{
    return act(arguments->operands[0], "POST", (const char *[]){"suspend", NULL}, NULL, error);
}

static Status release(const Arguments *arguments, GError **error)
{
    return act(arguments->operands[0], "POST", (const char *[]){"release", NULL}, NULL, error);
}

static void set_text(Arena *arena, Value *body, const char *key, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    if (valid)
        value_set(body, key, value_new_string(arena, valid));
}

static Status ungate(const Arguments *arguments, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Value *body = value_new(arena, VALUE_MAP);
    set_text(arena, body, "gate", arguments->operands[1]);
    return act(arguments->operands[0], "POST", (const char *[]){"ungate", NULL}, body, error);
}

static Status check(const Arguments *arguments, GError **error)
{
    int64_t attempt = 0;
    if (!flag_integer("--attempt", flags.attempt, 1, INT32_MAX, &attempt, error))
        return STATUS_BAD_INPUT;
    g_autoptr(Arena) arena = arena_new();
    Value *body = value_new(arena, VALUE_MAP);
    set_text(arena, body, "state", arguments->operands[2]);
    set_text(arena, body, "message", flags.message);
    if (attempt)
        value_set(body, "attempt", value_new_integer(arena, attempt));
    return act(arguments->operands[0], "PUT",
               (const char *[]){"checks", arguments->operands[1], NULL}, body, error);
}

#define CLIENT_FLAGS OUTPUT_FLAG(TABLE_OR_JSON, &flags.output), REMOTE_FLAGS(flags.remote)
#define BINDING_FLAGS                                                                              \
    VALUE_FLAG("in", "CLUSTER", &flags.cluster, "its member, if several have that name"),          \
        CLIENT_FLAGS

static const GOptionEntry queue_flags[] = {
    VALUE_FLAG("state", "A,B", &flags.state, "only these states"),
    SWITCH_FLAG("all", &flags.all, "also what runs or has ended"),
    VALUE_FLAG("namespace", "NAME", &flags.ns, "only this namespace"),
    VALUE_FLAG("limit", "N", &flags.limit, "only the first N"),
    CLIENT_FLAGS,
    END_OF_FLAGS,
};

static const GOptionEntry binding_flags[] = {BINDING_FLAGS, END_OF_FLAGS};

static const GOptionEntry check_flags[] = {
    VALUE_FLAG("message", "TEXT", &flags.message, "why"),
    VALUE_FLAG("attempt", "N", &flags.attempt, "be refused if the binding has a later attempt"),
    BINDING_FLAGS,
    END_OF_FLAGS,
};

const Subcommand subcommand_queue = {
    .name = "queue",
    .usage = "",
    .summary = "list what waits in a server, in queue order",
    .example = "  berth queue --state Suspended,Gated\n",
    .flags = queue_flags,
    .run = queue,
};

const Subcommand subcommand_suspend = {
    .name = "suspend",
    .usage = "BINDING",
    .summary = "hold a server's binding that has no clusters yet",
    .example = "  berth suspend default/train-job\n",
    .flags = binding_flags,
    .least_operands = 1,
    .most_operands = 1,
    .run = suspend,
};

const Subcommand subcommand_release = {
    .name = "release",
    .usage = "BINDING",
    .summary = "lift the suspension of a server's binding",
    .example = "  berth release default/train-job\n",
    .flags = binding_flags,
    .least_operands = 1,
    .most_operands = 1,
    .run = release,
};

const Subcommand subcommand_ungate = {
    .name = "ungate",
    .usage = "BINDING [GATE]",
    .summary = "remove a scheduling gate of a server's binding, or all of them",
    .example = "  berth ungate default/train-job example.com/data\n",
    .flags = binding_flags,
    .least_operands = 1,
    .most_operands = 2,
    .run = ungate,
};

const Subcommand subcommand_check = {
    .name = "check",
    .usage = "BINDING NAME STATE",
    .summary = "answer an admission check of a server's binding",
    .details = "STATE is Ready, Retry, Rejected or PreemptionRequired.\n",
    .example = "  berth check default/train-job budget Ready\n",
    .flags = check_flags,
    .least_operands = 3,
    .most_operands = 3,
    .run = check,
};
