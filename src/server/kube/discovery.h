/* discovery.h - what tells a client what is served: /version, /api, /apis and /openapi. */
#ifndef BERTH_SERVER_KUBE_DISCOVERY_H
#define BERTH_SERVER_KUBE_DISCOVERY_H
#include "server/kube/api.h"
#include "server/request.h"

/* The scope has no resource. False, with no reply, if there is nothing at the path. */
bool discovery_reply(Request *request, const Scope *scope, Texts path);
#endif
