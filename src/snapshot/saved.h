/* saved.h - what the files behind snapshot.h share. Each holds both directions of one record.
 *
 * A record is JSON with times in milliseconds. Its keys are the database's format: they may be
 * added to, and never renamed. What follows from other state is left out, and worked out again. */
#ifndef BERTH_ENGINE_SAVED_H
#define BERTH_ENGINE_SAVED_H
#include "state/unsaved.h"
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
    Engine *engine;
    RecordType reached;
    bool has_engine;
    QueueingHints hints; /* as saved: making the lines anew would change them */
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

/* What a reservation counts on, which may be in a later record. */
typedef struct {
    Binding *binding;
    const Value *saved;
} Promise;

typedef enum {
    FIELD_FLAG,
    FIELD_INTEGER,
    FIELD_COUNT, /* not negative */
    FIELD_REAL,
    FIELD_TIME,
    FIELD_TEXT,
    FIELD_TEXTS,
    FIELD_LABELS,
    FIELD_AMOUNTS,
    FIELD_BINDING_STATE,
    FIELD_CHECK_STATE,
    FIELD_POD_STATE,
    FIELD_CLUSTER,
    FIELD_SHAPE,
    FIELD_PLACEMENT,
    FIELD_OBJECT,
    FIELD_MANIFEST, /* an object that need not stay in the catalog */
} FieldType;

typedef struct {
    const char *key;
    size_t offset, size;
    FieldType type;
    bool required;
} SavedField;

/* The saved members of a struct. */
typedef struct {
    const SavedField *at;
    size_t count;
    size_t size;
} SavedForm;

#define SAVED_FIELD(key, Type, member, type, required)                                             \
    {                                                                                              \
        key, offsetof(Type, member), sizeof(__typeof__(((Type *)0)->member)), type, required       \
    }
#define OPTIONAL(key, Type, member, type) SAVED_FIELD(key, Type, member, FIELD_##type, false)
#define REQUIRED(key, Type, member, type) SAVED_FIELD(key, Type, member, FIELD_##type, true)
#define SAVED_FORM(name, Type, ...)                                                                \
    static const SavedField name##_fields[] = {__VA_ARGS__};                                       \
    static const SavedForm name = {name##_fields, G_N_ELEMENTS(name##_fields), sizeof(Type)}

/* saved_fields.c. An optional field is written only if it differs from that of `usual`, or with
 * NULL from zero, and reading leaves it as it is if it is absent. */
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

static inline void *saved_key(uint64_t number)
{
    return GSIZE_TO_POINTER(number);
}

/* snapshot.c */
void record_begin(Saving *saving);
void record_end(Saving *saving, Record record);
const char *record_type_name(RecordType type);

/* saved_shared.c: a Shape for RECORD_SHAPE, an Object for RECORD_MANIFEST. */
int64_t shared_save(Saving *saving, RecordType type, const void *value); /* returns its id */
void shared_keep(Restoring *restoring, const Record *record);
const void *shared_restore(Restoring *restoring, RecordType type, int64_t id); /* or NULL */
void shared_finish(Restoring *restoring);

/* saved_objects.c */
void object_save(Saving *saving, const Object *object); /* into the map that is open */
const Object *object_restore(Restoring *restoring, const Value *saved);
void scenario_save(Saving *saving);
void entry_save(Saving *saving, const Entry *entry);
void entry_restore(Restoring *restoring, int64_t id, const Value *saved);
void entries_finish(Restoring *restoring);
void entries_check_bindings(Restoring *restoring); /* once those are restored */
/* A serial number or, for an object that has left the catalog, the whole of it. */
void reference_save(Saving *saving, const char *key, const Object *object);
const Object *reference_restore(Restoring *restoring, const Value *saved);

/* saved_members.c */
void member_save(Saving *saving, const Member *member);
void member_restore(Restoring *restoring, int64_t id, const Value *saved);
void members_finish(Restoring *restoring);
void node_save(Saving *saving, const Node *node);
void node_restore(Restoring *restoring, Entry *entry, const Value *saved);
Node *node_named(Restoring *restoring, const Cluster *cluster, Sym name); /* NULL gives NULL */

/* saved_bindings.c */
void binding_save(Saving *saving, const Binding *binding);
void binding_restore(Restoring *restoring, int64_t id, const Value *saved);
void binding_restore_entry(Restoring *restoring, Binding *binding, const Object *object);

/* saved_pods.c */
void pods_save(Saving *saving, const Work *work);
void pods_restore(Restoring *restoring, Work *work, const Value *saved);
void pods_finish(Restoring *restoring);

/* saved_reservations.c */
void admission_save(Saving *saving, const Binding *binding);
void admission_restore(Restoring *restoring, Binding *binding, const Value *saved);
void promises_finish(Restoring *restoring);
#endif
