/* snapshot.h - the engine's state as records, for a store. Restoring them decides nothing. */
#ifndef BERTH_ENGINE_SNAPSHOT_H
#define BERTH_ENGINE_SNAPSHOT_H
#include "engine/engine.h"

/* In the order in which they must be restored. */
typedef enum {
    RECORD_ENGINE,      /* one: the clock and the counters */
    RECORD_SHAPE,       /* what pods ask for */
    RECORD_MANIFEST,    /* one that others share: what made them, or an ended binding's policy */
    RECORD_MEMBER,      /* what has happened to a cluster */
    RECORD_OBJECT,      /* a manifest, present or yet to arrive */
    RECORD_BINDING,     /* with its holds, reservation, timers and pods */
    RECORD_EXPECTATION, /* the outcome of a step */
    RECORD_WAIT,        /* how many deleted bindings waited for as long as its id says */
    RECORD_TYPE_COUNT
} RecordType;

typedef struct {
    RecordType type;
    int64_t id;       /* unique within its type */
    const char *body; /* JSON; NULL: the record is deleted */
    /* For columns that users can query; restoring needs neither. */
    const Object *object;
    const Binding *binding;
} Record;

/* Gives the records that changed since the last call, or all of them on the first call of an engine
 * that was not restored. The fleet must be settled. */
void engine_save(Engine *engine, void (*write)(const Record *record, void *context), void *context);

/* On a new engine, in place of engine_load(): every record, by type and then id; then the second.
 * After an error the engine can only be freed. */
bool engine_restore(Engine *engine, const Record *record, GError **error);
bool engine_restore_finish(Engine *engine, GError **error);
#endif
