#include "scheduler/node_standings.h"

#include "util/vector.h"

#include <string.h>

enum {
    NO_DEMERIT = WORST_DEMERIT + 1, /* the least of a block that has no node of the class */
    BLOCK_BITS = 17,                /* what a demerit leaves of 32: enough for 8 million nodes */
    FEW_CLASSES = 16, /* up to here, a vector pass for each beats one plain pass for all */
    ROW_ALIGNMENT = 16,
};

static inline uint16_t refused_unless(bool condition)
{
    return (uint16_t)(condition - 1);
}

VECTORIZED static void find_least(const uint16_t *demerits, const uint16_t *class_of, size_t blocks,
                                  uint16_t id, uint16_t *restrict by_block)
{
    for (size_t block = 0; block < blocks; block++) {
        uint16_t least = NO_DEMERIT;
#pragma GCC unroll 4
        for (size_t i = block * NODE_BLOCK, left = NODE_BLOCK; left > 0; i++, left--) {
            uint16_t demerit = demerits[i] | refused_unless(class_of[i] == id);
            least = MIN(least, demerit);
        }
        by_block[block] = least;
    }
}

/* The first place in a block, from `from` on, of a node that stands so; else NODE_BLOCK or more. */
VECTORIZED static uint16_t find_place(const uint16_t *demerits, const uint16_t *class_of,
                                      Standing standing, uint16_t from)
{
    uint16_t least = NODE_BLOCK;
#pragma GCC unroll 4
    for (uint16_t i = 0; i < (uint16_t)NODE_BLOCK; i++) {
        bool matches = (demerits[i] == standing.demerit) & (class_of[i] == standing.class);
        uint16_t distance = (uint16_t)(i - from) | refused_unless(matches); /* wraps before it */
        least = MIN(least, distance);
    }
    return from + least;
}

VECTORIZED static uint32_t count_members(const uint16_t *demerits, const uint16_t *class_of,
                                         size_t count, uint16_t id)
{
    uint32_t members = 0;
    for (size_t i = 0; i < count; i++)
        members += (class_of[i] == id) & !is_refused(demerits[i]);
    return members;
}

VECTORIZED static uint32_t find_best_block(const uint16_t *by_block, uint32_t count)
{
    uint32_t least = UINT32_MAX;
    for (uint32_t block = 0; block < count; block++)
        least = MIN(least, (uint32_t)by_block[block] << BLOCK_BITS | block);
    return least % (1U << BLOCK_BITS);
}

static uint16_t *least_of(const Standings *standings, uint32_t id)
{
    return standings->least + id * standings->stride;
}

static size_t padded_count(const Standings *standings)
{
    return standings->blocks * NODE_BLOCK;
}

void standings_clear(Standings *standings)
{
    g_aligned_free(standings->demerits);
    g_aligned_free(standings->own_class_of);
    g_free(standings->least);
    g_free(standings->classes);
    *standings = (Standings){0};
}

size_t standings_bytes(const Standings *standings)
{
    size_t arrays = standings->own_class_of ? 2 : 1;
    return sizeof(uint16_t) *
           (arrays * padded_count(standings) + standings->class_room * standings->stride);
}

static uint16_t *new_array_by_node(const Standings *standings)
{
    return g_aligned_alloc(padded_count(standings), sizeof(uint16_t), VECTOR_ALIGNMENT);
}

void standings_start(Standings *standings, const Partition *partition, size_t padded)
{
    if (!standings->demerits) {
        standings->blocks = padded / NODE_BLOCK;
        standings->stride = ((standings->blocks - 1) / ROW_ALIGNMENT + 1) * ROW_ALIGNMENT;
        standings->demerits = new_array_by_node(standings);
    }
    standings->class_of = partition->class_of;
    standings->class_count = 0;
    do /* refused nodes are in class 0, even if no other node is */
        standings_add_class(standings);
    while (standings->class_count < partition->class_count);
}

uint16_t *standings_own_classes(Standings *standings)
{
    if (!standings->own_class_of)
        standings->own_class_of = new_array_by_node(standings);
    standings->class_of = memcpy(standings->own_class_of, standings->class_of,
                                 padded_count(standings) * sizeof *standings->class_of);
    return standings->own_class_of;
}

uint32_t standings_add_class(Standings *standings)
{
    uint32_t id = standings->class_count++;
    if (id == standings->class_room) {
        standings->class_room = MAX(1, 2 * id);
        standings->classes = g_renew(NodeClass, standings->classes, standings->class_room);
        standings->least =
            g_renew(uint16_t, standings->least, standings->class_room * standings->stride);
    }
    standings->classes[id] = (NodeClass){.state = LEADER_OUTDATED};
    uint16_t *least = least_of(standings, id);
    for (size_t block = 0; block < standings->stride; block++)
        least[block] = NO_DEMERIT;
    return id;
}

