/* pod_info.h - the pod that a node plugin is prepared for, and the helpers for `prepare`. */
#ifndef BERTH_SCHEDULER_NODE_POD_INFO_H
#define BERTH_SCHEDULER_NODE_POD_INFO_H
#include "scheduler/node/existing_pods.h"
#include "scheduler/node/node_groups.h"

/* A count for each topology domain. A plugin that looks at other pods may tell nodes apart only
 * through its counters: by the domain or, if each node is its own domain, by the count. */
typedef struct TopologyCounter {
    const TopologyDomains *domains;
    int64_t *counts;    /* by domain; that of 0, for nodes without the label, stays 0 */
    size_t occupied;    /* domains whose count is not 0 */
    NodeSet counted_on; /* the PodInfo's */
    struct TopologyCounter *older;
} TopologyCounter;

typedef struct {
    const Shape *shape;
    const Profile *profile;
    NodeSnapshot *snapshot;
    ExistingPodIndex *existing_pods; /* NULL on the reference path, which adds all pods */
    Arena *arena;                    /* lives as long as the plugins' state */
    TopologyCounter *counters;       /* the newest first */
    NodeSet counted_on;              /* with counters: the nodes where any has ever counted a pod */
} PodInfo;

/* So much of a resource must be free on a node. */
typedef struct {
    StockKey key;
    int64_t amount;         /* more than 0 */
    bool always_resolvable; /* even if it is more than the node's allocatable */
} Need;
typedef LIST(Need) Needs;

const char *need_reason(const Need *need, Arena *arena); /* for a node where it is not free */

#define POD_INFO_NEW(pod_info, Type, count) ARENA_NEW((pod_info)->arena, Type, count)

/* Makes a counter, in `prepare` or `update_with_pod`. With no key, each node is a domain. */
TopologyCounter *pod_info_counter(PodInfo *pod_info, Sym key);

/* Adds up `total_room`'s rooms by domain. The caller frees the array. */
int64_t *pod_info_rooms_by_domain(const PodInfo *pod_info, const TopologyDomains *domains,
                                  const int32_t *rooms);

/* One group of all nodes. On the reference path it has failed already. */
NodeGroups pod_info_groups(const PodInfo *pod_info, Arena *arena);

/* `prepare` calls these to name the existing pods that `update_with_pod` must get. */
void pod_info_watch_selected(PodInfo *pod_info, const Selector *selector);
void pod_info_watch_selecting(PodInfo *pod_info); /* those whose affinity selects the pod */
void pod_info_watch_ports(PodInfo *pod_info);     /* those that use one of its host ports */

/* Whether any pod's affinity term may select the pod. */
bool pod_info_may_be_selected(const PodInfo *pod_info);

/* Whether NodeResourcesFit's arguments leave the resource out of its filter. */
bool profile_ignores_resource(const Profile *profile, Sym resource);

/* A pod's peers are the pods of its namespace that its owner and all its Services select. The
 * default spreading constraints count them. */
bool shape_has_peers(const Shape *shape, const Cluster *cluster);
const Selector *pod_info_peers(PodInfo *pod_info);

static inline uint32_t counter_domain(const TopologyCounter *counter, const Node *node)
{
    return counter->domains->of[node->slot];
}

static inline int64_t counter_at(const TopologyCounter *counter, const Node *node)
{
    return counter->counts[counter_domain(counter, node)];
}

/* Returns false, and counts nothing, if the node lacks the label. */
static inline bool counter_add(TopologyCounter *counter, const Node *node, int64_t change)
{
    uint32_t domain = counter_domain(counter, node);
    if (domain == 0)
        return false;
    node_set_add(counter->counted_on, node->slot);
    counter->occupied -= counter->counts[domain] != 0;
    counter->counts[domain] += change;
    counter->occupied += counter->counts[domain] != 0;
    return true;
}
#endif
