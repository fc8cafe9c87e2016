/* lookup.h - finding what a user has named. */
#ifndef BERTH_STATE_LOOKUP_H
#define BERTH_STATE_LOOKUP_H
#include "state/catalog.h"

/* The entry that a target means, as engine_object() does. A draft, if given, lies over the catalog.
 */
Entry *lookup_entry(const Engine *engine, const Catalog *draft, const Target *target,
                    GError **error);
/* Likewise among those that are yet to arrive. One version stands for all in its member. */
Entry *lookup_arrival(Engine *engine, const Catalog *draft, const Target *target, GError **error);

/* The binding of this name that belongs to just this member, or with NULL to none. */
Binding *lookup_binding(const Engine *engine, Sym name, const Cluster *home);
Sym lookup_binding_name(Pool *pool, const Object *workload_or_record);

Pod *lookup_pod_of(const Entry *entry); /* one that was made from this Pod object, or NULL */

/* For "web-7": the length of "web", and 7. False if the name does not end in a number. */
bool split_pod_name(const char *name, size_t *owner_length, uint32_t *ordinal);

/* The member that an object belongs to, or NULL. A node needs one: it has none among several. */
Sym lookup_member_name(const Engine *engine, const Object *object);
#endif
