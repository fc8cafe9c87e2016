/* room.h - how much of a binding fits in a member, by asking that member's own scheduler. */
#ifndef BERTH_PROPAGATION_ROOM_H
#define BERTH_PROPAGATION_ROOM_H
#include "scheduler/component.h"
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

/* How many more would get their nodes there; see node_scheduler_room(). A replica of an indivisible
 * binding is a copy of all its pods. */
int32_t room_for_pods(const Asker *asker, Cluster *cluster, unsigned set, int32_t enough);
int32_t room_for_replicas(const Asker *asker, Cluster *cluster, int32_t enough);

/* 0 if no copy of an indivisible binding fits. Otherwise it is a bound on how many do, which is
 * good enough to rank the members and needs no trial for each copy. */
int32_t room_estimate_copies(const Asker *asker, Cluster *cluster, int32_t enough);

/* The pod set that, placed by itself, has room for the fewest copies of the workload. */
typedef struct {
    unsigned set;
    int32_t pods, copies;
} ScarcestSet;
ScarcestSet room_scarcest_set(const Asker *asker, Cluster *cluster);

/* How many of the assignment's pods of this set have yet to get a node. */
int32_t room_needed(const Asker *asker, const Assignment *assignment, unsigned set);
int32_t room_wanted_by_copy(const Asker *asker, Cluster *cluster, unsigned set); /* a new one */

/* The same for all sets. `storage` has MOST_POD_SETS. */
Components components_needed(const Asker *asker, const Assignment *assignment, Component *storage);
Components components_of_copy(const Asker *asker, Cluster *cluster, Component *storage);

/* With -1 it takes the binding's waiting pods out of the member's summary, so that they can be
 * asked about, and with 1 it puts them back. */
void room_count_waiting(const Binding *binding, Cluster *cluster, int change);

/* Binds reserved room for those of all sets, and appends it; the caller unbinds and frees it. False
 * if one of them has no node. */
bool room_reserve(const Asker *asker, const Assignment *assignment, GPtrArray *room);

/* Its pods are about to be made: see trial_plan_nodes(). */
void room_plan_nodes(const Asker *asker, const Assignment *assignment);

/* The first assignment whose pods would not all get a node; or NULL. */
const Assignment *room_first_misfit(const Asker *asker, Assignments assignments);
#endif
