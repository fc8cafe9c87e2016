/* concerns.h - which served objects an event of the engine may have changed. */
#ifndef BERTH_SERVER_KUBE_CONCERNS_H
#define BERTH_SERVER_KUBE_CONCERNS_H
#include "server/kube/subjects.h"

/* `pod` is the event's own if the object stands for it, and otherwise NULL. */
typedef void ConcernFn(const char *key, const Pod *pod, void *context);

/* It may name too many, but never too few. */
void concerns_each(const Scope *scope, const Event *event, ConcernFn *each, void *context);

/* A bit for each EventType that can concern the resource. */
uint32_t concerns_event_types(const Resource *resource);
#endif
