/* pod_info.h - the pod that a node plugin is prepared for, and the tools for preparing. */
#ifndef BERTH_SCHEDULER_NODE_POD_INFO_H
#define BERTH_SCHEDULER_NODE_POD_INFO_H
#include "scheduler/node/facts.h"
#include "scheduler/node/residents.h"

/* A count for each domain. A plugin that looks at other pods may tell nodes apart only by its
 * tallies: by the domain or, where each node is its own, by the count. */
typedef struct Tally {
    const Domains *domains;
    int64_t *counts; /* by domain; that of 0, for nodes without the label, stays 0 */
    size_t occupied; /* domains whose count is not 0 */
    struct Tally *older;
} Tally;

typedef struct {
    const Shape *shape;
    const Profile *profile;
    NodeFacts *facts;
    ResidentIndex *residents; /* NULL on the reference path, where every pod is observed */
    Arena *arena;             /* lives as long as the plugins' state */
    Tally *tallies;           /* the newest first */
} PodInfo;

#define POD_INFO_NEW(pod_info, Type, count) ARENA_NEW((pod_info)->arena, Type, count)

/* Allowed while preparing and while observing. With no key, each node is a domain. */
Tally *pod_info_tally(PodInfo *pod_info, Sym key);

/* While preparing: ask to observe the pods already bound that have these properties. */
void pod_info_watch_selected(PodInfo *pod_info, const Selector *selector);
void pod_info_watch_selecting(PodInfo *pod_info); /* an affinity term that selects the pod */
void pod_info_watch_ports(PodInfo *pod_info);     /* a host port of the pod's */

/* Whether any pod's affinity term may select the pod. */
bool pod_info_may_be_selected(const PodInfo *pod_info);

/* Its peers are the pods of its namespace that all its Services and its owner select. */
bool shape_has_peers(const Shape *shape, const Cluster *cluster);
const Selector *pod_info_peers(PodInfo *pod_info);

static inline uint32_t tally_domain(const Tally *tally, const Node *node)
{
    return tally->domains->of[node->index];
}

static inline int64_t tally_at(const Tally *tally, const Node *node)
{
    return tally->counts[tally_domain(tally, node)];
}

/* Returns false, and counts nothing, if the node lacks the label. */
static inline bool tally_add(Tally *tally, const Node *node, int64_t change)
{
    uint32_t domain = tally_domain(tally, node);
    if (domain == 0)
        return false;
    tally->occupied -= tally->counts[domain] != 0;
    tally->counts[domain] += change;
    tally->occupied += tally->counts[domain] != 0;
    return true;
}
#endif