static void search_blocks(Standings *standings, uint32_t id, size_t block, size_t count)
{
    size_t first = block * NODE_BLOCK;
    find_least(standings->demerits + first, standings->class_of + first, count, (uint16_t)id,
               least_of(standings, id) + block);
}

static inline void seek(Standings *standings, uint32_t id)
{
    if (standings->classes[id].state != LEADER_UNSOUGHT)
        return;
    search_blocks(standings, id, 0, standings->blocks);
    standings->classes[id].state = LEADER_OUTDATED;
}

static inline void join_class(Standings *standings, Standing standing, size_t block)
{
    uint16_t *least = least_of(standings, standing.class) + block;
    standings->classes[standing.class].population++;
    if (standing.demerit <= *least) {
        *least = standing.demerit;
        standings->classes[standing.class].state = LEADER_OUTDATED;
    }
}

static void leave_class(Standings *standings, Standing old, size_t block)
{
    standings->classes[old.class].population--;
    if (least_of(standings, old.class)[block] == old.demerit) {
        search_blocks(standings, old.class, block, 1);
        standings->classes[old.class].state = LEADER_OUTDATED;
    }
}

/* Looks at one block alone, as a search of them all is quicker than a long walk. */
static uint32_t early_member(const Standings *standings, uint32_t id)
{
    for (uint32_t i = 0; i < NODE_BLOCK; i++)
        if (standings->class_of[i] == id && !is_refused(standings->demerits[i]))
            return i;
    return NO_NODE;
}

void standings_fill(Standings *standings, bool counts_population)
{
    size_t count = padded_count(standings);
    if (standings->class_count > FEW_CLASSES) {
        for (size_t i = 0; i < count; i++)
            if (!is_refused(standings->demerits[i]))
                join_class(standings, standing_at(standings, i), i / NODE_BLOCK);
        return;
    }
    for (uint32_t id = 0; id < standings->class_count; id++) {
        NodeClass *class = &standings->classes[id];
        class->state = LEADER_UNSOUGHT;
        class->leader = early_member(standings, id);
        if (class->leader == NO_NODE)
            seek(standings, id);
        if (counts_population)
            class->population =
                count_members(standings->demerits, standings->class_of, count, (uint16_t)id);
    }
}

void standings_set(Standings *standings, size_t index, Standing standing)
{
    Standing old = standing_at(standings, index);
    if (standing.demerit == old.demerit && standing.class == old.class)
        return;
    seek(standings, old.class);
    seek(standings, standing.class);
    standings->demerits[index] = standing.demerit;
    if (standing.class != old.class)
        standings->own_class_of[index] = standing.class;
    if (!is_refused(old.demerit))
        leave_class(standings, old, index / NODE_BLOCK);
    if (!is_refused(standing.demerit))
        join_class(standings, standing, index / NODE_BLOCK);
}

/* The first node of the block that stands so, from a place on; else one beyond the block. */
static uint32_t find_in_block(const Standings *standings, size_t block, Standing standing,
                              size_t from)
{
    size_t first = block * NODE_BLOCK;
    return (uint32_t)first + find_place(standings->demerits + first, standings->class_of + first,
                                        standing, (uint16_t)from);
}

uint32_t standings_leader(Standings *standings, uint32_t id)
{
    NodeClass *class = &standings->classes[id];
    if (class->state >= LEADER_FOUND)
        return class->leader;
    seek(standings, id);
    const uint16_t *least = least_of(standings, id);
    size_t block = find_best_block(least, (uint32_t)standings->stride);
    Standing standing = {(uint16_t)id, least[block]};
    class->state = LEADER_FOUND;
    class->leader =
        standing.demerit == NO_DEMERIT ? NO_NODE : find_in_block(standings, block, standing, 0);
    return class->leader;
}

uint32_t standings_next_equal(const Standings *standings, uint32_t leader)
{
    Standing standing = standing_at(standings, leader);
    size_t block = leader / NODE_BLOCK;
    uint32_t next = find_in_block(standings, block, standing, leader % NODE_BLOCK + 1);
    if (next / NODE_BLOCK == block)
        return next;
    const uint16_t *least = least_of(standings, standing.class);
    while (++block < standings->blocks)
        if (least[block] == standing.demerit)
            return find_in_block(standings, block, standing, 0);
    return leader;
}
