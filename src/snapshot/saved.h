/* saved.h - what the files behind snapshot.h share. Each holds both directions of one record. */
#ifndef BERTH_SNAPSHOT_SAVED_H
#define BERTH_SNAPSHOT_SAVED_H
#include "snapshot/codec.h"

/* What a reservation counts on, which may be in a later record. */
typedef struct {
    Binding *binding;
    const Value *saved;
} Promise;

static inline void *saved_key(uint64_t number)
{
    return GSIZE_TO_POINTER(number);
}

/* snapshot.c */
void record_begin(Saving *saving);
void record_end(Saving *saving, Record record);
const char *record_type_name(RecordType type);

/* shared.c: a Shape for RECORD_SHAPE, an Object for RECORD_MANIFEST. */
int64_t shared_save(Saving *saving, RecordType type, const void *value); /* returns its id */
void shared_keep(Restoring *restoring, const Record *record);
const void *shared_restore(Restoring *restoring, RecordType type, int64_t id); /* or NULL */
void shared_finish(Restoring *restoring);

/* objects.c */
void object_save(Saving *saving, const Object *object); /* into the map that is open */
const Object *object_restore(Restoring *restoring, const Value *saved);
void scenario_save(Saving *saving);
const SavedForm *status_form_of(Kind kind); /* of an Entry; NULL for most kinds */
bool status_is_possible(const Entry *entry);
void entry_save(Saving *saving, const Entry *entry);
void entry_restore(Restoring *restoring, int64_t id, const Value *saved);
void entries_finish(Restoring *restoring);
void entries_check_bindings(Restoring *restoring); /* once those are restored */
/* A serial number or, for an object that has left the catalog, the whole of it. */
void reference_save(Saving *saving, const char *key, const Object *object);
const Object *reference_restore(Restoring *restoring, const Value *saved);

/* members.c */
void member_save(Saving *saving, const Member *member);
void member_restore(Restoring *restoring, int64_t id, const Value *saved);
void members_finish(Restoring *restoring);
void node_save(Saving *saving, const Node *node);
void node_restore(Restoring *restoring, Entry *entry, const Value *saved);
Node *node_named(Restoring *restoring, const Cluster *cluster, Sym name); /* NULL gives NULL */

/* bindings.c */
void binding_save(Saving *saving, const Binding *binding);
void binding_restore(Restoring *restoring, int64_t id, const Value *saved);
void binding_restore_entry(Restoring *restoring, Binding *binding, const Object *object);

/* pod_groups.c */
void pod_group_save(Saving *saving, const Object *group);
const Object *pod_group_restore(Restoring *restoring, const Value *saved); /* or NULL */
void pod_groups_finish(Restoring *restoring); /* once the bindings are restored */

/* works.c */
void works_save(Saving *saving, const Binding *binding);
void works_restore(Restoring *restoring, Binding *binding, const Value *saved);

/* job_indexes.c */
void indexes_save(Saving *saving, const Work *work);
void indexes_restore(Restoring *restoring, Work *work, const Value *saved);

/* pods.c */
void pods_save(Saving *saving, const Work *work);
void pods_restore(Restoring *restoring, Work *work, const Value *saved);
void pods_finish(Restoring *restoring);

/* admission.c */
void admission_save(Saving *saving, const Binding *binding);
void admission_restore(Restoring *restoring, Binding *binding, const Value *saved);
void promises_finish(Restoring *restoring);
#endif
