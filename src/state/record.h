/* record.h - one piece of the engine's state, as a store gets it. */
#ifndef BERTH_STATE_RECORD_H
#define BERTH_STATE_RECORD_H
#include "state/binding.h"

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
#endif
