/* daemon_nodes.h - what each node of a member needs from a DaemonSet. A node is judged again only
 * when it, or a pod of the DaemonSet there, has changed. */
#ifndef BERTH_WORKLOADS_DAEMON_NODES_H
#define BERTH_WORKLOADS_DAEMON_NODES_H
#include "state/state.h"

typedef enum {
    NEED_POD,
    NEED_SUCCESSOR,     /* in a surge, for an old pod that is available */
    NEED_SUCCESSOR_NOW, /* or for one that is not */
    NEED_TIME,          /* for the successor to become available */
    NEED_END_OF_SURGE,  /* the old pod may go */
    NEED_NOTHING
} NodeNeed;

/* As it was last judged. */
typedef struct {
    Node *node;
    GSList *pods;  /* on it or for it, as they are now */
    Pod *outdated; /* the active one */
    bool is_wanted, is_held;
    GSequenceIter *place; /* among those of its need */
    Link as_changed;
} DaemonNode;

typedef struct {
    PodIndex index;
    NodeWatcher watcher;
    Work *work;
    Member *member;
    const NodeRules *rules;
    bool surges;
    GHashTable *by_node; /* to DaemonNode */
    GHashTable *by_pod;  /* to the Node under which it is filed */
    Links changed;

    GSequence *needing[NEED_NOTHING]; /* DaemonNode, in the order of the nodes */
    int32_t wanted;                   /* they should get a pod, if they had none */
    int32_t held;                     /* they do, or have one */
} DaemonNodes;

/* It follows the DaemonSet controller's NodeShouldRunDaemonPod. */
bool daemon_belongs_on(const NodeRules *rules, const Node *node, unsigned taint_effects);

/* Valid until the next call for that work. */
DaemonNodes *daemon_nodes_of(Engine *engine, Work *work, const NodeRules *rules, bool surges);

/* Those of the nodes that have changed, oldest first. The caller owns the array. */
GPtrArray *daemon_nodes_changed_pods(const DaemonNodes *nodes);
const GSList *daemon_nodes_pods_beside(const DaemonNodes *nodes, const Pod *pod); /* itself too */

/* Only this changes the needs and the counts. */
void daemon_nodes_judge(DaemonNodes *nodes);
#endif
