/* affected.h - which served objects an event of the engine may have changed. */
#ifndef BERTH_SERVER_KUBE_AFFECTED_H
#define BERTH_SERVER_KUBE_AFFECTED_H
#include "server/kube/object_refs.h"

/* `pod` is the event's own if the object stands for it, and otherwise NULL. */
typedef void AffectedFn(const char *key, const Pod *pod, void *context);

/* It may name too many, but never too few. */
void affected_each(const Scope *scope, const Event *event, AffectedFn *each, void *context);

/* Whether the store's log shows that no event after the one revision, up to the other, can have
 * concerned the scope: across a restart, say. */
bool affected_none_between(const Scope *scope, uint64_t after, uint64_t last);
#endif
