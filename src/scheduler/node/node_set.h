/* node_set.h - a set of a snapshot's nodes, with a bit for each slot. */
#ifndef BERTH_SCHEDULER_NODE_NODE_SET_H
#define BERTH_SCHEDULER_NODE_NODE_SET_H
#include "util/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum { NODES_IN_WORD = 64 };

/* A copy of the struct is the same set. Sets that meet must be of one snapshot. */
typedef struct {
    uint64_t *words;
    size_t length;
} NodeSet;

NodeSet node_set_empty(size_t node_count, Arena *arena);
NodeSet node_set_copy(NodeSet set, Arena *arena);

void node_set_unite(NodeSet set, NodeSet other);
void node_set_intersect(NodeSet set, NodeSet other);
void node_set_subtract(NodeSet set, NodeSet other);
size_t node_set_count(NodeSet set);
bool node_set_divides(NodeSet set,
                      NodeSet other); /* it has some of the other's nodes, but not all */

/* Sets the values of its nodes, in an array that is padded to whole words. */
void node_set_assign(NodeSet set, uint16_t value, uint16_t *values);

/* Moves the slot up to the first that is in the set. False if there is none. */
static inline bool node_set_seek(NodeSet set, size_t *slot)
{
    uint64_t mask = UINT64_MAX << *slot % NODES_IN_WORD;
    for (size_t i = *slot / NODES_IN_WORD; i < set.length; i++, mask = UINT64_MAX) {
        if (set.words[i] & mask) {
            *slot = i * NODES_IN_WORD + (size_t)__builtin_ctzll(set.words[i] & mask);
            return true;
        }
    }
    return false;
}

static inline bool node_set_is_empty(NodeSet set)
{
    return !node_set_seek(set, &(size_t){0});
}

static inline bool node_set_has(NodeSet set, size_t slot)
{
    return set.words[slot / NODES_IN_WORD] >> slot % NODES_IN_WORD & 1;
}

static inline void node_set_add(NodeSet set, size_t slot)
{
    set.words[slot / NODES_IN_WORD] |= UINT64_C(1) << slot % NODES_IN_WORD;
}

static inline void node_set_remove(NodeSet set, size_t slot)
{
    set.words[slot / NODES_IN_WORD] &= ~(UINT64_C(1) << slot % NODES_IN_WORD);
}
#endif
