/* listener.h - all connections: accepting them, the limits on what they cost, and their news.
 *
 * Nothing here touches the simulation, and all is done under the listener's lock. So while one
 * thread is at work on a request, another can poll. Nothing under that lock uses GLib's slice
 * allocator, whose own lock may be held by a thread that has run out of memory. */
#ifndef BERTH_SERVER_HTTP_LISTENER_H
#define BERTH_SERVER_HTTP_LISTENER_H
#include "server/http/connection.h"
#include "server/http/tls.h"
#include "util/duration.h"

typedef struct Listener Listener;

typedef struct {
    int socket;   /* it is taken */
    SSL_CTX *tls; /* or NULL */
    int64_t max_connections;
    Time idle_timeout;
    /* It takes the message, under the lock and on whichever thread polls. It returns the owner that
     * news will name, or NULL if it has replied. */
    void *(*on_arrival)(Connection *connection, Message *message, void *context);
    void *context;
    void (*on_signal)(void); /* likewise; once */
} ListenerOptions;

/* From here on, SIGTERM and SIGINT are blocked, and only ask it to stop. */
Listener *listener_new(const ListenerOptions *options, GError **error);
/* Call it once replies and other threads have ended. It accepts NULL. */
void listener_free(Listener *listener);

void listener_lock(Listener *listener); /* a thread may take it again */
void listener_unlock(Listener *listener);
bool listener_is_locked_here(void); /* by this thread */

/* Reads and writes what can be. Without news, it first waits this long for something to do; -1 is
 * for ever. */
void listener_poll(Listener *listener, int64_t microseconds);
/* For another thread: it never waits. If the first has been away for long, it takes a few
 * connections over the limit, so that clients who wait cannot keep probes out. */
void listener_poll_meanwhile(Listener *listener);
void listener_cut_poll_short(Listener *listener); /* under the lock */

/* Bits. A request is "taken" once its arrival has been fetched. */
typedef enum { NEWS_ARRIVED = 1 << 0, NEWS_DRAINED = 1 << 1, NEWS_GONE = 1 << 2 } News;

void *listener_next_news(Listener *listener, unsigned *news); /* its owner, or NULL for none */
size_t listener_news_count(Listener *listener);

/* When a signal came, by the monotonic clock; or 0. */
int64_t listener_stop_time(Listener *listener);
void listener_stop_accepting(Listener *listener);
size_t listener_connection_count(Listener *listener);
size_t listener_unsent(Listener *listener); /* bytes that wait for all clients together */

typedef struct {
    HttpStatus status; /* for the requests that were being worked on; the others get 503 */
    const char *why;
    bool writes_may_last;
} Surrender;

/* For a process that will not return to its work: answers every request, ends every stream, and
 * sends that for a moment. It keeps the lock for good. */
void listener_surrender(Listener *listener, Surrender surrender);

/* For the next program in this process: the connections that wait for a request, and have no state
 * but their socket. */
void listener_each_idle_socket(Listener *listener, void (*each)(int socket, void *context),
                               void *context);
void listener_adopt(Listener *listener, int socket);
#endif
