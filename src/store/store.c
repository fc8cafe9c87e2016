/* store.c - records and logs as rows, written in one transaction at a time. */
#include "store/store.h"

#include "store/database.h"
#include "store/versions.h"
#include "util/json_writer.h"

#include <math.h>
#include <string.h>

typedef enum {
    PUT_RECORD,                                     /* one for each RecordType */
    DELETE_RECORD = PUT_RECORD + RECORD_TYPE_COUNT, /* likewise */
    READ_RECORDS = DELETE_RECORD + RECORD_TYPE_COUNT,
    BEGIN = READ_RECORDS + RECORD_TYPE_COUNT,
    COMMIT,
    DELETE_VERSION,
    PUT_SEED,
    PUT_REFUSED_STEP,
    PUT_COMMAND,
    PUT_EVENT,
    TRIM_COMMANDS,
    TRIM_EVENTS,
    READ_VERSIONS,
    READ_VERSION,
    READ_SEED,
    READ_REFUSED_STEPS,
    READ_COMMANDS,
    READ_EVENTS,
    STATEMENT_COUNT
} Statement;

/* The id is ?1 and the body ?2; the rest are there to be queried. */
static const struct {
    const char *name, *values;
} record_tables[RECORD_TYPE_COUNT] = {
    [RECORD_ENGINE] = {"engine", "?1, ?2"},
    [RECORD_MEMBER] = {"members", "?1, ?2"},
    [RECORD_SHAPE] = {"shapes", "?1, ?2"},
    [RECORD_MANIFEST] = {"manifests", "?1, ?2"},
    [RECORD_OBJECT] = {"objects", "?1, ?3, ?4, ?5, ?6, ?2"},
    [RECORD_BINDING] = {"binding_versions",
                        "?14, ?1, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?2"},
    [RECORD_EXPECTATION] = {"expectations", "?1, ?2"},
};

/* Every READ but READ_VERSIONS gives the columns of a LogEntry. */
static const char *const statement_texts[STATEMENT_COUNT] = {
    [BEGIN] = "BEGIN IMMEDIATE",
    [COMMIT] = "COMMIT",
    [DELETE_VERSION] = "DELETE FROM binding_versions WHERE version = ?",
    [PUT_SEED] = "INSERT INTO seed (body) VALUES (?)",
    [PUT_REFUSED_STEP] = "REPLACE INTO refused_steps VALUES (?)",
    [PUT_COMMAND] = "INSERT INTO commands VALUES (?, ?, ?)",
    [PUT_EVENT] = "INSERT INTO events VALUES (?, ?, ?, ?)",
    [TRIM_COMMANDS] = "DELETE FROM commands WHERE seq < ?",
    [TRIM_EVENTS] = "DELETE FROM events WHERE seq < ?",
    [READ_VERSIONS] = "SELECT version, id, body IS NOT NULL FROM binding_versions ORDER BY version",
    [READ_VERSION] = "SELECT id, 0, NULL, body FROM binding_versions WHERE version = ?",
    [READ_SEED] = "SELECT id, 0, NULL, body FROM seed ORDER BY id",
    [READ_REFUSED_STEPS] = "SELECT step, 0, NULL, '' FROM refused_steps ORDER BY step",
    [READ_COMMANDS] = "SELECT seq, at, NULL, body FROM commands ORDER BY seq",
    [READ_EVENTS] = "SELECT seq, at, type, body FROM events WHERE seq > ? ORDER BY seq",
};

/* A long transaction is trimmed on the way, so that its old events give their pages to new ones. */
enum { EVENTS_BETWEEN_TRIMS = 1 << 16 };

typedef struct {
    LogRange committed, written;
    int64_t kept;
    Statement trim;
} Log;

struct Store {
    Database database;
    sqlite3_stmt *statements[STATEMENT_COUNT];
    Log events, commands;
    Versions versions; /* read anew by each restore */
    int64_t created_at;
    bool has_state;
    bool writing;    /* a transaction has begun */
    GError *failure; /* its first, after which its writes are skipped */
    GString *scratch;
};

static bool open_log(Store *store, Log *log, const char *table, GError **error)
{
    g_autofree char *first = g_strdup_printf("SELECT coalesce(min(seq), 1) FROM %s", table);
    g_autofree char *last = g_strdup_printf("SELECT max(seq) FROM %s", table);
    if (!database_integer(&store->database, first, &log->committed.first, error) ||
        !database_integer(&store->database, last, &log->committed.last, error))
        return false;
    log->written = log->committed;
    if (!log->kept)
        log->kept = STORE_KEPT_BY_DEFAULT;
    return true;
}

