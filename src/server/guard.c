/* guard.c - the bearer token, and the Host and Origin of requests that need none. */
#include "server/guard.h"

#include <arpa/inet.h>
#include <glib.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>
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

/* Digests are compared, so that the time taken does not even tell the token's length. */
bool guard_accepts_token(const char *authorization, const char *token)
{
    static const char scheme[] = "Bearer ";
    if (!authorization || g_ascii_strncasecmp(authorization, scheme, strlen(scheme)) != 0)
        return false;
    const char *given = authorization + strlen(scheme);
    given += strspn(given, " ");
    unsigned char got[SHA256_DIGEST_LENGTH], wanted[SHA256_DIGEST_LENGTH];
    return SHA256((const unsigned char *)given, strlen(given), got) &&
           SHA256((const unsigned char *)token, strlen(token), wanted) &&
           CRYPTO_memcmp(got, wanted, sizeof got) == 0;
}

/* A name that an attacker's DNS points at loopback shows in Host, and any other site in Origin. The
 * port in Host is free, for tunnels; that of the origin must be the same. */
bool guard_accepts_site(const char *host, const char *origin)
{
    if (!host)
        return !origin;
    const char *port;
    g_autofree char *name = authority_host(host, &port);
    const char *authority = origin ? strstr(origin, "://") : NULL;
    return host_is_loopback(name) &&
           (!origin || (authority && g_ascii_strcasecmp(authority + strlen("://"), host) == 0));
}
