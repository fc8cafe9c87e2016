/* server.h - one simulation behind HTTP, durable in a store. It runs on one thread, in turns;
 * a second only minds the connections while a turn is long (stand_in.h).
 *
 * A turn carries out the requests that have arrived, and ends with one commit for all of them.
 * Nobody sees what is not on disk, and handlers need do nothing for that:
 *
 *   - a reply that is made while changes are uncommitted is held until the commit, and is replaced
 *     by a refusal if the commit fails;
 *   - a GET that arrives meanwhile is handled after the commit, and streams are fed only then.
 *
 * A long reply is written in slices, one to a turn (slices.h).
 *
 * Between two turns the engine, its decoder and its pool may be replaced by new ones that are read
 * from the store. Keep no Sym and no pointer into the engine beyond a turn, unless the service
 * drops it in on_reload. */
#ifndef BERTH_SERVER_SERVER_H
#define BERTH_SERVER_SERVER_H
#include "server/alarm.h"
#include "server/simulation.h"

typedef struct Server Server;

typedef struct {
    SimulationOptions simulation;
    const char *listen;                    /* "HOST:PORT"; port 0 picks one */
    const char *token;                     /* or NULL, which only a loopback address allows */
    const char *tls_certificate, *tls_key; /* paths of PEM files; both or neither */
    const char *tls_authority;             /* the PEM file of its root, or NULL */
    const char *kubeconfig_path; /* or NULL; the Kubernetes API writes it when it starts */
    int64_t max_connections;
    Time idle_timeout;
} ServerOptions;

/* Listens, and loads or seeds the database. What the options point to must outlive the server. */
Server *server_new(const ServerOptions *options, GError **error);
void server_free(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_free)

/* Serves until SIGTERM or SIGINT. False if the database can no longer be read. */
bool server_run(Server *server, GError **error);

const char *server_url(const Server *server);        /* "http://127.0.0.1:8642" */
struct ssl_ctx_st *server_tls(const Server *server); /* or NULL */
const ServerOptions *server_options(const Server *server);
Simulation *server_simulation(const Server *server);
Alarms *server_alarms(Server *server);
const char *server_unreadiness(const Server *server); /* or NULL; any thread may ask */
size_t server_connection_count(const Server *server);
size_t server_unsent(const Server *server); /* bytes that wait for slow readers */
#endif
