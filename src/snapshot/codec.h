/* codec.h - the members of a struct to and from JSON, by one table for both directions.
 *
 * Times are in milliseconds. The keys and the words are the database's format: they may be added
 * to, and never renamed. What follows from other state is left out, and worked out again. */
#ifndef BERTH_SNAPSHOT_CODEC_H
#define BERTH_SNAPSHOT_CODEC_H
#include "state/record.h"
#include "state/state.h"
#include "util/json_writer.h"

/* Far beyond what a run reaches, and small enough for sums not to overflow. */
#define LARGEST_SAVED (INT64_C(1) << 56)

typedef struct {
    Engine *engine;
    JsonWriter json;
    Arena *arena; /* emptied after each record */
    void (*write)(const Record *record, void *context);
    void *context;
} Saving;

typedef struct Restoring {
    Engine *engine; /* NULL while only a shape is read */
    Pool *pool;
    RecordType reached;
    bool has_engine;
    QueueingHints hints; /* as saved: making the queues anew would change them */
    char *damage; /* the first that was found; nothing may be built on what is read after it */
    Arena *arena; /* of the present record */
    Arena *kept;  /* until the end */
    GHashTable *entries;    /* by serial number */
    GHashTable *bindings;   /* by id */
    GHashTable *shared;     /* shapes and manifests, by id */
    GHashTable *holders;    /* QuotaJob, by `reserved_order` */
    GArray *promises;       /* Promise */
    GPtrArray *nominees;    /* Pod */
    GHashTable *placements; /* by their text */
} Restoring;

typedef enum {
    FIELD_FLAG,
    FIELD_INTEGER,
    FIELD_COUNT, /* not negative */
    FIELD_REAL,
    FIELD_TIME,
    FIELD_WORD, /* a number, as the one at that position among `words` */
    FIELD_TEXTS,
    FIELD_LABELS,
    FIELD_AMOUNTS,
    FIELD_FLAVORS, /* a map for each pod set, in a list if there are several; as is the next */
    FIELD_SET_AMOUNTS,
    FIELD_LIST, /* in the pool, of structs of `form` */
    /* The rest are pointers. */
    FIELD_TEXT,
    FIELD_STRUCT, /* in the pool, of `form` */
    FIELD_CLUSTER,
    FIELD_SHAPE,
    FIELD_PLACEMENT,
    FIELD_OBJECT,
    FIELD_MANIFEST, /* an object that need not stay in the catalog */
} FieldType;

typedef struct SavedForm SavedForm;

typedef struct {
    const char *key;
    size_t offset, size;
    bool required;
    FieldType type;
    const char *words;
    const SavedForm *form;
} SavedField;

/* The saved members of a struct. */
struct SavedForm {
    const SavedField *at;
    size_t count;
    size_t size;
};

/* After the member comes its FieldType without the prefix, and then any `.words` or `.form`. */
#define SAVED_FIELD(key, Type, member, required, ...)                                              \
    {                                                                                              \
        key, offsetof(Type, member), sizeof(__typeof__(((Type *)0)->member)), required,            \
            .type = FIELD_##__VA_ARGS__                                                            \
    }
#define OPTIONAL(key, Type, member, ...) SAVED_FIELD(key, Type, member, false, __VA_ARGS__)
#define REQUIRED(key, Type, member, ...) SAVED_FIELD(key, Type, member, true, __VA_ARGS__)
#define SAVED_FORM(name, Type, ...)                                                                \
    static const SavedField name##_fields[] = {__VA_ARGS__};                                       \
    static const SavedForm name = {name##_fields, G_N_ELEMENTS(name##_fields), sizeof(Type)}

/* An optional field is written only if it differs from that of `usual`, or with
 * NULL from zero; a word is then always written. Reading leaves it as it is if it is absent. */
void fields_save(Saving *saving, const SavedForm *form, const void *item, const void *usual);
bool fields_restore(Restoring *restoring, const Value *map, const SavedForm *form, void *item);
void items_save(Saving *saving, const char *key, const SavedForm *form, const void *items,
                size_t count);
/* A new array, or NULL if there are none or there is damage. */
GArray *items_restore(Restoring *restoring, const Value *map, const char *key,
                      const SavedForm *form);
const Value *saved_list(Restoring *restoring, const Value *map, const char *key); /* or NULL */
/* Notes the damage unless the condition holds. False once there is any. */
bool saved_check(Restoring *restoring, bool condition, const char *format, ...) G_GNUC_PRINTF(3, 4);
#endif
