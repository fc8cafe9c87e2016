/* snapshot.h - the engine's state as records, for a store. Restoring them decides nothing. */
#ifndef BERTH_SNAPSHOT_SNAPSHOT_H
#define BERTH_SNAPSHOT_SNAPSHOT_H
#include "state/options.h"
#include "state/record.h"

/* Gives the records that changed since the last call, or all of them on the first call of an engine
 * that was not restored. The fleet must be settled. */
void engine_save(Engine *engine, void (*write)(const Record *record, void *context), void *context);

/* On a new engine, in place of engine_load(): every record, by type and then id; then the second.
 * After an error the engine can only be freed. */
bool engine_restore(Engine *engine, const Record *record, GError **error);
bool engine_restore_finish(Engine *engine, GError **error);
#endif
