#include "scheduler/node/node_set.h"

#include "util/vector.h"

#include <string.h>

NodeSet node_set_empty(size_t node_count, Arena *arena)
{
    size_t length = node_count / NODES_IN_WORD + 1;
    return (NodeSet){ARENA_NEW(arena, uint64_t, length), length};
}

NodeSet node_set_full(size_t node_count, Arena *arena)
{
    NodeSet set = node_set_empty(node_count, arena);
    memset(set.words, 0xff, set.length * sizeof *set.words);
    set.words[set.length - 1] = (UINT64_C(1) << node_count % NODES_IN_WORD) - 1;
    return set;
}

NodeSet node_set_copy(NodeSet set, Arena *arena)
{
    return (NodeSet){arena_copy(arena, set.words, set.length * sizeof *set.words), set.length};
}

void node_set_unite(NodeSet set, NodeSet other)
{
    for (size_t i = 0; i < set.length; i++)
        set.words[i] |= other.words[i];
}

void node_set_intersect(NodeSet set, NodeSet other)
{
    for (size_t i = 0; i < set.length; i++)
        set.words[i] &= other.words[i];
}

void node_set_subtract(NodeSet set, NodeSet other)
{
    for (size_t i = 0; i < set.length; i++)
        set.words[i] &= ~other.words[i];
}

VECTORIZED static size_t count_node_bits(const uint64_t *words, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += (size_t)__builtin_popcountll(words[i]);
    return count;
}

size_t node_set_count(NodeSet set)
{
    return count_node_bits(set.words, set.length);
}

bool node_set_seek(NodeSet set, size_t *index)
{
    uint64_t mask = UINT64_MAX << *index % NODES_IN_WORD;
    for (size_t i = *index / NODES_IN_WORD; i < set.length; i++, mask = UINT64_MAX) {
        if (set.words[i] & mask) {
            *index = i * NODES_IN_WORD + (size_t)__builtin_ctzll(set.words[i] & mask);
            return true;
        }
    }
    return false;
}
