/* records.c - the engine's state: a table for each type of record, and the way back from them. */
#include "store/tables.h"
#include "util/json_writer.h"

#include <string.h>

enum { LARGE_RECORD = 64 << 10 };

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
    [RECORD_WAIT] = {"waits", "?1, ?2"},
};

void records_open(Store *store)
{
    Records *records = &store->records;
    for (RecordType type = 0; type < RECORD_TYPE_COUNT; type++) {
        const char *table = record_tables[type].name;
        records->put[type] =
            store_prepare(store, "REPLACE INTO %s VALUES (%s)", table, record_tables[type].values);
        records->read[type] =
            store_prepare(store, "SELECT id, 0, NULL, body FROM %s %s", table,
                          type == RECORD_BINDING ? "WHERE version = ?" : "ORDER BY id");
        if (type != RECORD_BINDING)
            records->remove[type] = store_prepare(store, "DELETE FROM %s WHERE id = ?", table);
    }
    records->list_versions = store_prepare(
        store, "SELECT version, id, body IS NOT NULL FROM binding_versions ORDER BY version");
    records->remove_version =
        store_prepare(store, "DELETE FROM binding_versions WHERE version = ?");
    versions_init(&records->versions);
}

static void bind_object(sqlite3_stmt *row, const Object *object)
{
    row_bind_text(row, 3, object->kind_name);
    row_bind_text(row, 4, object->ns);
    row_bind_text(row, 5, object->name);
    row_bind_text(row, 6, object->cluster);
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
    row_bind_text(row, 3, binding->name);
    row_bind_text(row, 4, binding_namespace(binding));
    row_bind_text(row, 5, binding->spec.home ? binding->spec.home->name : NULL);
    row_bind_text(row, 6, binding_state_name(binding->status.state));
    sqlite3_bind_int(row, 7, binding_priority(binding));
    sqlite3_bind_int(row, 8, binding->schedule.replicas);
    row_bind_text(row, 9, clusters_text(scratch, binding));
    sqlite3_bind_int(row, 10, binding->admission.evictions);
    row_bind_seconds(row, 11, binding->spec.arrived_at);
    row_bind_seconds(row, 12, binding->status.started_at);
    row_bind_seconds(row, 13, binding->life.finished_at);
}

/* A record is restored from a tree, which for a binding has a value or more for each pod. */
static void note_size(Store *store, const char *body, size_t length)
{
    if (length < LARGE_RECORD)
        return;
    size_t values = 0;
    for (size_t i = 0; i < length; i++)
        values += body[i] == ':' || body[i] == '{';
    store->records.largest_tree =
        MAX(store->records.largest_tree, 2 * length + values * sizeof(Value));
}

size_t store_restoring_bytes(const Store *store)
{
    return store->records.largest_tree;
}

void store_put_record(Store *store, const Record *record)
{
    bool is_version = record->type == RECORD_BINDING;
    Records *records = &store->records;
    sqlite3_stmt *row = (record->body || is_version ? records->put : records->remove)[record->type];
    sqlite3_clear_bindings(row);
    sqlite3_bind_int64(row, 1, record->id);
    if (record->body)
        row_bind_text(row, 2, record->body);
    if (record->body && record->type == RECORD_OBJECT && record->object)
        bind_object(row, record->object);
    if (record->body && record->type == RECORD_BINDING && record->binding)
        bind_binding(row, record->binding, store->scratch);
    if (is_version) {
        size_t length = record->body ? strlen(record->body) : 0;
        note_size(store, record->body, length);
        versions_add(&records->versions, records->versions.last_row + 1, record->id, length);
        sqlite3_bind_int64(row, 14, records->versions.last_row);
    }
    store_write_row(store, row);
}

static void put_record(const Record *record, void *store)
{
    store_put_record(store, record);
}

void store_put_engine(Store *store, Engine *engine)
{
    engine_save(engine, put_record, store);
}

void records_sweep(Store *store)
{
    g_autoptr(GArray) rows = versions_sweep(&store->records.versions);
    for (guint i = 0; rows && i < rows->len; i++) {
        sqlite3_bind_int64(store->records.remove_version, 1, g_array_index(rows, int64_t, i));
        store_write_row(store, store->records.remove_version);
    }
}

typedef struct {
    Store *store;
    Engine *engine;
    RecordType type;
    GError *error;
} Restoration;

static bool restore_record(const LogEntry *row, void *context)
{
    Restoration *restoration = context;
    Record record = {.type = restoration->type, .id = row->seq, .body = row->json};
    note_size(restoration->store, row->json, row->length);
    return engine_restore(restoration->engine, &record, &restoration->error);
}

static bool read_versions(Store *store, GError **error)
{
    sqlite3_stmt *rows = store->records.list_versions;
    versions_clear(&store->records.versions);
    versions_init(&store->records.versions);
    int result;
    while ((result = sqlite3_step(rows)) == SQLITE_ROW)
        versions_add(&store->records.versions, sqlite3_column_int64(rows, 0),
                     sqlite3_column_int64(rows, 1), (size_t)sqlite3_column_int(rows, 2));
    bool done = result == SQLITE_DONE || database_refuse(&store->database, error);
    sqlite3_reset(rows);
    return done;
}

static bool restore_records(Store *store, Restoration *restoration, GError **error)
{
    sqlite3_stmt *read = store->records.read[restoration->type];
    if (restoration->type != RECORD_BINDING)
        return store_read_rows(store, read, restore_record, restoration, error);
    if (!read_versions(store, error))
        return false;
    g_autoptr(GArray) rows = versions_present(&store->records.versions);
    bool done = database_execute(&store->database, "BEGIN", error); /* one lock for all rows */
    for (guint i = 0; done && i < rows->len && !restoration->error; i++) {
        sqlite3_bind_int64(read, 1, g_array_index(rows, int64_t, i));
        done = store_read_rows(store, read, restore_record, restoration, error);
    }
    database_execute(&store->database, "END", NULL);
    return done;
}

bool store_restore(Store *store, Engine *engine, GError **error)
{
    Restoration restoration = {.store = store, .engine = engine};
    store->records.largest_tree = 0;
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
