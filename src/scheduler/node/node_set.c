#include "scheduler/node/node_set.h"

#include "util/vector.h"

NodeSet node_set_empty(size_t node_count, Arena *arena)
{
    size_t length = node_count / NODES_IN_WORD + 1;
    return (NodeSet){ARENA_NEW(arena, uint64_t, length), length};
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

bool node_set_divides(NodeSet set, NodeSet other)
{
    uint64_t inside = 0, outside = 0;
    for (size_t i = 0; i < set.length && !(inside && outside); i++) {
        inside |= other.words[i] & set.words[i];
        outside |= other.words[i] & ~set.words[i];
    }
    return inside && outside;
}

VECTORIZED static void assign_by_bits(const uint64_t *words, size_t length, uint16_t value,
                                      uint16_t *restrict values)
{
    enum { LANES = 16 };
    static const uint16_t bits[LANES] = {0x1,    0x2,    0x4,    0x8,   0x10,  0x20,
                                         0x40,   0x80,   0x100,  0x200, 0x400, 0x800,
                                         0x1000, 0x2000, 0x4000, 0x8000};
    for (size_t i = 0; i < length; i++) {
        uint16_t *lanes = values + i * NODES_IN_WORD;
        for (uint64_t word = words[i]; word; word >>= LANES, lanes += LANES) {
#pragma GCC unroll 1
            for (size_t lane = 0; lane < LANES; lane++) {
                uint16_t mask = (uint16_t)word & bits[lane] ? UINT16_MAX : 0;
                lanes[lane] ^= (lanes[lane] ^ value) & mask;
            }
        }
    }
}

void node_set_assign(NodeSet set, uint16_t value, uint16_t *values)
{
    assign_by_bits(set.words, set.length, value, values);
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
