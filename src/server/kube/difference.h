/* difference.h - what a client means to change. Only that reaches the engine, so nothing which was
 * merely rendered, such as a version or a status, is stored. */
#ifndef BERTH_SERVER_KUBE_DIFFERENCE_H
#define BERTH_SERVER_KUBE_DIFFERENCE_H
#include "server/kube/call.h"

/* A merge patch for `source`, of which `before` is the rendering; empty if there is no change. */
Value *difference(const Call *call, const Value *source, Doc before, Doc after);

/* Takes from a new object what only the server may write. */
void drop_servers_fields(const Resource *resource, Value *object);
#endif
