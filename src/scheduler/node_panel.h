/* node_panel.h - the plugins of one profile, prepared for one shape. Both paths decide by it. */
#ifndef BERTH_SCHEDULER_NODE_PANEL_H
#define BERTH_SCHEDULER_NODE_PANEL_H
#include "scheduler/node_plugin.h"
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
} Lineup;

Lineup lineup_of(const Registry *registry, const Profile *profile, Arena *arena);
StageSet lineup_stages(const Lineup *lineup, const Subject *subject);
bool lineup_uses_tallies(const Lineup *lineup, StageSet stages);
bool lineup_suits(const Lineup *lineup, const Shape *shape, const Node *node);

typedef struct {
    const NodePlugin *plugin;
    void *state;
    int64_t weight;
} Seat;
typedef LIST(Seat) Seats;

typedef struct {
    Subject subject;
    uint64_t seen;          /* the journal has been observed up to here */
    Seats filters, scorers; /* in the profile's order */
    Seats observers;

    /* The same, by when the fast path must ask again. */
    Seats node_filters, load_filters, tally_filters;
    Seats bonus_scorers; /* of SCOPE_NODE, and not normalized */
    Seats load_scorers;
    Seats relative_scorers; /* all others: their scores depend on which nodes are feasible */
} Panel;

/* Prepares the plugins in the subject's arena. The panel must not move afterward. */
void panel_open(Panel *panel, const Lineup *lineup, const Subject *subject, StageSet stages);
void panel_catch_up(Panel *panel); /* the journal must still remember `seen` */

/* Shows a change to this panel and the node's stocks alone; the caller must undo it. */
void panel_suppose(Panel *panel, PodChange change);
/* Supposes, or undoes, the node's nominees that the pod must respect. False if there are none. */
bool panel_suppose_nominees(Panel *panel, const Pod *pod, const Node *node, int32_t count);

typedef struct {
    const Refusal *refusal; /* NULL: the node is feasible */
    const Seat *by;
} Verdict;

static inline Verdict seats_filter(Seats filters, const Node *node)
{
    FOR_EACH (seat, filters) {
        const Refusal *refusal = seat->plugin->filter(seat->state, node);
        if (refusal)
            return (Verdict){refusal, seat};
    }
    return (Verdict){0};
}

/* The weighted sum of scores that need no normalizing. */
static inline int64_t seats_score(Seats scorers, const Node *node)
{
    int64_t total = 0;
    FOR_EACH (seat, scorers)
        total += seat->weight * seat->plugin->score(seat->state, node);
    return total;
}

/* All filters, with the node's nominees and without. `details` may be NULL. */
Verdict panel_judge(Panel *panel, const Pod *pod, const Node *node, RefusalDetails *details);

/* Leaves the plugin's weighted scores in `scores` and adds them to the candidates' totals, or
 * returns false if it is skipped. */
bool seat_rate(const Seat *seat, NodeCandidate *candidates, size_t count, int64_t *scores);

/* Likewise for all of them, unless there is nothing to choose. */
void seats_rate(Seats scorers, NodeCandidate *candidates, size_t count, int64_t *scores);

NodeCandidate *best_candidate(NodeCandidate *candidates, size_t count); /* of one or more */

/* Goes through the nodes that have nominees, by their first. */
static inline bool is_first_nominee(const Pod *nominee)
{
    return nominee->node->nominees->data == nominee;
}
#endif
