/* router.h - every service, and which of their routes takes a request. */
#ifndef BERTH_SERVER_ROUTER_H
#define BERTH_SERVER_ROUTER_H
#include "server/service.h"

typedef const Service *ServiceRef;
typedef LIST(ServiceRef) Services;

Services services_all(void);

/* NULL if there is none; otherwise `service` is its index in services_all(). */
const Route *route_find(const char *method, Texts path, size_t *service);

/* "GET, POST": those that some route takes on this path; the caller frees it. */
char *route_methods(Texts path);
#endif
