/* guard.c - the bearer token, and the Host and Origin of requests that need none. */
#include "server/guard.h"

#include "server/http/host.h"

#include <glib.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <string.h>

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
