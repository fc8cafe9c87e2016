/* node_groups.h - divides the nodes by the labels, taints and images that a pod's rules ask about.
 *
 * A plugin of SCOPE_NODE gives all nodes of a group one answer, so it is asked about one of them.
 */
#ifndef BERTH_SCHEDULER_NODE_NODE_GROUPS_H
#define BERTH_SCHEDULER_NODE_NODE_GROUPS_H
#include "scheduler/node/traits.h"

enum { MAX_NODE_GROUPS = 64 };

typedef struct {
    NodeSnapshot *snapshot;
    Arena *arena;
    NodeSet *at; /* none is empty, and none has a node that is gone */
    size_t count;
    bool failed; /* the groups mean nothing, and every node must be asked */
} NodeGroups;

NodeGroups node_groups_new(NodeSnapshot *snapshot, Arena *arena); /* one of all nodes */
NodeGroups node_groups_copy(const NodeGroups *groups);

/* Each of these parts the nodes that its argument may tell apart. */
void node_groups_split_by_trait(NodeGroups *groups, TraitName name);
void node_groups_split_by_values(NodeGroups *groups, TraitName any);
void node_groups_split_by_name(NodeGroups *groups, Sym name);
void node_groups_split_by_terms(NodeGroups *groups, NodeTerms terms);
void node_groups_split_by_selection(NodeGroups *groups,
                                    const NodeRules *rules); /* node_rules_select() */
void node_groups_split_by_tolerations(NodeGroups *groups, Tolerations tolerations);

Node *node_group_member(const NodeGroups *groups, size_t group);

/* Adds the nodes that pass a test, which must give one answer for each group. */
typedef bool NodeTest(const Node *node, const void *context);
void node_groups_gather(const NodeGroups *groups, NodeTest *test, const void *context,
                        NodeSet nodes);

/* Gives each node its group's value, unless that is `blank`. */
void node_groups_spread(const NodeGroups *groups, const uint16_t *values, uint16_t blank,
                        uint16_t *by_slot);
#endif
