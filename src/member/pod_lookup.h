/* pod_lookup.h - finding the pod that a user has named. It also has engine_find_pod(). */
#ifndef BERTH_MEMBER_POD_LOOKUP_H
#define BERTH_MEMBER_POD_LOOKUP_H
#include "state/lookup.h"

Pod *lookup_pod_of(const Entry *entry);        /* one that was made from this Pod object, or NULL */
GPtrArray *lookup_pods_of(const Entry *entry); /* all of them, in any member */

/* These two are of a pod group's Pod objects that have no pod in any member. */
bool entry_awaits_its_pod(const Entry *entry);
const Entry *lookup_unstarted_pod(const Engine *engine, const char *name, const char *cluster);

/* The pod keeps a copy of its object, and no longer follows the one in the catalog. */
void pod_part_from_entry(Engine *engine, Pod *pod);
#endif
