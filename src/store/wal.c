#include "store/wal.h"

/* A frame is a page of 4 KiB: 32 MiB, and 1 GiB. */
enum { CHECKPOINT_FRAMES = 8192, MOST_FRAMES = 32 * CHECKPOINT_FRAMES };

static int on_commit(void *context, sqlite3 *connection, const char *name, int frames)
{
    ((Wal *)context)->frames = frames;
    if (frames >= CHECKPOINT_FRAMES)
        sqlite3_wal_checkpoint(connection, name);
    return SQLITE_OK;
}

void wal_start(Wal *wal, Database *database, bool is_limited)
{
    *wal = (Wal){.database = database, .most_frames = is_limited ? CHECKPOINT_FRAMES : MOST_FRAMES};
    sqlite3_wal_hook(database->connection, on_commit, wal);
}

bool wal_make_room(Wal *wal, GError **error)
{
    if (!wal->most_frames || wal->frames < wal->most_frames)
        return true;
    sqlite3 *connection = wal->database->connection;
    /* A short query is waited for, and one that has outstayed that is not waited for again. */
    sqlite3_busy_timeout(connection, wal->is_held ? 0 : BUSY_MILLISECONDS);
    int result = sqlite3_wal_checkpoint_v2(connection, NULL, SQLITE_CHECKPOINT_RESTART, NULL, NULL);
    wal->is_held = result == SQLITE_BUSY;
    if (result == SQLITE_OK)
        wal->frames = 0;
    else if (wal->is_held)
        refuse(error, ERROR_ENVIRONMENT,
               "%s: its log is full, and cannot be emptied until another program ends its read",
               wal->database->path);
    else
        database_refuse(wal->database, error);
    sqlite3_busy_timeout(connection, BUSY_MILLISECONDS);
    return result == SQLITE_OK;
}

/* If all frames were written and only the sync failed, SQLite forgets them, but recovery would take
 * them for a commit. The next commit is written over the first, and breaks their chain of sums. */
bool wal_annul(Wal *wal, int code)
{
    static const char nothing[] =
        "BEGIN IMMEDIATE; INSERT INTO probe VALUES (NULL); DELETE FROM probe; COMMIT";
    if (!wal->most_frames || database_execute(wal->database, nothing, NULL))
        return true;
    database_execute(wal->database, "ROLLBACK", NULL);
    return code == SQLITE_FULL || code == SQLITE_IOERR_WRITE; /* the last frame is not there */
}

void wal_copy_back(const Wal *wal)
{
    sqlite3 *other = NULL;
    if (sqlite3_open_v2(sqlite3_db_filename(wal->database->connection, "main"), &other,
                        SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK)
        sqlite3_exec(other, "PRAGMA wal_checkpoint", NULL, NULL, NULL);
    sqlite3_close(other);
}
