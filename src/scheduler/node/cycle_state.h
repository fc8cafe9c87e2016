/* cycle_state.h - a profile's Framework, and the CycleState that its plugins keep for one shape.
 *
 * Follows kube-scheduler's framework/runtime. The fast path and the reference path both run plugins
 * through these functions. */
#ifndef BERTH_SCHEDULER_NODE_CYCLE_STATE_H
#define BERTH_SCHEDULER_NODE_CYCLE_STATE_H
#include "scheduler/node/plugin.h"
#include "scheduler/registry.h"

/* Two Stage bits for each plugin, by its index in the registry. */
typedef uint64_t StageSet;
enum { MAX_NODE_PLUGINS = 32 };
#define FILTER_STAGES UINT64_C(0x5555555555555555)

typedef struct {
    size_t index; /* in the registry */
    int64_t weight;
} EnabledPlugin;
typedef LIST(EnabledPlugin) EnabledPlugins;

/* A profile with its plugins looked up. */
typedef struct {
    const Registry *registry;
    const Profile *profile;
    EnabledPlugins filters, scorers;
    StageSet enabled;
    StageSet counting;     /* those of plugins with counters */
    bool checks_resources; /* NodeResourcesFit's filter is enabled */
} Framework;

Framework framework_of(const Registry *registry, const Profile *profile, Arena *arena);
StageSet framework_stages(const Framework *framework, const PodInfo *pod_info);
bool framework_node_matches(const Framework *framework, const Shape *shape, const Node *node);

typedef struct {
    const NodePlugin *plugin;
    void *state;
    int64_t weight;
} PluginSlot;
typedef LIST(PluginSlot) PluginSlots;

typedef struct {
    PodInfo pod_info;
    uint64_t seen;                /* the journal has been read up to here */
    PluginSlots filters, scorers; /* in the profile's order */
    PluginSlots pod_watchers;
    Needs needs; /* of one of the filters, if any tells them */

    /* The same plugins again, grouped by when the fast path must call them anew. */
    PluginSlots node_filters, load_filters, counter_filters;
    PluginSlots node_scorers; /* of SCOPE_NODE, and not normalized */
    PluginSlots load_scorers;
    PluginSlots relative_scorers; /* all others: their scores depend on which nodes are feasible */
} CycleState;

/* Runs each plugin's `prepare`, in the PodInfo's arena. The cycle state must not move afterward. */
void cycle_state_open(CycleState *cycle_state, const Framework *framework, const PodInfo *pod_info,
                      StageSet stages);
bool cycle_state_follow_nodes(CycleState *cycle_state); /* false if it must be opened anew */
void cycle_state_catch_up(CycleState *cycle_state);     /* `seen` must still be in the journal */

/* Adds or removes pods only in this cycle state and in the node's totals, as
 * RunPreFilterExtensionAddPod and RunPreFilterExtensionRemovePod do. The caller must undo it. */
void cycle_state_simulate(CycleState *cycle_state, PodChange change);
/* Adds (count 1) or removes (-1) the node's nominated pods of equal or higher priority, as
 * addGENominatedPods does. Returns false if there are none. */
bool cycle_state_simulate_nominated(CycleState *cycle_state, const Pod *pod, const Node *node,
                                    int32_t count);

typedef struct {
    const FilterStatus *status; /* NULL: the node is feasible */
    const PluginSlot *slot;
} FilterResult;

static inline FilterResult run_filter_plugins(PluginSlots filters, const Node *node)
{
    FOR_EACH (slot, filters) {
        const FilterStatus *status = slot->plugin->filter(slot->state, node);
        if (status)
            return (FilterResult){status, slot};
    }
    return (FilterResult){0};
}

/* For a plugin of SCOPE_NODE. */
static inline void group_nodes_for(const PluginSlot *slot, NodeGroups *groups)
{
    if (slot->plugin->group_nodes)
        slot->plugin->group_nodes(slot->state, groups);
    else
        groups->failed = true;
}

/* The weighted sum of scores that need no normalizing. */
static inline int64_t sum_plugin_scores(PluginSlots scorers, const Node *node)
{
    int64_t total = 0;
    FOR_EACH (slot, scorers)
        total += slot->weight * slot->plugin->score(slot->state, node);
    return total;
}

/* Follows RunFilterPluginsWithNominatedPods. `details` may be NULL. */
FilterResult run_filters_with_nominated_pods(CycleState *cycle_state, const Pod *pod,
                                             const Node *node, FilterDetails *details);

/* Runs PreScore, Score and NormalizeScore. Leaves the weighted scores in `scores`, and adds them to
 * the candidates' totals. Returns false if PreScore skips the plugin. */
bool run_score_plugin(const PluginSlot *slot, NodeCandidate *candidates, size_t count,
                      int64_t *scores);

/* Follows prioritizeNodes. A single candidate is not scored. */
void run_score_plugins(PluginSlots scorers, NodeCandidate *candidates, size_t count,
                       int64_t *scores);

/* Returns the highest total, and among equals the first node. `count` must not be 0. */
NodeCandidate *select_best_node(NodeCandidate *candidates, size_t count);

/* Lets a loop over all nominated pods visit each of their nodes once. */
static inline bool is_first_nominee(const Pod *nominee)
{
    return nominee->node->nominees->data == nominee;
}
#endif
