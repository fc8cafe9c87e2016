/* restart.h - starting this program again in this process, with its sockets. Work that has run out
 * of memory cannot be unwound, and the database has all that was promised. */
#ifndef BERTH_SERVER_RESTART_H
#define BERTH_SERVER_RESTART_H
#include "server/http/listener.h"

/* What the program before has left. */
typedef struct {
    int socket; /* that listens; -1 if this is the first start */
    bool stops_clock;
    GArray *idle_sockets; /* int */
} Inheritance;

Inheritance restart_inherit(void); /* once, before any thread starts; the caller frees the array */

/* All that a restart needs, made while there is memory. */
typedef struct Restart Restart;

Restart *restart_prepare(void);
void restart_free(Restart *restart); /* accepts NULL */

/* It does not allocate, and returns only if it fails. */
void restart_now(Restart *restart, Listener *listener, int socket, bool stops_clock);
#endif
