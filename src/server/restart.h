/* restart.h - starting this program again in this process, with its sockets. Work that has run out
 * of memory cannot be unwound, and the database has all that was promised. */
#ifndef BERTH_SERVER_RESTART_H
#define BERTH_SERVER_RESTART_H
#include "server/http/listener.h"

/* What the program before has left. */
typedef struct {
    int socket; /* that listens; -1 if this is the first start, and nothing else is there */
    GArray *idle_sockets; /* int */
    bool stops_clock;
    bool is_damaged; /* there is said to be one, but it cannot be read */
    /* Their files may have been pipes, which cannot be read again. */
    char *token;    /* or NULL */
    char *tls_path; /* of the certificates and the key, as PEM */
    int credentials;
} Inheritance;

bool restart_has_happened(void);
Inheritance restart_inherit(void);         /* once, before any thread starts */
void inheritance_clear(Inheritance *left); /* leaves the sockets open */

/* All that a restart needs, made while there is memory. */
typedef struct Restart Restart;

Restart *restart_prepare(int socket, const char *token /* or NULL */, SSL_CTX *tls /* or NULL */);
void restart_free(Restart *restart); /* accepts NULL */

/* It does not allocate, and returns only if it fails. */
void restart_now(Restart *restart, Listener *listener, bool stops_clock);
#endif
