/* database.h - the file behind a store: its lock, its identity, its tables and its settings. */
#ifndef BERTH_STORE_DATABASE_H
#define BERTH_STORE_DATABASE_H
#include "util/error.h"

#include <sqlite3.h>
#include <stdint.h>

enum { BUSY_MILLISECONDS = 2000 };

/* The suffixes of the files that SQLite keeps beside a database; it ends in NULL. */
extern const char *const database_companions[];

typedef struct {
    char *path;
    sqlite3 *connection;
    int lock;       /* a descriptor of the file, which holds its flock() */
    bool created;   /* the file was not there before */
    bool was_empty; /* or not there */
} Database;

/* Fills a zeroed Database, which must be closed even after a failure. 0 bytes: no limit. */
bool database_open(Database *database, const char *path, int64_t max_bytes, GError **error);
/* Likewise for an empty file that nobody else knows of, and that will be renamed to `path`. */
bool database_open_draft(Database *database, const char *draft, const char *path, GError **error);
void database_close(Database *database, bool remove_file); /* and its statements */

/* Neither allocates. */
void database_remove(const Database *database);
void database_remove_companions(const char *path);

bool database_execute(Database *database, const char *sql, GError **error);
/* The first column of the first row, or 0. */
bool database_integer(Database *database, const char *sql, int64_t *number, GError **error);

/* Sets the error from the connection's last one, and returns false. */
bool database_refuse(const Database *database, GError **error);
#endif
