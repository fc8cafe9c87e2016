/* pod_topology_spread.h - the state of PodTopologySpread, which spread_room.c counts room from. */
#ifndef BERTH_PLUGINS_NODE_POD_TOPOLOGY_SPREAD_H
#define BERTH_PLUGINS_NODE_POD_TOPOLOGY_SPREAD_H
#include "scheduler/node/plugin.h"

typedef struct {
    const SpreadConstraint *rule;
    const Selector *selector; /* of the pods that count; NULL if none does */
    bool matches_self;
    TopologyCounter *domains; /* by the key */
    TopologyCounter *pods;    /* the same, but by node for a soft constraint on hostnames */

    /* For a hard constraint: the global minimum over the eligible domains. */
    NodeSet counted; /* the nodes whose pods count */
    bool *eligible;  /* by domain */
    uint32_t eligible_count;
    uint32_t *domains_with; /* by count of pods */
    size_t histogram_size;
    int64_t least;

    /* For a soft constraint. */
    uint64_t *seen_in; /* by domain: the last round of scoring that had a node in it */
    double weight;
} Constraint;

typedef struct {
    Constraint *at;
    size_t count;
} Constraints;

typedef struct {
    PodInfo *pod_info;
    Constraints hard, soft;
    bool require_all_topologies; /* false only under the system defaults */
    uint64_t round;
    uint64_t turnover; /* the snapshot's, when the eligible domains were found */
    uint64_t relabels; /* the snapshot's, when pods were first counted */
} Spread;

static inline bool has_keys(Constraints constraints, const Node *node)
{
    FOR_EACH (constraint, constraints)
        if (!counter_domain(constraint->domains, node))
            return false;
    return true;
}

static inline bool has_enough_domains(const Constraint *hard)
{
    return hard->eligible_count >= (uint32_t)MAX(hard->rule->min_domains, 1);
}

static inline int64_t skew_with_pod(const Constraint *hard, const Node *node)
{
    int64_t least = has_enough_domains(hard) ? hard->least : 0;
    return counter_at(hard->pods, node) + hard->matches_self - least;
}

static inline bool allows(const Constraint *hard, const Node *node)
{
    return counter_domain(hard->domains, node) && skew_with_pod(hard, node) <= hard->rule->max_skew;
}

int64_t spread_room(const void *state, const Node *node);
Coupling spread_coupling(const void *state);
int64_t spread_total_room(const void *state, const int32_t *rooms);
#endif
