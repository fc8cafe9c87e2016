/* concerns.h - which served objects an event of the engine may have changed. */
#ifndef BERTH_SERVER_KUBE_CONCERNS_H
#define BERTH_SERVER_KUBE_CONCERNS_H
#include "server/kube/subjects.h"

/* `pod` is the event's own if the object stands for it, and otherwise NULL. */
typedef void ConcernFn(const char *key, const Pod *pod, void *context);

/* It may name too many, but never too few. */
void concerns_each(const Scope *scope, const Event *event, ConcernFn *each, void *context);

/* Whether the store's log shows that no event after the one revision, up to the other, can have
 * concerned the scope: across a restart, say. */
bool concerns_none_between(const Scope *scope, uint64_t after, uint64_t last);
#endif
