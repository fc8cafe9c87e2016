#include "server/http/host.h"

#include <arpa/inet.h>
#include <string.h>

char *authority_host(const char *authority, const char **port)
{
    const char *bracket = authority[0] == '[' ? strchr(authority, ']') : NULL;
    const char *colon = strchr(bracket ? bracket : authority, ':');
    const char *end = colon ? colon : authority + strlen(authority);
    *port = colon ? colon + 1 : NULL;
    if (bracket && bracket + 1 == end)
        return g_strndup(authority + 1, (size_t)(bracket - authority - 1));
    return g_strndup(authority, (size_t)(end - authority));
}

bool host_is_loopback(const char *host)
{
    struct in_addr four;
    struct in6_addr six;
    if (inet_pton(AF_INET, host, &four) == 1)
        return ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    if (inet_pton(AF_INET6, host, &six) == 1)
        return IN6_IS_ADDR_LOOPBACK(&six);
    return g_ascii_strcasecmp(host, "localhost") == 0;
}
