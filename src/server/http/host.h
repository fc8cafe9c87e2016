/* host.h - the host of an address or of a Host header. */
#ifndef BERTH_SERVER_HTTP_HOST_H
#define BERTH_SERVER_HTTP_HOST_H
#include <glib.h>
#include <stdbool.h>

/* Splits "HOST:PORT", "[HOST]:PORT" or either without a port; the caller frees the host. */
char *authority_host(const char *authority, const char **port);
bool host_is_loopback(const char *host);
#endif
