/* tls.h - the server's certificate, and what a client must be told in order to accept it. */
#ifndef BERTH_SERVER_HTTP_TLS_H
#define BERTH_SERVER_HTTP_TLS_H
#include "util/error.h"

#include <openssl/ssl.h>

/* For TLS 1.2, in server and client alike: forward secrecy and AEAD, as all of TLS 1.3 has. */
#define TLS_CIPHERS "ECDHE+AESGCM:ECDHE+CHACHA20"

/* Both are paths of PEM files. ERROR_INVALID. */
SSL_CTX *tls_server_new(const char *certificate, const char *key, GError **error);
/* Its certificates and its key, in a form that will do for both of those. */
bool tls_write(SSL_CTX *tls, int file);

bool tls_is_valid_for(const SSL_CTX *tls, const char *host); /* a name or an address */
char *tls_some_name(const SSL_CTX *tls); /* that it is valid for, or NULL; the caller frees it */

/* Whether this PEM file holds the root of its chain. ERROR_INVALID. */
bool tls_is_rooted_in(SSL_CTX *tls, const char *authorities, GError **error);
#endif
