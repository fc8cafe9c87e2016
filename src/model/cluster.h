/* cluster.h - one member: its nodes, and the room that pods hold on them. No clock, no I/O. */
#ifndef BERTH_MODEL_CLUSTER_H
#define BERTH_MODEL_CLUSTER_H
#include "model/karmada.h"
#include "model/kubernetes.h"
#include "model/pod.h"
#include "model/scheduler_config.h"
#include "model/selector_index.h"

typedef struct Cluster Cluster;
typedef struct NodeTable NodeTable; /* order, journal and indexes: see node_table.h */

/* A sum of amounts, which no number of pods can overflow. */
__extension__ typedef __int128 Sum __attribute__((aligned(8)));

/* One resource of one node. */
typedef struct {
    Sym resource;
    int64_t allocatable;
    Sum charged;
} Stock;

enum { STOCK_CPU, STOCK_MEMORY, STOCK_STORAGE, STOCK_PODS, COMMON_STOCKS };

/* How far Kubernetes has got with a machine that has stopped. */
typedef enum {
    OUTAGE_NONE,
    OUTAGE_UNNOTICED,
    OUTAGE_UNREACHABLE,    /* its pods are not ready, and it takes no more */
    OUTAGE_EVICTING,       /* their tolerations are running out */
    OUTAGE_OUT_OF_SERVICE, /* they have all gone */
} Outage;

struct Node {
    const Object *object;
    const NodeSpec *spec;
    Cluster *cluster;
    Taints taints;     /* its spec's, plus those of its outage */
    Links pods;        /* by `on_node`; reserved room too */
    uint32_t index;    /* in cluster_nodes(), once that has been called */
    uint32_t slot;     /* in node_table_slots(), likewise */
    uint32_t reserved; /* how many of `pods` are POD_RESERVED */
    uint8_t outage;    /* Outage */
    bool draining;
    bool gone; /* removed; only the readers of the journal still meet it */

    /* Read these through node_table.h. */
    uint32_t other_count;
    uint64_t changed_at; /* the journal's count after its last change */
    GSList *nominees;    /* Pod */
    Stock *others;
    Sum scored[STOCK_MEMORY + 1]; /* cpu and memory, with stand-ins for omitted requests */
    Stock common[COMMON_STOCKS];
    uint64_t tie; /* orders the nodes, before their names do */
};

/* How much of one resource a member has, and how it is used. */
typedef struct {
    Sym resource;
    int64_t allocatable; /* of all nodes; sticks at INT64_MAX */
    int64_t requested;   /* by bound pods, without reserved room */
    int64_t summarized;  /* as Karmada counts: bound and waiting pods, and reserved room */
} Total;

/* What one pod of a shape adds to the common stocks. */
typedef struct {
    const Shape *shape;
    int64_t request[COMMON_STOCKS], summary[COMMON_STOCKS], scored[STOCK_MEMORY + 1];
    bool complete; /* it asks for nothing else */
} Footprint;

/* The objects that a member's scheduler consults. Its indexes change without ending the epoch, so a
 * cache that depends on Services or budgets must heed selector_index_version(). */
typedef struct {
    const SchedulerConfig *config;
    SelectorIndex *namespaces, *services, *budgets;
    size_t admission_objects; /* its own classes and limit ranges */
} ClusterCatalog;

struct Cluster {
    /* Every pass reads these of every member, so they lie together. */
    uint32_t id; /* from 0, in order of creation */
    bool down;
    bool gone;               /* deleted, or only named by a ResourceBinding */
    bool has_own_admission;  /* classes or limit ranges of its own */
    const ClusterSpec *spec; /* never NULL */
    size_t node_count;
    Total *totals; /* cpu, memory, ephemeral-storage, pods, then others as they appear */
    NodeTable *table;
    /* Of the last shape that was counted: pods come in runs. A run may span a fleet, whose members
     * then do better to share one than to use their own. */
    Footprint *footprint;
    Taints taints; /* its spec's, plus the not-ready one while it is down */

