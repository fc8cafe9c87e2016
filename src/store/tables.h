/* tables.h - what the parts of the store share: store.c has the transaction, records.c the engine's
 * state, and logs.c its history. */
#ifndef BERTH_STORE_TABLES_H
#define BERTH_STORE_TABLES_H
#include "store/database.h"
#include "store/store.h"
#include "store/versions.h"
#include "store/wal.h"

typedef struct {
    /* A binding's deletion is a version too, so it has no `remove`. */
    sqlite3_stmt *put[RECORD_TYPE_COUNT], *remove[RECORD_TYPE_COUNT], *read[RECORD_TYPE_COUNT];
    sqlite3_stmt *list_versions, *remove_version;
    Versions versions;   /* read anew by each restore */
    size_t largest_tree; /* likewise */
} Records;

typedef struct {
    sqlite3_stmt *put, *trim, *read;
    LogRange committed, written;
    int64_t kept;
} Log;

struct Store {
    Database database;
    Wal wal;
    sqlite3_stmt *begin, *commit;
    Records records;
    Log events, commands;
    sqlite3_stmt *put_seed, *read_seed, *put_refused_step, *read_refused_steps;
    int64_t created_at;
    bool has_state;
    bool is_in_doubt; /* of the last commit */
    bool writing;     /* a transaction has begun */
    GError *failure;  /* the first in opening or since the last commit; later steps are skipped */
    GString *scratch;
};

/* These two report by `failure`. Statements last until the store is closed. */
sqlite3_stmt *store_prepare(Store *store, const char *format, ...) G_GNUC_PRINTF(2, 3);
void store_write_row(Store *store, sqlite3_stmt *statement);
/* The statement gives the columns of a LogEntry. */
bool store_read_rows(Store *store, sqlite3_stmt *rows, LogReader *each, void *context,
                     GError **error);

void row_bind_text(sqlite3_stmt *statement, int index, const char *text); /* not copied */
void row_bind_seconds(sqlite3_stmt *statement, int index, Time time);

void records_open(Store *store);
void records_sweep(Store *store); /* deletes outdated versions, when that is worth it */

bool logs_open(Store *store, StoreLimits limits, GError **error);
void logs_trim(Store *store);
#endif
