/* turn.h - the server's state, which server.c makes and ends, and turn.c works on. */
#ifndef BERTH_SERVER_TURN_H
#define BERTH_SERVER_TURN_H
#include "server/exchange.h"
#include "server/headroom.h"
#include "server/stand_in.h"

struct Server {
    ServerOptions options;
    char *token; /* that the program before has left, or NULL */
    SSL_CTX *tls;
    char *url;
    Listener *listener;
    Simulation *simulation;
    StandIn *stand_in;
    WorkInHand work;
    Headroom headroom;
    _Atomic(const char *) unreadiness;
    GPtrArray *states; /* of the services that have started, in their order */
    GQueue held;       /* Exchange: replies that wait for the commit */
    GQueue parked;     /* Exchange: reads that do */
    GQueue postponed_writes, postponed_reads; /* Exchange: while a reply holds the state */
    Slices slices;
    Links streams;
    Alarms alarms;
    Alarm tick;
    bool stopping;
};

/* What the listener, the simulation and the alarm of the clock call. The context is the server. */
void *turn_on_arrival(Connection *connection, Message *message, void *context);
SimulationObserver turn_observer(Server *server);
void turn_tick(void *context);

bool turn_take(Server *server, GError **error); /* false if the database can no longer be read */
bool turn_has_work_left(const Server *server);  /* on requests that were taken */
void turn_refuse_waiting(Server *server);       /* once it is stopping */
void turn_note_readiness(Server *server);
#endif
