/* socket.h - the listening socket, and the URL by which clients reach it. */
#ifndef BERTH_SERVER_HTTP_SOCKET_H
#define BERTH_SERVER_HTTP_SOCKET_H
#include "server/http/tls.h"

/* Listens on "HOST:PORT", and gives the descriptor or -1. */
int socket_listen(const char *authority, bool must_be_loopback, GError **error);

/* With TLS, its host is one that the certificate is valid for, if any of the socket's is. The
 * caller frees it. */
char *socket_url(int socket, const char *authority, const SSL_CTX *tls /* or NULL */);
#endif
