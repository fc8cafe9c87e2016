#include "cli/run_database.h"

#include "store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool refuse_errno(const RunDatabase *database, GError **error)
{
    return refuse(error, ERROR_ENVIRONMENT, "%s: %s", database->path, g_strerror(errno));
}

bool run_database_open(RunDatabase *database, const char *path, GError **error)
{
    database->path = path;
    if (!store_check_vacant(path, error))
        return false;
    database->file = staged_file_open(path, 0600);
    if (!database->file)
        return refuse_errno(database, error);
    database->store = store_open_draft(database->file->draft, path, error);
    return database->store != NULL;
}

/* A server will promise that its commits last, which they do only if the name does. */
static void sync_folder_of(const char *path)
{
    g_autofree char *name = g_path_get_dirname(path);
    int folder = open(name, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

bool run_database_save(RunDatabase *database, Session *session, GError **error)
{
    store_put_seed(database->store, &session->input);
    store_put_engine(database->store, session->engine);
    return store_commit(database->store, error);
}

bool run_database_publish(RunDatabase *database, GError **error)
{
    g_clear_pointer(&database->store, store_close);
    /* The run may have been long, and another berth may have taken the name. */
    if (!store_check_vacant(database->path, error))
        return false;
    /* SQLite would take the log of a deleted database for this one's. */
    database_remove_companions(database->file->target);
    if (!staged_file_publish(database->file))
        return refuse_errno(database, error);
    sync_folder_of(database->file->target);
    return true;
}

void run_database_clear(RunDatabase *database)
{
    store_close(database->store);
    staged_file_free(database->file);
}
