/* lookup.h - finding what a user has named. */
#ifndef BERTH_STATE_LOOKUP_H
#define BERTH_STATE_LOOKUP_H
#include "state/catalog.h"

/* The entry that a target means, as engine_object() does. A draft, if given, lies over the catalog.
 */
Entry *lookup_entry(const Engine *engine, const Catalog *draft, const Target *target,
                    GError **error);
/* The object of that name that is only stored, as it came before berth could read its kind. */
Entry *lookup_stored_version(const Engine *engine, const Catalog *draft, const Target *target);
/* As lookup_entry(), among those that are yet to arrive. One version stands for all in its member.
 */
Entry *lookup_arrival(Engine *engine, const Catalog *draft, const Target *target, GError **error);

/* The binding of this name that belongs to just this member, or with NULL to none. */
Binding *lookup_binding(const Engine *engine, Sym name, const Cluster *home);
Sym lookup_binding_name(Pool *pool, const Object *workload_or_record); /* NAMESPACE/NAME-KIND */
/* The name that its binding has, or would get. Kinds of two API groups may share a name, and then
 * the binding that comes second has its group at the end: default/x-job.batch.volcano.sh. */
Sym lookup_own_binding_name(const Engine *engine, const Object *workload_or_record);
Sym lookup_name_in_group(const Engine *engine, Sym binding_name, const char *api_version);

int stored_objects_by_serial(const void *left, const void *right); /* for a GPtrArray of them */

/* What a name may mean. It starts zeroed. */
typedef struct {
    void *found;
    size_t count;
    bool general; /* it belongs to no member, so no other counts */
} NameMatch;

/* Counts a candidate, unless the user wants one of another member. */
void match_consider(NameMatch *match, void *candidate, Sym belongs_to, const char *wanted);
/* The only one; or else NULL, and why. */
void *match_conclude(const NameMatch *match, const char *what, const char *name,
                     const char *cluster, GError **error);

/* For "web-7": the length of "web", and 7. False if the name does not end in a number. */
bool split_pod_name(const char *name, size_t *owner_length, uint32_t *ordinal);

/* The member that an object belongs to, or NULL. A node needs one: it has none among several. */
Sym lookup_member_name(const Engine *engine, const Object *object);
#endif
