/* cycle_state.h - the plugins of one profile, prepared for one shape. Both paths decide by it. */
#ifndef BERTH_SCHEDULER_NODE_CYCLE_STATE_H
#define BERTH_SCHEDULER_NODE_CYCLE_STATE_H
#include "scheduler/node/plugin.h"
#include "scheduler/registry.h"

/* Two Stage bits for each plugin, by its place in the registry. */
typedef uint64_t StageSet;
enum { MOST_NODE_PLUGINS = 32 };

typedef struct {
    size_t place; /* in the registry */
    int64_t weight;
} Entrant;
typedef LIST(Entrant) Entrants;

/* A profile with its plugins looked up. */
typedef struct {
    const Registry *registry;
    const Profile *profile;
    Entrants filters, scorers;
    StageSet enabled;
    bool checks_resources; /* it refuses a node that lacks the cpu or the memory */
} Framework;

Framework framework_of(const Registry *registry, const Profile *profile, Arena *arena);
StageSet framework_stages(const Framework *framework, const PodInfo *pod_info);
bool framework_uses_tallies(const Framework *framework, StageSet stages);
bool framework_suits(const Framework *framework, const Shape *shape, const Node *node);

typedef struct {
    const NodePlugin *plugin;
    void *state;
    int64_t weight;
} PluginSlot;
typedef LIST(PluginSlot) PluginSlots;

typedef struct {
    PodInfo pod_info;
    uint64_t seen;                /* the journal has been observed up to here */
    PluginSlots filters, scorers; /* in the profile's order */
    PluginSlots observers;

    /* The same, by when the fast path must ask again. */
    PluginSlots node_filters, load_filters, tally_filters;
    PluginSlots bonus_scorers; /* of SCOPE_NODE, and not normalized */
    PluginSlots load_scorers;
    PluginSlots relative_scorers; /* all others: their scores depend on which nodes are feasible */
} CycleState;

/* Prepares the plugins in the pod's arena. The cycle state must not move afterward. */
void cycle_state_open(CycleState *cycle_state, const Framework *framework, const PodInfo *pod_info,
                      StageSet stages);
void cycle_state_catch_up(CycleState *cycle_state); /* the journal must still remember `seen` */

/* Shows a change to this cycle state and the node's stocks alone; the caller must undo it. */
void cycle_state_suppose(CycleState *cycle_state, PodChange change);
/* Supposes, or undoes, the node's nominees that the pod must respect. False if there are none. */
bool cycle_state_suppose_nominees(CycleState *cycle_state, const Pod *pod, const Node *node,
                                  int32_t count);

typedef struct {
    const Refusal *refusal; /* NULL: the node is feasible */
    const PluginSlot *by;
} Verdict;

static inline Verdict slots_filter(PluginSlots filters, const Node *node)
{
    FOR_EACH (slot, filters) {
        const Refusal *refusal = slot->plugin->filter(slot->state, node);
        if (refusal)
            return (Verdict){refusal, slot};
    }
    return (Verdict){0};
}

/* The weighted sum of scores that need no normalizing. */
static inline int64_t slots_score(PluginSlots scorers, const Node *node)
{
    int64_t total = 0;
    FOR_EACH (slot, scorers)
        total += slot->weight * slot->plugin->score(slot->state, node);
    return total;
}

/* All filters, with the node's nominees and without. `details` may be NULL. */
Verdict cycle_state_judge(CycleState *cycle_state, const Pod *pod, const Node *node,
                          RefusalDetails *details);

/* Leaves the plugin's weighted scores in `scores` and adds them to the candidates' totals, or
 * returns false if it is skipped. */
bool slot_rate(const PluginSlot *slot, NodeCandidate *candidates, size_t count, int64_t *scores);

/* Likewise for all of them, unless there is nothing to choose. */
void slots_rate(PluginSlots scorers, NodeCandidate *candidates, size_t count, int64_t *scores);

NodeCandidate *best_candidate(NodeCandidate *candidates, size_t count); /* of one or more */

/* Goes through the nodes that have nominees, by their first. */
static inline bool is_first_nominee(const Pod *nominee)
{
    return nominee->node->nominees->data == nominee;
}
#endif
