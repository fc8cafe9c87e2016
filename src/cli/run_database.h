/* run_database.h - the database that `run --db` leaves. It appears when the run has ended well, in
 * one file, and otherwise not at all. */
#ifndef BERTH_CLI_RUN_DATABASE_H
#define BERTH_CLI_RUN_DATABASE_H
#include "cli/session.h"
#include "cli/staged_file.h"
#include "store/store.h"

typedef struct {
    const char *path;
    StagedFile *file;
    Store *store;
} RunDatabase;

/* Fills a zeroed one, which must be cleared even after a failure. */
bool run_database_open(RunDatabase *database, const char *path, GError **error);
bool run_database_save(RunDatabase *database, Session *session, GError **error);
bool run_database_publish(RunDatabase *database, GError **error); /* once it is saved */
void run_database_clear(RunDatabase *database);
#endif
