/* router.c - the table of services, and the matching of paths against their patterns. */
#include "server/router.h"

Services services_all(void)
{
    static const ServiceRef services[] = {
        &binding_service, &command_service, &dashboard_service,
        &event_service,   &kube_service,    &status_service,
    };
    return (Services){services, G_N_ELEMENTS(services)};
}

static bool pattern_matches(const char *pattern, Texts path)
{
    size_t matched = 0;
    for (pattern++; *pattern; pattern += strspn(pattern, "/")) {
        if (g_str_equal(pattern, "..."))
            return true;
        if (matched == path.count)
            return false;
        const char *segment = path.at[matched++];
        size_t length = strcspn(pattern, "/");
        if (pattern[0] != '{' && (strncmp(pattern, segment, length) != 0 || segment[length]))
            return false;
        pattern += length;
    }
    return matched == path.count;
}

const Route *route_find(const char *method, Texts path, size_t *service)
{
    Services services = services_all();
    for (*service = 0; *service < services.count; ++*service)
        for (const Route *route = services.at[*service]->routes; route->pattern; route++)
            if ((!route->method || g_str_equal(route->method, method)) &&
                pattern_matches(route->pattern, path))
                return route;
    return NULL;
}

char *route_methods(Texts path)
{
    static const char *const methods[] = {"GET", "POST", "PUT", "PATCH", "DELETE"};
    GString *allowed = g_string_new(NULL);
    size_t service;
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        if (route_find(methods[i], path, &service))
            g_string_append_printf(allowed, "%s%s", allowed->len ? ", " : "", methods[i]);
    return g_string_free(allowed, FALSE);
}