static char *statement_text(Statement statement)
{
    if (statement >= BEGIN)
        return g_strdup(statement_texts[statement]);
    RecordType type = statement % RECORD_TYPE_COUNT;
    const char *table = record_tables[type].name;
    if (statement >= READ_RECORDS)
        return g_strdup_printf("SELECT id, 0, NULL, body FROM %s ORDER BY id", table);
    if (statement >= DELETE_RECORD)
        return g_strdup_printf("DELETE FROM %s WHERE id = ?", table);
    return g_strdup_printf("REPLACE INTO %s VALUES (%s)", table, record_tables[type].values);
}

static bool prepare(Store *store, GError **error)
{
    for (Statement i = 0; i < STATEMENT_COUNT; i++) {
        g_autofree char *text = statement_text(i);
        if (sqlite3_prepare_v3(store->database.connection, text, -1, SQLITE_PREPARE_PERSISTENT,
                               &store->statements[i], NULL) != SQLITE_OK)
            return database_refuse(&store->database, error);
    }
    return true;
}

Store *store_open(const char *path, StoreLimits limits, GError **error)
{
    g_autoptr(Store) store = g_new0(Store, 1);
    store->events = (Log){.kept = limits.kept_events, .trim = TRIM_EVENTS};
    store->commands = (Log){.kept = limits.kept_commands, .trim = TRIM_COMMANDS};
    store->scratch = g_string_new(NULL);
    versions_init(&store->versions);
    int64_t records;
    if (!database_open(&store->database, path, limits.max_bytes, error) || !prepare(store, error) ||
        !open_log(store, &store->events, "events", error) ||
        !open_log(store, &store->commands, "commands", error) ||
        !database_integer(&store->database, "SELECT * FROM origin", &store->created_at, error) ||
        !database_integer(&store->database, "SELECT count(*) FROM engine", &records, error))
        return NULL;
    store->has_state = records > 0;
    return g_steal_pointer(&store);
}

void store_close(Store *store)
{
    if (!store)
        return;
    for (int i = 0; i < STATEMENT_COUNT; i++)
        sqlite3_finalize(store->statements[i]);
    database_close(&store->database, store->database.created && !store->has_state);
    g_clear_error(&store->failure);
    versions_clear(&store->versions);
    g_string_free(store->scratch, TRUE);
    g_free(store);
}

Time store_created_at(const Store *store)
{
    return store->created_at * SECOND;
}

bool store_has_state(const Store *store)
{
    return store->has_state;
}

static void step(Store *store, sqlite3_stmt *statement)
{
    if (!store->failure && sqlite3_step(statement) != SQLITE_DONE)
        database_refuse(&store->database, &store->failure);
    sqlite3_reset(statement);
}

static void write_row(Store *store, sqlite3_stmt *statement)
{
    if (!store->writing)
        step(store, store->statements[BEGIN]);
    store->writing = true;
    step(store, statement);
}

static void bind_text(sqlite3_stmt *statement, int index, const char *text)
{
    sqlite3_bind_text(statement, index, text, -1, SQLITE_STATIC);
}

static void bind_seconds(sqlite3_stmt *statement, int index, Time time)
{
    if (time == NO_TIME)
        sqlite3_bind_null(statement, index);
    else
        sqlite3_bind_double(statement, index, (double)time / SECOND);
}

static void bind_object(sqlite3_stmt *row, const Object *object)
{
    bind_text(row, 3, object->kind_name);
    bind_text(row, 4, object->ns);
    bind_text(row, 5, object->name);
    bind_text(row, 6, object->cluster);
}

static const char *clusters_text(GString *out, const Binding *binding)
{
    JsonWriter json = {.out = g_string_truncate(out, 0)};
    g_autoptr(GArray) clusters = binding_clusters(binding);
    json_begin_object(&json, NULL);
    for (guint i = 0; i < clusters->len; i++) {
        const Assignment *assignment = &g_array_index(clusters, Assignment, i);
        json_integer(&json, assignment->cluster->name, assignment->replicas);
    }
    json_end_object(&json);
    return out->str;
}

