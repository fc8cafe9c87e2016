/* pod_groups.h - what the coming, changing and going of its Pods means for a pod group. */
#ifndef BERTH_INTAKE_POD_GROUPS_H
#define BERTH_INTAKE_POD_GROUPS_H
#include "state/catalog.h"

/* False if the Pod is skipped. A group is assembled only by pod_groups_review(). */
bool pod_group_join(Engine *engine, Entry *entry);
/* False if this version is of another group or of none: the entry then has no binding. */
bool pod_group_take_change(Engine *engine, Entry *entry);
/* Once all that arrive together have. Groups that a dump shows running join `given`. */
void pod_groups_review(Engine *engine, GPtrArray *given);

void pod_group_delete_pod(Engine *engine, Entry *entry);
void pod_group_lose_pod(Engine *engine, Entry *entry); /* one that was made from it is going */

void pod_group_delete(Engine *engine, Binding *binding); /* with its pods */
/* One of the namespace and the member may be NULL, for any. */
void pod_groups_delete_in(Engine *engine, Sym ns, Sym cluster);
#endif
