/* database.c - opens a file of ours, or makes one, and leaves every other file as it is. */
#include "store/database.h"

#include "store/migrations.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define APPLICATION_ID 1651668072 /* "brth" */
#define FORMAT 2
#define SET_PRAGMA(name, number) "PRAGMA " #name " = " G_STRINGIFY(number) ";"
#define IDENTITY SET_PRAGMA(application_id, APPLICATION_ID) SET_PRAGMA(user_version, FORMAT)

/* From SQLite's description of its file format. */
enum { HEADER_SIZE = 100, USER_VERSION_OFFSET = 60, APPLICATION_ID_OFFSET = 68 };
static const char magic[] = "SQLite format 3";

enum { SYNCHRONOUS_FULL = 2 };

const char *const database_companions[] = {"-wal", "-shm", "-journal", NULL};

/* No table has an index but its key: each would add a page to every write. */
static const char schema[] =
    "BEGIN IMMEDIATE;"
    "CREATE TABLE engine (id INTEGER PRIMARY KEY, body TEXT NOT NULL);"
    "CREATE TABLE members (id INTEGER PRIMARY KEY, body TEXT NOT NULL);"
    "CREATE TABLE expectations (id INTEGER PRIMARY KEY, body TEXT NOT NULL);"
    "CREATE TABLE waits (id INTEGER PRIMARY KEY, body TEXT NOT NULL);"
    "CREATE TABLE shapes (id INTEGER PRIMARY KEY, body TEXT NOT NULL);"
    "CREATE TABLE manifests (id INTEGER PRIMARY KEY, body TEXT NOT NULL);"
    "CREATE TABLE objects (id INTEGER PRIMARY KEY, kind TEXT, namespace TEXT, name TEXT,"
    " cluster TEXT, body TEXT NOT NULL);"
    "CREATE TABLE binding_versions (version INTEGER PRIMARY KEY, id INTEGER NOT NULL, name TEXT,"
    " namespace TEXT, cluster TEXT, state TEXT, priority INTEGER, replicas INTEGER, clusters TEXT,"
    " evictions INTEGER, arrived_at NUMERIC, started_at NUMERIC, finished_at NUMERIC, body TEXT);"
    "CREATE VIEW bindings AS SELECT * FROM binding_versions WHERE name IS NOT NULL"
    " AND version IN (SELECT max(version) FROM binding_versions GROUP BY id);"
    "CREATE TABLE seed (id INTEGER PRIMARY KEY, body TEXT NOT NULL);"
    "CREATE TABLE refused_steps (step INTEGER PRIMARY KEY);"
    "CREATE TABLE commands (seq INTEGER PRIMARY KEY, at NUMERIC NOT NULL, body TEXT NOT NULL);"
    "CREATE TABLE events (seq INTEGER PRIMARY KEY, at NUMERIC NOT NULL, type TEXT NOT NULL,"
    " body TEXT NOT NULL);"
    "CREATE TABLE probe (filler BLOB);"
    "CREATE TABLE origin (created_at INTEGER NOT NULL);"
    "INSERT INTO origin VALUES (unixepoch());" IDENTITY "COMMIT";

#define SHARED_SETTINGS "PRAGMA secure_delete = OFF; PRAGMA cache_size = -32768"

/* A log that is reused in place syncs faster than one that grows, so it is cut back only when a
 * large transaction has left it far beyond the size at which it is checkpointed. */
static const char settings[] = "PRAGMA journal_mode = WAL;"
                               "PRAGMA synchronous = FULL;"
                               "PRAGMA journal_size_limit = 67108864;" SHARED_SETTINGS;
/* A draft that fails is thrown away, so it needs no way back. */
static const char draft_settings[] = "PRAGMA journal_mode = OFF;"
                                     "PRAGMA synchronous = FULL;" SHARED_SETTINGS;

bool database_refuse(const Database *database, GError **error)
{
    sqlite3 *connection = database->connection;
    int cause = sqlite3_errcode(connection) == SQLITE_IOERR ? sqlite3_system_errno(connection) : 0;
    return refuse(error, ERROR_ENVIRONMENT, "%s: %s%s%s", database->path,
                  sqlite3_errmsg(connection), cause ? ": " : "", cause ? g_strerror(cause) : "");
}

bool database_execute(Database *database, const char *sql, GError **error)
{
    return sqlite3_exec(database->connection, sql, NULL, NULL, NULL) == SQLITE_OK ||
           database_refuse(database, error);
}

bool database_integer(Database *database, const char *sql, int64_t *number, GError **error)
{
    sqlite3_stmt *statement = NULL;
    int result = sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL);
    if (result == SQLITE_OK)
        result = sqlite3_step(statement);
    *number = result == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    bool done = result == SQLITE_ROW || result == SQLITE_DONE || database_refuse(database, error);
    sqlite3_finalize(statement);
    return done;
}

static bool refuse_errno(const Database *database, GError **error)
{
    return refuse(error, ERROR_ENVIRONMENT, "%s: %s", database->path, g_strerror(errno));
}