static void bind_binding(sqlite3_stmt *row, const Binding *binding, GString *scratch)
{
    bind_text(row, 3, binding->name);
    bind_text(row, 4, binding_namespace(binding));
    bind_text(row, 5, binding->home ? binding->home->name : NULL);
    bind_text(row, 6, binding_state_name(binding->state));
    sqlite3_bind_int(row, 7, binding_priority(binding));
    sqlite3_bind_int(row, 8, binding->replicas);
    bind_text(row, 9, clusters_text(scratch, binding));
    sqlite3_bind_int(row, 10, binding->evictions);
    bind_seconds(row, 11, binding->arrived_at);
    bind_seconds(row, 12, binding->started_at);
    bind_seconds(row, 13, binding->finished_at);
}

void store_put_record(Store *store, const Record *record)
{
    bool is_version = record->type == RECORD_BINDING;
    Statement first = record->body || is_version ? PUT_RECORD : DELETE_RECORD;
    sqlite3_stmt *row = store->statements[first + record->type];
    sqlite3_clear_bindings(row);
    sqlite3_bind_int64(row, 1, record->id);
    if (record->body)
        bind_text(row, 2, record->body);
    if (record->body && record->type == RECORD_OBJECT && record->object)
        bind_object(row, record->object);
    if (record->body && record->type == RECORD_BINDING && record->binding)
        bind_binding(row, record->binding, store->scratch);
    if (is_version) {
        versions_add(&store->versions, store->versions.last_row + 1, record->id,
                     record->body ? strlen(record->body) : 0);
        sqlite3_bind_int64(row, 14, store->versions.last_row);
    }
    write_row(store, row);
}

static void put_record(const Record *record, void *store)
{
    store_put_record(store, record);
}

void store_put_engine(Store *store, Engine *engine)
{
    engine_save(engine, put_record, store);
}

/* A replay has no --cluster flags, so the label has to say it. */
static void put_manifest(Store *store, Arena *arena, const Object *object)
{
    Value *source = object_source(arena, object);
    if (object->cluster && object->kind != KIND_CLUSTER) {
        Value *metadata = value_ensure_map(arena, source, "metadata");
        value_set(value_ensure_map(arena, metadata, "labels"), "berth.sim/cluster",
                  value_new_string(arena, object->cluster));
    }
    JsonWriter json = {.out = g_string_truncate(store->scratch, 0)};
    json_value(&json, NULL, source);
    bind_text(store->statements[PUT_SEED], 1, json.out->str);
    write_row(store, store->statements[PUT_SEED]);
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
    sqlite3_bind_int64(store->statements[PUT_REFUSED_STEP], 1, (int64_t)index);
    write_row(store, store->statements[PUT_REFUSED_STEP]);
}

void store_put_command(Store *store, Time at, const char *json)
{
    sqlite3_stmt *row = store->statements[PUT_COMMAND];
    sqlite3_bind_int64(row, 1, ++store->commands.written.last);
    bind_seconds(row, 2, at);
    bind_text(row, 3, json);
    write_row(store, row);
}

static void trim(Store *store, Log *log)
{
    int64_t first = log->written.last - log->kept + 1;
    if (first <= log->written.first)
        return;
    log->written.first = first;
    sqlite3_bind_int64(store->statements[log->trim], 1, first);
    write_row(store, store->statements[log->trim]);
}

void store_put_event(Store *store, const Event *event, const char *json)
{
    sqlite3_stmt *row = store->statements[PUT_EVENT];
    store->events.written.last = (int64_t)event->seq;
    sqlite3_bind_int64(row, 1, (int64_t)event->seq);
    bind_seconds(row, 2, event->at);
    bind_text(row, 3, event_type_name(event->type));
    bind_text(row, 4, json);
    write_row(store, row);
    if (event->seq % EVENTS_BETWEEN_TRIMS == 0)
        trim(store, &store->events);
}

/* A failure may or may not have ended the transaction. Emptying the log lets it be written from its
 * start again, which needs no more room on the disk. */
static void roll_back(Store *store)
{
    if (!sqlite3_get_autocommit(store->database.connection))
        database_execute(&store->database, "ROLLBACK", NULL);
    sqlite3_wal_checkpoint(store->database.connection, NULL);
    store->events.written = store->events.committed;
    store->commands.written = store->commands.committed;
}

static void sweep(Store *store)
{
    g_autoptr(GArray) rows = versions_sweep(&store->versions);
    for (guint i = 0; rows && i < rows->len; i++) {
        sqlite3_bind_int64(store->statements[DELETE_VERSION], 1, g_array_index(rows, int64_t, i));
        write_row(store, store->statements[DELETE_VERSION]);
    }
}

