/* query.h - finding members, bindings, pods and objects, for those outside the engine. */
#ifndef BERTH_STATE_QUERY_H
#define BERTH_STATE_QUERY_H
#include "scheduler/cluster/scheduler.h"
#include "state/options.h"

typedef struct {
    const Object *object;
    uint64_t serial;   /* kept when it is replaced; never used for anything else */
    uint64_t revision; /* of the last event about it */
    Time created;
} StoredObject;

ClusterList engine_clusters(const Engine *engine); /* by name */
Cluster *engine_find_cluster(const Engine *engine, const char *name);

/* In order of arrival in the engine; start with NULL. Pods are reached through their works. */
Binding *engine_next_binding(const Engine *engine, const Binding *previous);
/* Likewise, with the deleted ones whose pods are still terminating. */
Binding *engine_next_pod_owner(const Engine *engine, const Binding *previous);
/* `cluster` may be NULL. ERROR_NOT_FOUND, or ERROR_CONFLICT if several members have that name. */
Binding *engine_find_binding(const Engine *engine, const char *name, const char *cluster,
                             GError **error);
Pod *engine_find_pod(const Engine *engine, const char *name, const char *cluster, GError **error);

/* With a NULL `cluster`: the object that belongs to no member, or else the only one that matches.
 */
const StoredObject *engine_object(const Engine *engine, const Target *target, GError **error);
/* Likewise, one that is yet to arrive, if none of its name is there. */
const Object *engine_arriving_object(Engine *engine, const Target *target);
GPtrArray *engine_objects(const Engine *engine, Kind kind); /* StoredObject, by serial */
#endif
