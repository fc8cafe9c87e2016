/* node_lifecycle.h - a machine that stops, and how Kubernetes comes to act on it. It follows the
 * node lifecycle controller. */
#ifndef BERTH_MEMBER_NODE_LIFECYCLE_H
#define BERTH_MEMBER_NODE_LIFECYCLE_H
#include "state/state.h"

#define NODE_MONITOR_GRACE (50 * SECOND)

void node_fail(Engine *engine, Node *node, bool is_out_of_service);
void node_recover(Engine *engine, Node *node);
void node_take_as_unreachable(Engine *engine, Node *node); /* its object says that it is */
void node_notice_outage(Engine *engine, Node *node);
void node_lifecycle_review_zones(Engine *engine, Member *member);

Time node_down_since(const Engine *engine, const Node *node); /* it must be down */
bool node_gives_up_pods(const Node *node); /* those that terminate are deleted by force */
#endif
