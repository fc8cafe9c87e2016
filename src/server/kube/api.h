/* api.h - the Kubernetes API over the engine: what its parts share.
 *
 *   path ──► call ──► object ──► render ──► table, reply
 *              │         ▲
 *              │       watch cache ──► watch
 *              └──► write ──► change ──► command
 *
 * No object is kept here in its served form. An object names a piece of the engine's state, and is
 * rendered when somebody asks. A write is rendered, altered as the client says, and the difference
 * becomes commands. A resourceVersion is the number of an engine's event, plus one. */
#ifndef BERTH_SERVER_KUBE_API_H
#define BERTH_SERVER_KUBE_API_H
#include "server/kube/resources.h"
#include "server/server.h"

typedef struct {
    Server *server;
    Time database_date; /* for uids */

    Arena *resource_arena; /* NULL while the resources are out of date */
    Resources resources;

    /* By cluster id, the last event that may have changed a member's summary. Nothing is known of
     * those up to `started`. */
    GArray *cluster_revisions;
    uint64_t started;

    int64_t other_objects; /* than workloads, bindings, members and nodes */

    GPtrArray *watch_caches;
    bool members_changed; /* since the last commit */
} Api;

/* One resource, as the control plane or one member serves it. */
typedef struct {
    Api *api;
    const Resource *resource;
    const char *member; /* NULL for the control plane */
} Scope;

static inline Engine *api_engine(const Api *api)
{
    return simulation_engine(server_simulation(api->server));
}

static inline Time api_date(const Api *api, Time time)
{
    return time == NO_TIME || time == NEVER ? NO_TIME : engine_starts_at(api_engine(api)) + time;
}

static inline Cluster *api_sole_member(const Api *api)
{
    ClusterList clusters = engine_clusters(api_engine(api));
    return clusters.count == 1 ? clusters.at[0] : NULL;
}

/* The member whose nodes and pods are in the scope, or NULL. */
static inline Cluster *scope_cluster(const Scope *scope)
{
    return scope->member ? engine_find_cluster(api_engine(scope->api), scope->member)
                         : api_sole_member(scope->api);
}

Resources api_resources(Api *api);       /* they hold until the next call */
void api_count_objects(Api *api);        /* events keep the count from then on */
bool api_fleet_is_small(const Api *api); /* so that rendering all of a kind stalls nobody */
uint64_t api_cluster_revision(const Api *api, const Cluster *cluster);

/* Takes note of what bears on the above. */
void api_follow_event(Api *api, const Event *event);
void api_follow_reload(Api *api);

/* "0" has a meaning of its own in Kubernetes, so no revision is written so. */
const char *version_text(Arena *arena, uint64_t revision);
bool version_parse(const char *text, uint64_t *revision);
#endif
