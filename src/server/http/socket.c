#include "server/http/socket.h"

#include "server/http/host.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <unistd.h>

static int listen_at(const struct addrinfo *address)
{
    const int on = 1; /* accepted sockets inherit the options */
    int made = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (made < 0 ||
        (setsockopt(made, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
         setsockopt(made, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on) == 0 &&
         setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
         bind(made, address->ai_addr, address->ai_addrlen) == 0 && listen(made, SOMAXCONN) == 0))
        return made;
    int cause = errno;
    close(made);
    errno = cause;
    return -1;
}

static bool check_authority(const char *authority, const char *host, const char *port,
                            bool must_be_loopback, GError **error)
{
    if (!port || !g_ascii_string_to_unsigned(port, 10, 0, UINT16_MAX, NULL, NULL))
        return refuse(error, ERROR_MALFORMED, "--listen: \"%s\" is not HOST:PORT", authority);
    return !must_be_loopback || host_is_loopback(host) ||
           refuse(error, ERROR_MALFORMED, "--listen: any address but loopback needs --token-file");
}

int socket_listen(const char *authority, bool must_be_loopback, GError **error)
{
    const char *port;
    g_autofree char *host = authority_host(authority, &port);
    if (!check_authority(authority, host, port, must_be_loopback, error))
        return -1;
    const char *node = g_ascii_strcasecmp(host, "localhost") == 0 ? "127.0.0.1" : host;
    struct addrinfo wanted = {.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM}, *found;
    int failure = getaddrinfo(*node ? node : NULL, port, &wanted, &found);
    int made = failure ? -1 : listen_at(found);
    if (made < 0)
        refuse(error, ERROR_ENVIRONMENT, "cannot listen on %s: %s", authority,
               failure ? gai_strerror(failure) : g_strerror(errno));
    if (!failure)
        freeaddrinfo(found);
    return made;
}

static const char *certified_host(const SSL_CTX *tls, const char *numeric, const char *given)
{
    bool is_any = g_str_equal(numeric, "0.0.0.0") || g_str_equal(numeric, "::");
    bool is_local = is_any || g_str_equal(numeric, "127.0.0.1") || g_str_equal(numeric, "::1");
    const char *const hosts[] = {numeric, given, is_any ? "127.0.0.1" : "",
                                 is_local ? "localhost" : ""};
    for (size_t i = 0; i < G_N_ELEMENTS(hosts); i++)
        if (*hosts[i] && tls_is_valid_for(tls, hosts[i]))
            return hosts[i];
    return numeric;
}

char *socket_url(int socket, const char *authority, const SSL_CTX *tls)
{
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    char numeric[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getsockname(socket, (struct sockaddr *)&address, &size);
    getnameinfo((struct sockaddr *)&address, size, numeric, sizeof numeric, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    g_autofree char *given = authority_host(authority, &(const char *){0});
    const char *host = tls ? certified_host(tls, numeric, given) : numeric;
    bool six = strchr(host, ':');
    return g_strdup_printf("%s://%s%s%s:%s", tls ? "https" : "http", six ? "[" : "", host,
                           six ? "]" : "", port);
}