    Sym name;
    const Object *object; /* NULL if it was only named */
    Labels labels;
    uint64_t revision;
    ClusterCatalog catalog;
    Links nominees; /* pods, by `on_node` */
    size_t total_count;
    Footprint own_footprint;
};

/* A member, and its replicas of a binding: TargetCluster in Karmada. */
typedef struct {
    Cluster *cluster;
    int32_t replicas;
} Assignment;
typedef LIST(Assignment) Assignments;

/* With a seed other than 0, ties between nodes go by a hash of it and their names. */
Cluster *cluster_new(Sym name, uint32_t id, uint64_t seed);
void cluster_free(Cluster *cluster); /* frees its nodes, and touches no pod */

static inline bool node_is_down(const Node *node)
{
    return node->outage != OUTAGE_NONE;
}

static inline bool node_is_known_down(const Node *node)
{
    return node->outage >= OUTAGE_UNREACHABLE;
}

bool node_is_ready(const Node *node); /* as far as Kubernetes knows */

static inline bool node_is_out_of_service(const Node *node)
{
    return node->outage == OUTAGE_OUT_OF_SERVICE;
}

static inline bool cluster_is_summary_only(const Cluster *cluster)
{
    return cluster->node_count == 0 && cluster->spec->summary;
}

static inline bool cluster_is_ready(const Cluster *cluster)
{
    return !cluster->down && cluster->spec->readiness == READY_TRUE;
}

void footprint_take(Footprint *footprint, const Shape *shape);

/* NULL unless the footprint tells all. */
static inline const Footprint *cluster_footprint(Cluster *cluster, const Shape *shape)
{
    Footprint *footprint = cluster->footprint;
    if (G_UNLIKELY(footprint->shape != shape))
        footprint_take(footprint, shape);
    return footprint->complete ? footprint : NULL;
}

/* Changes to the nodes are cheap: they are put in order when that is next needed. */
Node *cluster_add_node(Cluster *cluster, const Object *object);
void cluster_update_node(Node *node, const Object *object, Taints taints);
void cluster_remove_node(Node *node); /* it must have no pods and no nominees */

ClusterCatalog cluster_catalog_new(void);
void cluster_catalog_clear(ClusterCatalog *catalog);
void cluster_configure(Cluster *cluster, const SchedulerConfig *config);
/* For a change of its catalog that bears on a filter. It ends the epoch. */
void cluster_forget_verdicts(Cluster *cluster);

Node *cluster_find_node(const Cluster *cluster, Sym name);
Node *const *cluster_nodes(Cluster *cluster); /* node_count of them, in the order of ties */

/* Makes the pod hold room on a node, or on no node in a summary-only member.
 *
 * A reservation is charged, on each node and for each resource, the larger of its POD_RESERVED pods
 * and the other pods there whose `reservation` it is. Change a pod's shape, state or reservation
 * only while it is unbound. Unbinding leaves `pod->node` as it is. */
void cluster_bind(Cluster *cluster, Pod *pod, Node *node);
void cluster_unbind(Cluster *cluster, Pod *pod);
/* For a pod of no reservation that was counted as waiting, and so is in the summary already. */
void cluster_bind_waiting(Cluster *cluster, Pod *pod, Node *node);

/* Keeps the node for a preemptor against pods of no higher priority, and sets `pod->node`. NULL
 * ends that, and clears `pod->node` unless the pod is tied; so does binding it. */
void cluster_nominate(Cluster *cluster, Pod *pod, Node *node);

/* Pods that have no node yet count in Karmada's summary. */
void cluster_count_waiting(Cluster *cluster, const Shape *shape, int64_t change);

/* For a summary-only member: its summary includes so many pods that are yet to be made. */
void cluster_presume(Cluster *cluster, const Shape *shape, int64_t count);
/* For such a member: a resource of which it has too little left to run the pod; or NULL. */
Sym cluster_summary_lacks(const Cluster *cluster, const Shape *shape);

/* Allocatable less what is charged; negative on an overcommitted node. */
int64_t node_free(const Node *node, Sym resource);

/* False only if no bound pod has a priority below this. */
bool cluster_has_pods_below(const Cluster *cluster, int32_t priority);
#endif
