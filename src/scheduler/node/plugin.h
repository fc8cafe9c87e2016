/* plugin.h - the interface of a node plugin, after kube-scheduler's framework. See docs/plugins.md.
 *
 * `filter`, `score` and `normalize_score` define a plugin, one node at a time. The reference path
 * chooses a node by them alone. `scope` tells the fast path how long it may cache their answers.
 * Every hook is optional. */
#ifndef BERTH_SCHEDULER_NODE_PLUGIN_H
#define BERTH_SCHEDULER_NODE_PLUGIN_H
#include "scheduler/node/estimate.h"
#include "scheduler/node/pod_info.h"

enum { MAX_NODE_SCORE = 100 };
#define UNLIMITED_ROOM INT64_MAX
#define NODE_INFEASIBLE UINT16_MAX

/* All that a plugin's answer about a node may depend on, besides the profile. */
typedef enum {
    SCOPE_NODE,    /* the Node object and the shape's `rules`; no `prepare` or snapshot */
    SCOPE_LOAD,    /* also the requests, and the node's usage; no `normalize_score` */
    SCOPE_PODS,    /* the shape, and counters of the pods on that node */
    SCOPE_DOMAINS, /* the shape, and counters of the pods anywhere */
    SCOPE_COUNT
} PluginScope;

typedef enum { STAGE_FILTER = 1, STAGE_SCORE = 2, STAGES_BOTH = 3 } Stage;

/* How a node's room for a shape depends on the rest of the cluster, from loose to tight. */
typedef enum {
    COUPLING_NONE,    /* it depends on that node's pods alone */
    COUPLING_FIXED,   /* on other nodes' pods too, but not on new pods of the shape */
    COUPLING_COUNTED, /* new pods take room from other nodes, as `total_room` counts */
    COUPLING_NESTED,  /* likewise, but in two ways, so that more room may let fewer pods in */
    COUPLING_DRY_RUN, /* only placing them can tell */
} Coupling;

/* Why a filter refuses a node: kube-scheduler's Status. */
typedef struct {
    const char *reason; /* in kube-scheduler's words */
    bool resolvable;    /* Unschedulable if true, else UnschedulableAndUnresolvable */
} FilterStatus;

/* A feasible node. On the fast path it represents all the nodes of its class. */
typedef struct {
    Node *node;
    size_t multiplicity; /* how many nodes it represents; set only for plugins with counters */
    int64_t total;
} NodeCandidate;

/* The full explanation of a FilterStatus. The strings are allocated in the arena. */
typedef struct {
    Arena *arena;
    GPtrArray *reasons; /* if empty, the status's own reason is used */
    GString *shortfall;
} FilterDetails;

typedef struct NodePlugin {
    const char *name;
    PluginScope scope;
    int default_weight;
    bool off_by_default;

    /* Returns the stages that apply to this pod; to leave one out is to return Skip from PreFilter
     * or PreScore. It must be cheap. Without the hook, both apply. */
    unsigned (*stages)(const PodInfo *pod_info);
    /* Makes the state that the other hooks get, as PreFilter does. Without it they get the
     * PodInfo. */
    void *(*prepare)(PodInfo *pod_info, unsigned stages);
    /* AddPod and RemovePod. It gets the existing pods that `prepare` watches, then every change. */
    void (*update_with_pod)(void *state, const PodChange *change);

    /* Nodes have joined, left, or changed in all but their topology domains, and `update_with_pod`
     * has yet to get the changes of pods since. Returns false if the state must be prepared anew. A
     * plugin that knows nodes only through its counters does not need it. */
    bool (*update_with_nodes)(void *state);

    const FilterStatus *(*filter)(const void *state, const Node *node); /* NULL: it passes */

    /* Sees the feasible nodes before they are scored, and returns false to skip the plugin. Only a
     * plugin with counters may have it. */
    bool (*pre_score)(void *state, const NodeCandidate *candidates, size_t count);
    int64_t (*score)(const void *state, const Node *node);
    /* Brings the scores to 0..100. It may use their minimum and maximum, but not their count. */
    void (*normalize_score)(int64_t *scores, size_t count);

    /* For SCOPE_NODE: splits the groups until no other hook can tell the nodes of any apart. */
    void (*group_nodes)(const PodInfo *pod_info, NodeGroups *groups);

    /* Vector forms for SCOPE_LOAD. `filter` refuses exactly the nodes that fall short of one of the
     * `needs`, and `room` is how often a node meets them all. `estimate` subtracts `weight` times
     * an estimated score from each of estimate_penalties(), or returns false and changes nothing.
     * An estimate lies between the true score and 100; one that is too high costs time. */
    Needs (*needs)(const void *state);
    bool (*estimate)(const void *state, uint16_t weight, LoadEstimate *load);

    /* How many pods of the shape the filter lets onto a node, ignoring the limits that `total_room`
     * applies. A filter without this hook is counted by a dry run, unless it is of SCOPE_NODE. */
    int64_t (*room)(const void *state, const Node *node);
    Coupling (*coupling)(const void *state); /* COUPLING_NONE without the hook */
    /* How many fit in all, given the room in each of `snapshot->padded` slots; negative if it
     * cannot tell. */
    int64_t (*total_room)(const void *state, const int32_t *rooms);

    /* For explanations. `pre_filter_reason` is why PreFilter rejects the pod outright, or NULL.
     * `pre_filter_allows` says whether a node is in the PreFilterResult; `filter` must refuse one
     * that is not. `detail` adds to the status that `filter` returned, but reasons only at
     * SCOPE_LOAD. There, `needs` lets nodes be counted by reason without asking each. A filter of
     * SCOPE_NODE is asked once for all rules that differ only in images and preferred terms. */
    const char *(*pre_filter_reason)(const void *state);
    bool (*pre_filter_allows)(const void *state, const Node *node);
    void (*detail)(const void *state, const Node *node, FilterDetails *details);
} NodePlugin;

static inline int64_t max_score(const int64_t *scores, size_t count)
{
    int64_t greatest = INT64_MIN;
    for (size_t i = 0; i < count; i++)
        greatest = MAX(greatest, scores[i]);
    return greatest;
}

/* Follows DefaultNormalizeScore: scales scores, none negative, so that the highest is 100. */
static inline void default_normalize_score(int64_t *scores, size_t count)
{
    int64_t greatest = max_score(scores, count);
    for (size_t i = 0; i < count && greatest > 0; i++)
        scores[i] = MAX_NODE_SCORE * scores[i] / greatest;
}
#endif
