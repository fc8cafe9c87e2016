/* store.h - the durable form of a simulation: one SQLite file, with one writer.
 *
 * Writes gather in a transaction until store_commit(), which reports the first of their failures.
 * Reads see the open transaction too. Every error is an ERROR_ENVIRONMENT. */
#ifndef BERTH_STORE_STORE_H
#define BERTH_STORE_STORE_H
#include "engine/engine.h"
#include "snapshot/snapshot.h"
#include "util/error.h"

typedef struct Store Store;

enum { STORE_KEPT_BY_DEFAULT = 1000 * 1000 };

/* Zero means the default. */
typedef struct {
    int64_t kept_events, kept_commands;
    int64_t max_bytes; /* of the main file; by default, no limit */
} StoreLimits;

/* Creates the file if need be. One that is in use, foreign or of a newer format is refused
 * untouched. */
Store *store_open(const char *path, StoreLimits limits, GError **error);
/* In an empty file that nobody else knows of, and that is renamed to `path` once it is closed. */
Store *store_open_draft(const char *draft, const char *path, GError **error);
/* Whether a draft may take this place: ERROR_CONFLICT if there is state, or as store_open(). */
bool store_check_vacant(const char *path, GError **error);
/* Drops what is not committed. A file that store_open() made is removed if it has no state. */
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)
/* What can be done of that by a process that must end at once, while the store may be in use. Only
 * a checkpoint allocates or syncs. */
void store_abandon(const Store *store, bool may_checkpoint);

bool store_is_new(const Store *store); /* opening it made its tables */
bool store_has_state(const Store *store);
Time store_created_at(const Store *store); /* by the wall's clock, since 1970 */

void store_put_record(Store *store, const Record *record);
void store_put_engine(Store *store, Engine *engine); /* all its records that have changed */
void store_put_seed(Store *store, const Input *input);
void store_put_refused_step(Store *store, size_t index); /* of the seed's Scenario */
void store_put_command(Store *store, Time at, const char *json);
void store_put_event(Store *store, const Event *event, const char *json);

bool store_has_failed(const Store *store); /* so that the commit will */

/* When it returns true, all is on disk; otherwise the store goes on without any of it. */
bool store_commit(Store *store, GError **error);
/* Whether the commit that has just failed may be found all the same, if the next start comes before
 * another write succeeds. */
bool store_is_in_doubt(const Store *store);
/* Whether a write of some size succeeds again. No transaction may be open. */
bool store_probe(Store *store);

/* Into a new engine, in place of engine_load(). Once the file has state, and again after a failed
 * commit, this must come before any record is put. */
bool store_restore(Store *store, Engine *engine, GError **error);
/* About how much memory that would need for a moment, beyond what the engine keeps. */
size_t store_restoring_bytes(const Store *store);

/* The numbers of the committed entries that a log still holds; `first` is `last` + 1 for none. */
typedef struct {
    int64_t first, last;
} LogRange;

LogRange store_event_range(const Store *store);
LogRange store_command_range(const Store *store);

/* The texts hold during the call that is given them. */
typedef struct {
    int64_t seq;
    Time at;
    const char *type; /* of an event */
    const char *json;
    size_t length;
} LogEntry;

typedef bool LogReader(const LogEntry *entry, void *context); /* false: enough */

bool store_read_events(Store *store, int64_t after, LogReader *each, void *context, GError **error);
bool store_read_commands(Store *store, int64_t after, LogReader *each, void *context,
                         GError **error);
/* Manifests, each labelled with its member; the Scenario is the last. */
bool store_read_seed(Store *store, int64_t after, LogReader *each, void *context, GError **error);
/* Each `seq` is the index of a step. */
bool store_read_refused_steps(Store *store, LogReader *each, void *context, GError **error);
#endif
