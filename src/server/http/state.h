/* state.h - what listener.c and connection.c share. All of it is under the listener's lock. */
#ifndef BERTH_SERVER_HTTP_STATE_H
#define BERTH_SERVER_HTTP_STATE_H
#include "server/http/listener.h"
#include "util/links.h"

struct Listener {
    ListenerOptions options;
    GMutex lock;
    struct event_base *base;
    struct evconnlistener *acceptor; /* NULL once it accepts no more */
    struct event *patience, *signals;
    struct timeval idle_timeout;
    Links connections; /* that are open */
    Links news;
    size_t connection_count, connection_limit, news_count;
    size_t received, unsent;
    GString *scratch;
    int64_t stop_time, polled_at;
    bool takes_spares, has_surrendered;
};

typedef enum {
    CONNECTION_READING,
    CONNECTION_OWING, /* a reply to a request that has arrived */
    CONNECTION_STREAMING,
    CONNECTION_FLUSHING,  /* the reply has ended */
    CONNECTION_LINGERING, /* all is sent, and what still comes is thrown away */
} ConnectionPhase;

struct Connection {
    Listener *listener;
    struct bufferevent *channel; /* NULL once the client has gone */
    struct event *deadline;
    ConnectionPhase phase;
    MessageReader reader;
    size_t received;  /* of a request that has not been taken */
    size_t due_bytes; /* at which a body earns more time */
    size_t unsent;
    void *owner;
    unsigned news;
    Link link, as_news;
    bool keeps_alive, takes_chunks, wants_body, only_reads; /* as its request says */
    bool has_begun_head;                                    /* of the reply that is owed */
    bool is_spare, is_watched, is_parked, has_hung_up, was_refused;
};

void connection_open(Listener *listener, int socket);
void connection_close(Connection *connection);
unsigned connection_take_news(Connection *connection); /* and its request counts as taken */
bool connection_is_idle(const Connection *connection);

void listener_pace_accepting(Listener *listener);

static inline struct timeval timeval_of(int64_t microseconds)
{
    return (struct timeval){microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC};
}

/* Holds the lock to the end of the block. */
typedef Listener LockedListener;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LockedListener, listener_unlock)
#define LOCK(listener)                                                                             \
    G_GNUC_UNUSED g_autoptr(LockedListener) locked = (listener_lock(listener), listener)
#endif
