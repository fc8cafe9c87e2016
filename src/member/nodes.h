/* nodes.h - what happens to nodes: they come, change and go. */
#ifndef BERTH_MEMBER_NODES_H
#define BERTH_MEMBER_NODES_H
#include "state/state.h"

void node_changed(Engine *engine, Entry *entry); /* also makes the node */
void node_describe(Engine *engine, Node *node, const Object *object);
/* This looks at every binding, so nodes that go together are given together. */
void nodes_delete(Engine *engine, Entry *const *entries, size_t count);
void node_set_outage(Engine *engine, Node *node, Outage outage); /* for node_lifecycle.c */

GPtrArray *node_pods_by_age(const Node *node);       /* without reserved room */
NodeTimers *node_timers(Engine *engine, Node *node); /* made if need be */
TaintTimes node_taint_times(const Engine *engine, const Node *node);

void node_watch_storage(Engine *engine, Node *node);
void node_check_storage(Engine *engine, NodeTimers *timers);

/* Before a pod changes and after, once the fleet has `roomless_pods`. */
void nodes_count_roomless_pod(Engine *engine, Pod *pod, int change);
#endif
