/* plugin.h - what a plugin of a member's scheduler implements. See docs/plugins.md.
 *
 * `filter`, `score` and `normalize` say what a plugin means, one node at a time, and the reference
 * path asks nothing else to choose a node. Its `scope` tells the fast path when an answer can be
 * kept. Every hook is optional. */
#ifndef BERTH_SCHEDULER_NODE_PLUGIN_H
#define BERTH_SCHEDULER_NODE_PLUGIN_H
#include "scheduler/node/estimate.h"
#include "scheduler/node/pod_info.h"

enum { MAX_NODE_SCORE = 100 };
#define UNLIMITED_ROOM INT64_MAX
#define NODE_REFUSED UINT16_MAX

/* All that a plugin's answer about a node may depend on, besides the profile. */
typedef enum {
    SCOPE_NODE, /* the Node object and the shape's `rules`; no `prepare`, and no facts to filter */
    SCOPE_LOAD, /* that, the shape's requests and the node's stocks; it cannot `normalize` */
    SCOPE_PODS, /* the shape, and tallies of the pods on that node */
    SCOPE_DOMAINS, /* the shape, and tallies of the pods anywhere */
    SCOPE_COUNT
} Scope;

typedef enum { STAGE_FILTER = 1, STAGE_SCORE = 2, STAGES_BOTH = 3 } Stage;

/* How the room on one node hangs together with the rest of the cluster, from loose to tight. */
typedef enum {
    COUPLING_NONE,    /* it depends on that node's pods alone */
    COUPLING_FIXED,   /* on other nodes' too, but further pods of the shape change nothing */
    COUPLING_COUNTED, /* pods of the shape take room from other nodes, as `total_room` reckons */
    COUPLING_TRIAL,   /* only placing them can tell */
} Coupling;

typedef struct {
    const char *reason; /* in kube-scheduler's words */
    bool resolvable;    /* preemption will try the node */
} Refusal;

/* A feasible node, which may stand for others that the plugin cannot tell from it. */
typedef struct {
    Node *node;
    size_t multiplicity; /* itself included; kept only for plugins with tallies */
    int64_t total;
} NodeCandidate;

/* A refusal in full. The strings live in the arena. */
typedef struct {
    Arena *arena;
    GPtrArray *reasons; /* empty: the Refusal's own */
    GString *shortfall;
} RefusalDetails;

typedef struct NodePlugin {
    const char *name;
    Scope scope;
    int default_weight;
    bool off_by_default;

    /* The stages that have anything to say of this pod; both, without the hook. Must be cheap. */
    unsigned (*stages)(const PodInfo *pod_info);
    /* Makes the state that the other hooks get; without it, they get the pod. */
    void *(*prepare)(PodInfo *pod_info, unsigned stages);
    /* Pods came or went: first those that it watches, then all. */
    void (*observe)(void *state, const PodChange *change);

    const Refusal *(*filter)(const void *state, const Node *node); /* NULL: it passes */

    /* Sees the feasible nodes before they are scored; false skips the plugin. Only with tallies. */
    bool (*pre_score)(void *state, const NodeCandidate *candidates, size_t count);
    int64_t (*score)(const void *state, const Node *node);
    /* Brings the scores to 0..100. May use their least and greatest, but not how many they are. */
    void (*normalize)(int64_t *scores, size_t count);

    /* Vector forms for SCOPE_LOAD, over `facts->padded` penalties. `filter_all` sets to
     * NODE_REFUSED exactly those that `filter` refuses. `estimate` takes `weight` times a number
     * from the score to 100 off each of estimate_penalties(), or returns false and changes nothing;
     * each number that is too high may cost a correction. */
    void (*filter_all)(const void *state, uint16_t *penalties);
    bool (*estimate)(const void *state, uint16_t weight, LoadEstimate *load);

    /* How many pods of the shape it lets onto a node, leaving aside what `total_room` knows. A
     * filter without it is counted by trial, unless it is of SCOPE_NODE. */
    int64_t (*room)(const void *state, const Node *node);
    Coupling (*coupling)(const void *state); /* COUPLING_NONE without the hook */
    /* How many fit in all, given each node's room; negative if it cannot tell. */
    int64_t (*total_room)(const void *state, const int32_t *rooms);

    /* For explanations. `rejection` is why no node is even looked at, or NULL; a node that is not
     * `shortlisted`, and which `filter` must refuse, is reported before any filter's verdict. */
    const char *(*rejection)(const void *state);
    bool (*shortlisted)(const void *state, const Node *node);
    void (*detail)(const void *state, const Node *node, RefusalDetails *details);
} NodePlugin;

static inline int64_t greatest_score(const int64_t *scores, size_t count)
{
    int64_t greatest = INT64_MIN;
    for (size_t i = 0; i < count; i++)
        greatest = MAX(greatest, scores[i]);
    return greatest;
}

/* Scales scores that are not negative so that the greatest is 100. */
static inline void scale_to_greatest(int64_t *scores, size_t count)
{
    int64_t greatest = greatest_score(scores, count);
    for (size_t i = 0; i < count && greatest > 0; i++)
        scores[i] = MAX_NODE_SCORE * scores[i] / greatest;
}
#endif
