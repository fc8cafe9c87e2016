/* roster.h - the Pod objects that a pod group has now, whether or not they have been started. It
 * follows from the catalog, and so is not saved. Written by intake/. */
#ifndef BERTH_STATE_ROSTER_H
#define BERTH_STATE_ROSTER_H
#include "model/pod_group.h"
#include "state/catalog.h"
#include "state/options.h"

typedef struct Roster {
    Binding *binding;
    GTree *by_role;    /* each key gives an Entry; they go by role, and then as they came */
    GTree *by_terms;   /* the same, by queue and total in place of the role */
    GHashTable *sizes; /* a role to how many have it */
    GHashTable *gates; /* likewise for a scheduling gate */
    int32_t admitted;  /* of them, that a dump shows Kueue to have let go */
    Link link;         /* among the engine's pod groups */
    bool needs_review; /* pods have joined it in the present installation */
} Roster;

Roster *roster_new(Binding *binding);
void roster_free(Roster *roster); /* accepts NULL */

/* The binding that has the name of the Pod's group, and may be of something else; or NULL. */
Binding *roster_find_binding(const Engine *engine, const Entry *entry);
/* The pod group's binding that the target names as a ResourceBinding; or NULL. */
Binding *roster_binding_of(const Engine *engine, const Target *target);

/* `pod` is the version of the entry that counts, and must be the same in both calls. */
void roster_add(Roster *roster, Entry *entry, const Object *pod);
void roster_remove(Roster *roster, const Entry *entry, const Object *pod);

int32_t roster_size(const Roster *roster);
int32_t roster_size_of(const Roster *roster, Sym role);
int32_t roster_role_count(const Roster *roster);
GPtrArray *roster_entries(const Roster *roster); /* as they came */

/* Of those that have the role, the first from that position in the catalog on; or NULL. */
Entry *roster_next(const Roster *roster, Sym role, uint64_t position);

/* The earliest pod, if all agree on their terms; NULL if there is none. */
const Object *roster_first(const Roster *roster);
/* A pod that names another queue or total than that one; or NULL. */
const Object *roster_dissenter(const Roster *roster);
#endif
