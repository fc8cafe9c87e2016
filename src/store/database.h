/* database.h - the file behind a store: its lock, its identity, its tables and its settings. */
#ifndef BERTH_STORE_DATABASE_H
#define BERTH_STORE_DATABASE_H
#include "util/error.h"

#include <sqlite3.h>
#include <stdint.h>

typedef struct {
    char *path;
    sqlite3 *connection;
    int lock;     /* a descriptor of the file, which holds its flock() */
    bool created; /* the file was not there before */
} Database;

/* Fills a zeroed Database, which must be closed even after a failure. 0 bytes: no limit. */
bool database_open(Database *database, const char *path, int64_t max_bytes, GError **error);
void database_close(Database *database, bool remove_file); /* and its statements */

bool database_execute(Database *database, const char *sql, GError **error);
/* The first column of the first row, or 0. */
bool database_integer(Database *database, const char *sql, int64_t *number, GError **error);

/* Sets the error from the connection's last one, and returns false. */
bool database_refuse(const Database *database, GError **error);
#endif
