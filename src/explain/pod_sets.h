/* pod_sets.h - a binding's pod sets as users are told of them. The engine takes all the pods of an
 * indivisible binding for one replica, but users count pods. */
#ifndef BERTH_EXPLAIN_POD_SETS_H
#define BERTH_EXPLAIN_POD_SETS_H
#include "state/binding.h"
#include "state/options.h"

typedef struct {
    int32_t groups; /* of a LeaderWorkerSet */
    Labels flavors;
} GroupFlavors;
typedef LIST(GroupFlavors) FlavorsByGroup;

typedef struct {
    Sym name;
    int32_t count;
    Amounts request; /* of one pod, with one of `pods` */
    Labels flavors;
    FlavorsByGroup by_group; /* none unless its admitted groups differ in them */
} ShownSet;
typedef LIST(ShownSet) ShownSets;

/* Requests are without overrides, and under the limit ranges of the only member that the binding
 * can go to, if there is one. */
ShownSets engine_shown_sets(Engine *engine, const Binding *binding, Arena *arena);

/* Of a LeaderWorkerSet, they are those of its first admitted group. */
SetFlavors binding_shown_flavors(const Binding *binding);

/* What a pod of the set asks for, before any member changes that. */
const Shape *engine_set_shape(Engine *engine, const Binding *binding, unsigned set);

const char *binding_set_name(const Binding *binding, unsigned set);

static inline int32_t binding_shown_replicas(const Binding *binding)
{
    return binding_pods_of(binding, binding->schedule.replicas);
}

/* Whether an earlier set has a flavor for the resource, which then stands for the binding. */
bool flavors_precede(SetFlavors flavors, size_t set, Sym resource);
#endif
