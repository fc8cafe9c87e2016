/* room.h - how much of a binding fits in a member, by asking that member's own scheduler. */
#ifndef BERTH_PROPAGATION_ROOM_H
#define BERTH_PROPAGATION_ROOM_H
#include "templates/shapes.h"

/* A binding, under the flavors that it has or is offered. */
typedef struct {
    Engine *engine;
    const Binding *binding;
    SetFlavors flavors;
} Asker;

static inline const Shape *asker_shape(const Asker *asker, unsigned set, const Cluster *cluster)
{
    return binding_shape_under(asker->engine, asker->binding, set, cluster,
                               flavors_of_set(asker->flavors, set));
}

/* Those of its pods there that wait for a node, and that Karmada's summary has counted. */
int32_t pods_without_node(const Binding *binding, const Cluster *cluster, unsigned set);

/* How many more replicas would get their nodes there; see node_scheduler_room(). A replica of
 * several pod sets is one trial placement of them all. */
int32_t room_for_replicas(const Asker *asker, Cluster *cluster, int32_t enough);

/* The pod set that, placed by itself, has room for the fewest copies of the workload. */
typedef struct {
    unsigned set;
    int32_t pods, copies;
} ScarcestSet;
ScarcestSet room_scarcest_set(const Asker *asker, Cluster *cluster);

/* How many of the assignment's pods of this set have yet to get a node. */
int32_t room_needed(const Asker *asker, const Assignment *assignment, unsigned set);

/* Binds reserved room for those of all sets, and appends it; the caller unbinds and frees it. False
 * if one of them has no node. */
bool room_reserve(const Asker *asker, const Assignment *assignment, GPtrArray *room);

/* The first assignment whose pods would not all get a node; or NULL. */
const Assignment *room_first_misfit(const Asker *asker, Assignments assignments);
#endif
