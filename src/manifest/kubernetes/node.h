/* node.h - nodes, written one by one or made by a NodePool. */
#ifndef BERTH_MANIFEST_KUBERNETES_NODE_H
#define BERTH_MANIFEST_KUBERNETES_NODE_H
#include "manifest/fields/context.h"
#include "model/kubernetes.h"

/* The spec and status of a Node or of a pool's template. */
NodeSpec node_read(Decoder *decoder, Value *node);

const Amount *amounts_find(Amounts amounts, const char *resource); /* tells a zero from none */

void kubelet_check(Decoder *decoder, Value *kubelet);
/* What is left of a capacity once the kubelet, which may be NULL, has kept its part. */
int64_t kubelet_allocatable(const Value *kubelet, Sym resource, int64_t capacity);

size_t node_pool_count(const NodePool *nodes);
/* Makes a Node of `node`, which is a copy of the pool's object but for its name. */
void node_pool_make_node(Pool *pool, Object *node, size_t index);
/* Turns the pool's manifest into that of a node with no name or labels yet. */
Value *node_pool_node_source(Arena *arena, Value *pool_source, const NodeSpec *spec);

/* The part of object_follow_change() that is for a Node. */
void node_follow_change(Arena *arena, const Object *old, Value *source);
#endif