bool store_commit(Store *store, GError **error)
{
    if (!store->writing)
        return true;
    trim(store, &store->events);
    trim(store, &store->commands);
    sweep(store);
    step(store, store->statements[COMMIT]);
    store->writing = false;
    if (store->failure) {
        roll_back(store);
        g_propagate_error(error, g_steal_pointer(&store->failure));
        return false;
    }
    store->events.committed = store->events.written;
    store->commands.committed = store->commands.written;
    store->has_state = true;
    return true;
}

bool store_probe(Store *store)
{
    bool written =
        database_execute(&store->database, "INSERT INTO probe VALUES (zeroblob(262144))", NULL) &&
        database_execute(&store->database, "DELETE FROM probe", NULL);
    if (!written)
        roll_back(store);
    return written;
}

LogRange store_event_range(const Store *store)
{
    return store->events.committed;
}

LogRange store_command_range(const Store *store)
{
    return store->commands.committed;
}

static bool read_rows(Store *store, Statement which, LogReader *each, void *context, GError **error)
{
    sqlite3_stmt *rows = store->statements[which];
    int result;
    while ((result = sqlite3_step(rows)) == SQLITE_ROW) {
        LogEntry entry = {.seq = sqlite3_column_int64(rows, 0),
                          .at = llround(sqlite3_column_double(rows, 1) * SECOND),
                          .type = (const char *)sqlite3_column_text(rows, 2),
                          .json = (const char *)sqlite3_column_text(rows, 3)};
        entry.length = (size_t)sqlite3_column_bytes(rows, 3);
        if (!entry.json)
            entry.json = "";
        if (!each(&entry, context))
            break;
    }
    bool done =
        result == SQLITE_ROW || result == SQLITE_DONE || database_refuse(&store->database, error);
    sqlite3_reset(rows);
    return done;
}

bool store_read_events(Store *store, int64_t after, LogReader *each, void *context, GError **error)
{
    sqlite3_bind_int64(store->statements[READ_EVENTS], 1, after);
    return read_rows(store, READ_EVENTS, each, context, error);
}

bool store_read_commands(Store *store, LogReader *each, void *context, GError **error)
{
    return read_rows(store, READ_COMMANDS, each, context, error);
}

bool store_read_seed(Store *store, LogReader *each, void *context, GError **error)
{
    return read_rows(store, READ_SEED, each, context, error);
}

bool store_read_refused_steps(Store *store, LogReader *each, void *context, GError **error)
{
    return read_rows(store, READ_REFUSED_STEPS, each, context, error);
}

typedef struct {
    Engine *engine;
    RecordType type;
    GError *error;
} Restoration;

static bool restore_record(const LogEntry *row, void *context)
{
    Restoration *restoration = context;
    Record record = {.type = restoration->type, .id = row->seq, .body = row->json};
    return engine_restore(restoration->engine, &record, &restoration->error);
}

static bool read_versions(Store *store, GError **error)
{
    sqlite3_stmt *rows = store->statements[READ_VERSIONS];
    versions_clear(&store->versions);
    versions_init(&store->versions);
    int result;
    while ((result = sqlite3_step(rows)) == SQLITE_ROW)
        versions_add(&store->versions, sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1),
                     (size_t)sqlite3_column_int(rows, 2));
    bool done = result == SQLITE_DONE || database_refuse(&store->database, error);
    sqlite3_reset(rows);
    return done;
}

static bool restore_records(Store *store, Restoration *restoration, GError **error)
{
    if (restoration->type != RECORD_BINDING)
        return read_rows(store, READ_RECORDS + restoration->type, restore_record, restoration,
                         error);
    if (!read_versions(store, error))
        return false;
    g_autoptr(GArray) rows = versions_present(&store->versions);
    bool done = database_execute(&store->database, "BEGIN", error); /* one lock for all rows */
    for (guint i = 0; done && i < rows->len && !restoration->error; i++) {
        sqlite3_bind_int64(store->statements[READ_VERSION], 1, g_array_index(rows, int64_t, i));
        done = read_rows(store, READ_VERSION, restore_record, restoration, error);
    }
    database_execute(&store->database, "END", NULL);
    return done;
}

bool store_restore(Store *store, Engine *engine, GError **error)
{
    Restoration restoration = {.engine = engine};
    for (; restoration.type < RECORD_TYPE_COUNT && !restoration.error; restoration.type++)
        if (!restore_records(store, &restoration, error))
            return false;
    if (!restoration.error && engine_restore_finish(engine, &restoration.error))
        return true;
    refuse(error, ERROR_ENVIRONMENT, "%s: its state cannot be restored: %s", store->database.path,
           restoration.error->message);
    g_error_free(restoration.error);
    return false;
}
