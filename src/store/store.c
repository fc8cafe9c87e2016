/* store.c - the one transaction in which rows gather, and the statements that write and read them.
 */
#include "store/tables.h"

#include <math.h>
#include <sys/stat.h>

sqlite3_stmt *store_prepare(Store *store, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sqlite3_stmt *statement = NULL;
    if (!store->failure &&
        sqlite3_prepare_v3(store->database.connection, sql, -1, SQLITE_PREPARE_PERSISTENT,
                           &statement, NULL) != SQLITE_OK)
        database_refuse(&store->database, &store->failure);
    return statement;
}

static Store *store_new(void)
{
    Store *store = g_new0(Store, 1);
    store->scratch = g_string_new(NULL);
    return store;
}

static bool open_tables(Store *store, StoreLimits limits, GError **error)
{
    int64_t records;
    if (!logs_open(store, limits, error) ||
        !database_integer(&store->database, "SELECT * FROM origin", &store->created_at, error) ||
        !database_integer(&store->database, "SELECT count(*) FROM engine", &records, error))
        return false;
    store->has_state = records > 0;
    store->begin = store_prepare(store, "BEGIN IMMEDIATE");
    store->commit = store_prepare(store, "COMMIT");
    records_open(store);
    if (!store->failure)
        return true;
    g_propagate_error(error, g_steal_pointer(&store->failure));
    return false;
}

Store *store_open(const char *path, StoreLimits limits, GError **error)
{
    g_autoptr(Store) store = store_new();
    if (!database_open(&store->database, path, limits.max_bytes, error) ||
        !open_tables(store, limits, error))
        return NULL;
    wal_start(&store->wal, &store->database, limits.max_bytes > 0);
    return g_steal_pointer(&store);
}

Store *store_open_draft(const char *draft, const char *path, GError **error)
{
    g_autoptr(Store) store = store_new();
    return database_open_draft(&store->database, draft, path, error) &&
                   open_tables(store, (StoreLimits){0}, error)
               ? g_steal_pointer(&store)
               : NULL;
}

bool store_check_vacant(const char *path, GError **error)
{
    struct stat file;
    if (lstat(path, &file) != 0 ||
        (stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size == 0))
        return true;
    g_autoptr(Store) store = store_open(path, (StoreLimits){0}, error);
    return store &&
           (!store->has_state ||
            refuse(error, ERROR_CONFLICT, "%s has state already: give --db a new file", path));
}

static bool is_new_and_empty(const Store *store)
{
    return store->database.created && !store->has_state;
}

void store_close(Store *store)
{
    if (!store)
        return;
    database_close(&store->database, is_new_and_empty(store));
    g_clear_error(&store->failure);
    versions_clear(&store->records.versions);
    g_string_free(store->scratch, TRUE);
    g_free(store);
}

void store_abandon(const Store *store, bool may_checkpoint)
{
    if (is_new_and_empty(store))
        database_remove(&store->database);
    else if (may_checkpoint)
        wal_copy_back(&store->wal);
}

bool store_is_new(const Store *store)
{
    return store->database.was_empty;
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

void store_write_row(Store *store, sqlite3_stmt *statement)
{
    if (!store->writing && wal_make_room(&store->wal, &store->failure))
        step(store, store->begin);
    store->writing = true;
    step(store, statement);
}

bool store_has_failed(const Store *store)
{
    return store->failure != NULL;
}

void row_bind_text(sqlite3_stmt *statement, int index, const char *text)
{
    sqlite3_bind_text(statement, index, text, -1, SQLITE_STATIC);
}

void row_bind_seconds(sqlite3_stmt *statement, int index, Time time)
{
    if (time == NO_TIME)
        sqlite3_bind_null(statement, index);
    else
        sqlite3_bind_double(statement, index, (double)time / SECOND);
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

bool store_commit(Store *store, GError **error)
{
    if (!store->writing)
        return true;
    logs_trim(store);
    records_sweep(store);
    bool is_tried = !store->failure;
    step(store, store->commit);
    store->writing = false;
    if (store->failure) {
        int code = sqlite3_extended_errcode(store->database.connection);
        roll_back(store);
        store->is_in_doubt = is_tried && !wal_annul(&store->wal, code);
        g_propagate_error(error, g_steal_pointer(&store->failure));
        return false;
    }
    store->events.committed = store->events.written;
    store->commands.committed = store->commands.written;
    store->has_state = true;
    return true;
}

bool store_is_in_doubt(const Store *store)
{
    return store->is_in_doubt;
}

bool store_probe(Store *store)
{
    bool written =
        wal_make_room(&store->wal, NULL) &&
        database_execute(&store->database, "INSERT INTO probe VALUES (zeroblob(262144))", NULL) &&
        database_execute(&store->database, "DELETE FROM probe", NULL);
    if (!written)
        roll_back(store);
    return written;
}

bool store_read_rows(Store *store, sqlite3_stmt *rows, LogReader *each, void *context,
                     GError **error)
{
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