/* flock() does not meet SQLite's own locks, so readers are free to come and go. */
static bool take_lock(Database *database, GError **error)
{
    int created = open(database->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    database->lock =
        created < 0 && errno == EEXIST ? open(database->path, O_RDWR | O_CLOEXEC) : created;
    if (database->lock < 0)
        return refuse_errno(database, error);
    if (flock(database->lock, LOCK_EX | LOCK_NB) == 0) {
        database->created = created >= 0;
        return true;
    }
    if (errno != EWOULDBLOCK)
        return refuse_errno(database, error);
    return refuse(error, ERROR_ENVIRONMENT, "%s: the database is in use by another berth",
                  database->path);
}

static bool check_identity(const Database *database, int64_t application, int64_t format,
                           GError **error)
{
    if (application != APPLICATION_ID || format < 1)
        return refuse(error, ERROR_ENVIRONMENT, "%s: not a berth database", database->path);
    if (format > FORMAT)
        return refuse(error, ERROR_ENVIRONMENT,
                      "%s: a newer berth wrote it, in format %" PRId64 "; this one reads format %d",
                      database->path, format, FORMAT);
    return true;
}

static int64_t big_endian(const char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_BE(word);
}

/* SQLite would roll back or checkpoint a stranger's journal on merely looking at the file. */
static bool check_header(const Database *database, GError **error)
{
    char header[HEADER_SIZE] = {0};
    ssize_t length = pread(database->lock, header, sizeof header, 0);
    if (length < 0)
        return refuse_errno(database, error);
    bool is_sqlite = memcmp(header, magic, sizeof magic) == 0;
    return length == 0 ||
           check_identity(database, is_sqlite ? big_endian(header + APPLICATION_ID_OFFSET) : 0,
                          big_endian(header + USER_VERSION_OFFSET), error);
}

static bool open_connection(Database *database, const char *file, GError **error)
{
    /* An absolute path cannot be taken for ":memory:" or a URI. */
    g_autofree char *directory = g_get_current_dir();
    g_autofree char *path =
        g_path_is_absolute(file) ? g_strdup(file) : g_build_filename(directory, file, NULL);
    if (sqlite3_open_v2(path, &database->connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                        NULL) != SQLITE_OK)
        return database_refuse(database, error);
    sqlite3_busy_timeout(database->connection, BUSY_MILLISECONDS);
    return true;
}

/* The tables are made before the log is turned on, which puts the identity in the header. A newer
 * format may so far be in the log alone, and must then stay there. */
static bool adopt(Database *database, GError **error)
{
    int64_t pages, application, format;
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    if (!database_integer(database, "PRAGMA page_count", &pages, error) ||
        (pages == 0 && !database_execute(database, schema, error)) ||
        !database_integer(database, "PRAGMA application_id", &application, error) ||
        !database_integer(database, "PRAGMA user_version", &format, error) ||
        !check_identity(database, application, format, error))
        return false;
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    database->was_empty = pages == 0;
    return true;
}

/* In one transaction, so that a crash leaves the file in one format or the other. */
static bool migrate(Database *database, GError **error)
{
    int64_t format;
    if (!database_integer(database, "PRAGMA user_version", &format, error))
        return false;
    if (format == FORMAT)
        return true;
    bool is_done = database_execute(database, "BEGIN IMMEDIATE", error);
    for (; is_done && format < FORMAT; format++)
        is_done = database_execute(database, migration_from(format), error);
    return is_done && database_execute(database, IDENTITY "COMMIT", error);
}

/* A pragma that has no effect does not say so. */
static bool make_durable(Database *database, GError **error)
{
    int64_t logged, synchronous;
    if (!database_execute(database, settings, error) ||
        !database_integer(database, "SELECT journal_mode = 'wal' FROM pragma_journal_mode", &logged,
                          error) ||
        !database_integer(database, "PRAGMA synchronous", &synchronous, error))
        return false;
    if (!logged || synchronous != SYNCHRONOUS_FULL)
        return refuse(error, ERROR_ENVIRONMENT, "%s: a write-ahead log cannot be kept there",
                      database->path);
    return true;
}

static bool limit_size(Database *database, int64_t max_bytes, GError **error)
{
    int64_t page_size;
    if (!database_integer(database, "PRAGMA page_size", &page_size, error))
        return false;
    int64_t pages = CLAMP(max_bytes / MAX(page_size, 1), 1, INT32_MAX);
    g_autofree char *pragma = g_strdup_printf("PRAGMA max_page_count = %" PRId64, pages);
    return database_execute(database, pragma, error);
}

bool database_open(Database *database, const char *path, int64_t max_bytes, GError **error)
{
    database->path = g_strdup(path);
    return take_lock(database, error) && check_header(database, error) &&
           open_connection(database, path, error) && adopt(database, error) &&
           make_durable(database, error) && migrate(database, error) &&
           (!max_bytes || limit_size(database, max_bytes, error));
}

bool database_open_draft(Database *database, const char *draft, const char *path, GError **error)
{
    *database = (Database){.path = g_strdup(path), .lock = -1};
    return open_connection(database, draft, error) &&
           database_execute(database, draft_settings, error) && adopt(database, error);
}

void database_remove_companions(const char *path)
{
    for (const char *const *suffix = database_companions; *suffix; suffix++) {
        char companion[PATH_MAX];
        if (g_snprintf(companion, sizeof companion, "%s%s", path, *suffix) < PATH_MAX)
            unlink(companion);
    }
}

void database_remove(const Database *database)
{
    unlink(database->path);
    database_remove_companions(database->path);
}

void database_close(Database *database, bool remove_file)
{
    for (sqlite3_stmt *statement;
         database->connection && (statement = sqlite3_next_stmt(database->connection, NULL));)
        sqlite3_finalize(statement);
    sqlite3_close(database->connection);
    if (remove_file)
        database_remove(database);
    /* Last, as closing any descriptor of the file drops SQLite's locks on it. */
    if (database->lock >= 0)
        close(database->lock);
    g_free(database->path);
}
