/* logs.c - the history: the input, the commands of clients, and events. */
#include "manifest/fields/metadata.h"
#include "manifest/kubernetes/source.h"
#include "store/tables.h"
#include "util/json_writer.h"

/* A long transaction is trimmed on the way, so that its old events give their pages to new ones. */
enum { EVENTS_BETWEEN_TRIMS = 1 << 16 };

static bool open_log(Store *store, Log *log, const char *table, int64_t kept, GError **error)
{
    g_autofree char *first = g_strdup_printf("SELECT coalesce(min(seq), 1) FROM %s", table);
    g_autofree char *last = g_strdup_printf("SELECT max(seq) FROM %s", table);
    if (!database_integer(&store->database, first, &log->committed.first, error) ||
        !database_integer(&store->database, last, &log->committed.last, error))
        return false;
    log->written = log->committed;
    log->kept = kept ? kept : STORE_KEPT_BY_DEFAULT;
    log->trim = store_prepare(store, "DELETE FROM %s WHERE seq < ?", table);
    return true;
}

bool logs_open(Store *store, StoreLimits limits, GError **error)
{
    store->put_seed = store_prepare(store, "INSERT INTO seed (body) VALUES (?)");
    store->read_seed =
        store_prepare(store, "SELECT id, 0, NULL, body FROM seed WHERE id > ? ORDER BY id");
    store->put_refused_step = store_prepare(store, "REPLACE INTO refused_steps VALUES (?)");
    store->read_refused_steps =
        store_prepare(store, "SELECT step, 0, NULL, '' FROM refused_steps ORDER BY step");
    store->commands.put = store_prepare(store, "INSERT INTO commands VALUES (?, ?, ?)");
    store->commands.read =
        store_prepare(store, "SELECT seq, at, NULL, body FROM commands WHERE seq > ? ORDER BY seq");
    store->events.put = store_prepare(store, "INSERT INTO events VALUES (?, ?, ?, ?)");
    store->events.read =
        store_prepare(store, "SELECT seq, at, type, body FROM events WHERE seq > ? ORDER BY seq");
    return open_log(store, &store->events, "events", limits.kept_events, error) &&
           open_log(store, &store->commands, "commands", limits.kept_commands, error);
}

/* A replay has no --cluster flags, so the label has to say it. */
static void put_manifest(Store *store, Arena *arena, const Object *object)
{
    Value *source = object_source(arena, object);
    if (object->cluster && object->kind != KIND_CLUSTER) {
        Value *metadata = value_ensure_map(arena, source, "metadata");
        value_set(value_ensure_map(arena, metadata, "labels"), CLUSTER_LABEL,
                  value_new_string(arena, object->cluster));
    }
    JsonWriter json = {.out = g_string_truncate(store->scratch, 0)};
    json_value(&json, NULL, source);
    row_bind_text(store->put_seed, 1, json.out->str);
    store_write_row(store, store->put_seed);
    arena_reset(arena);
}

void store_put_seed(Store *store, const Input *input)
{
    g_autoptr(Arena) arena = arena_new();
    FOR_EACH (object, input->objects)
        put_manifest(store, arena, *object);
    put_manifest(store, arena, input->scenario);
}

void store_put_refused_step(Store *store, size_t index)
{
    sqlite3_bind_int64(store->put_refused_step, 1, (int64_t)index);
    store_write_row(store, store->put_refused_step);
}

void store_put_command(Store *store, Time at, const char *json)
{
    sqlite3_stmt *row = store->commands.put;
    sqlite3_bind_int64(row, 1, ++store->commands.written.last);
    row_bind_seconds(row, 2, at);
    row_bind_text(row, 3, json);
    store_write_row(store, row);
}

static void trim(Store *store, Log *log)
{
    int64_t first = log->written.last - log->kept + 1;
    if (first <= log->written.first)
        return;
    log->written.first = first;
    sqlite3_bind_int64(log->trim, 1, first);
    store_write_row(store, log->trim);
}

void logs_trim(Store *store)
{
    trim(store, &store->events);
    trim(store, &store->commands);
}

void store_put_event(Store *store, const Event *event, const char *json)
{
    sqlite3_stmt *row = store->events.put;
    store->events.written.last = (int64_t)event->seq;
    sqlite3_bind_int64(row, 1, (int64_t)event->seq);
    row_bind_seconds(row, 2, event->at);
    row_bind_text(row, 3, event_type_name(event->type));
    row_bind_text(row, 4, json);
    store_write_row(store, row);
    if (event->seq % EVENTS_BETWEEN_TRIMS == 0)
        trim(store, &store->events);
}

LogRange store_event_range(const Store *store)
{
    return store->events.committed;
}

LogRange store_command_range(const Store *store)
{
    return store->commands.committed;
}

bool store_read_events(Store *store, int64_t after, LogReader *each, void *context, GError **error)
{
    sqlite3_bind_int64(store->events.read, 1, after);
    return store_read_rows(store, store->events.read, each, context, error);
}

bool store_read_commands(Store *store, int64_t after, LogReader *each, void *context,
                         GError **error)
{
    sqlite3_bind_int64(store->commands.read, 1, after);
    return store_read_rows(store, store->commands.read, each, context, error);
}

bool store_read_seed(Store *store, int64_t after, LogReader *each, void *context, GError **error)
{
    sqlite3_bind_int64(store->read_seed, 1, after);
    return store_read_rows(store, store->read_seed, each, context, error);
}

bool store_read_refused_steps(Store *store, LogReader *each, void *context, GError **error)
{
    return store_read_rows(store, store->read_refused_steps, each, context, error);
}
