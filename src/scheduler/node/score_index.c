/* score_index.c - keeps each class's lowest penalty for each block of nodes, so that a change
 * searches one block. */
#include "scheduler/node/score_index.h"

#include "util/vector.h"

#include <string.h>

enum {
    NO_PENALTY = WORST_PENALTY + 1, /* the minimum of a block with no node of the class */
    BLOCK_BITS = 17,                /* the rest of 32 bits after a penalty: 8 million nodes */
    ROW_ALIGNMENT = 16,
};

static inline uint16_t infeasible_unless(bool condition)
{
    return (uint16_t)(condition - 1);
}

VECTORIZED static void find_least(const uint16_t *penalties, const uint16_t *class_of,
                                  size_t blocks, uint16_t id, uint16_t *restrict by_block)
{
    for (size_t block = 0; block < blocks; block++) {
        uint16_t least = NO_PENALTY;
#pragma GCC unroll 4
        for (size_t i = block * NODE_BLOCK, left = NODE_BLOCK; left > 0; i++, left--) {
            uint16_t penalty = penalties[i] | infeasible_unless(class_of[i] == id);
            least = MIN(least, penalty);
        }
        by_block[block] = least;
    }
}

/* Returns the first offset in a block, at or after `from`, that has this entry. If there is none,
 * the result is NODE_BLOCK or more. */
VECTORIZED static uint16_t find_offset(const uint16_t *penalties, const uint16_t *class_of,
                                       IndexEntry entry, uint16_t from)
{
    uint16_t least = NODE_BLOCK;
#pragma GCC unroll 4
    for (uint16_t i = 0; i < (uint16_t)NODE_BLOCK; i++) {
        bool matches = (penalties[i] == entry.penalty) & (class_of[i] == entry.class);
        uint16_t distance =
            (uint16_t)(i - from) | infeasible_unless(matches); /* wraps below `from` */
        least = MIN(least, distance);
    }
    return from + least;
}

VECTORIZED static uint32_t count_members(const uint16_t *penalties, const uint16_t *class_of,
                                         size_t count, uint16_t id)
{
    enum { RUN = 1 << 15 }; /* so many are counted in 16 bits, which is twice as fast */
    uint32_t members = 0;
    for (size_t first = 0; first < count; first += RUN) {
        uint16_t in_run = 0;
        for (size_t i = first, end = MIN(count, first + RUN); i < end; i++)
            in_run += (class_of[i] == id) & !is_infeasible(penalties[i]);
        members += in_run;
    }
    return members;
}

VECTORIZED static uint32_t find_best_block(const uint16_t *by_block, uint32_t count)
{
    uint32_t least = UINT32_MAX;
    for (uint32_t block = 0; block < count; block++)
        least = MIN(least, (uint32_t)by_block[block] << BLOCK_BITS | block);
    return least % (1U << BLOCK_BITS);
}

static uint16_t *least_of(const ScoreIndex *score_index, uint32_t id)
{
    return score_index->least + id * score_index->stride;
}

static size_t padded_count(const ScoreIndex *score_index)
{
    return score_index->blocks * NODE_BLOCK;
}

void score_index_clear(ScoreIndex *score_index)
{
    g_aligned_free(score_index->penalties);
    g_aligned_free(score_index->own_class_of);
    g_free(score_index->least);
    g_free(score_index->classes);
    *score_index = (ScoreIndex){0};
}

size_t score_index_bytes(const ScoreIndex *score_index)
{
    size_t arrays = score_index->own_class_of ? 2 : 1;
    return sizeof(uint16_t) *
           (arrays * padded_count(score_index) + score_index->class_capacity * score_index->stride);
}

static uint16_t *new_array_by_node(const ScoreIndex *score_index)
{
    return g_aligned_alloc(padded_count(score_index), sizeof(uint16_t), VECTOR_ALIGNMENT);
}

void score_index_start(ScoreIndex *score_index, const Partition *partition)
{
    score_index->snapshot = partition->groups.snapshot;
    if (!score_index->penalties) {
        score_index->blocks = score_index->snapshot->padded / NODE_BLOCK;
        score_index->stride = ((score_index->blocks - 1) / ROW_ALIGNMENT + 1) * ROW_ALIGNMENT;
        score_index->penalties = new_array_by_node(score_index);
    }
    score_index->class_of = partition->class_of;
    score_index->class_count = 0;
    do /* refused nodes are in class 0, even if no other node is */
        score_index_add_class(score_index);
    while (score_index->class_count < partition->class_count);
}

uint16_t *score_index_own_classes(ScoreIndex *score_index)
{
    if (!score_index->own_class_of)
        score_index->own_class_of = new_array_by_node(score_index);
    score_index->class_of = memcpy(score_index->own_class_of, score_index->class_of,
                                   padded_count(score_index) * sizeof *score_index->class_of);
    return score_index->own_class_of;
}

uint32_t score_index_add_class(ScoreIndex *score_index)
{
    uint32_t id = score_index->class_count++;
    if (id == score_index->class_capacity) {
        score_index->class_capacity = MAX(1, 2 * id);
        score_index->classes =
            g_renew(NodeClass, score_index->classes, score_index->class_capacity);
        score_index->least = g_renew(uint16_t, score_index->least,
                                     score_index->class_capacity * score_index->stride);
    }
    score_index->classes[id] = (NodeClass){.state = LEADER_OUTDATED};
    uint16_t *least = least_of(score_index, id);
    for (size_t block = 0; block < score_index->stride; block++)
        least[block] = NO_PENALTY;
    return id;
}

static void search_blocks(ScoreIndex *score_index, uint32_t id, size_t block, size_t count)
{
    size_t first = block * NODE_BLOCK;
    find_least(score_index->penalties + first, score_index->class_of + first, count, (uint16_t)id,
               least_of(score_index, id) + block);
}

static inline void ensure_searched(ScoreIndex *score_index, uint32_t id)
{
    if (score_index->classes[id].state != LEADER_UNSEARCHED)
        return;
    search_blocks(score_index, id, 0, score_index->blocks);
    score_index->classes[id].state = LEADER_OUTDATED;
}

static inline void join_class(ScoreIndex *score_index, IndexEntry entry, size_t block)
{
    uint16_t *least = least_of(score_index, entry.class) + block;
    score_index->classes[entry.class].population++;
    if (entry.penalty <= *least) {
        *least = entry.penalty;
        score_index->classes[entry.class].state = LEADER_OUTDATED;
    }
}

static void leave_class(ScoreIndex *score_index, IndexEntry old, size_t block)
{
    score_index->classes[old.class].population--;
    if (least_of(score_index, old.class)[block] == old.penalty) {
        search_blocks(score_index, old.class, block, 1);
        score_index->classes[old.class].state = LEADER_OUTDATED;
    }
}

/* Looks only in the first block, because a vector search of all is faster than a long walk. */
static uint32_t member_in_first_block(const ScoreIndex *score_index, uint32_t id)
{
    for (uint32_t i = 0; i < NODE_BLOCK; i++)
        if (score_index->class_of[i] == id && !is_infeasible(score_index->penalties[i]))
            return i;
    return NO_NODE;
}

static void fill_in_one_pass(ScoreIndex *score_index)
{
    const ScoreIndex index = *score_index; /* a copy stays in registers */
    for (size_t i = 0; i < padded_count(&index); i++) {
        IndexEntry entry = score_index_at(&index, i);
        uint16_t *least = least_of(&index, entry.class) + i / NODE_BLOCK;
        *least = MIN(*least, entry.penalty);
        index.classes[entry.class].population += !is_infeasible(entry.penalty);
    }
}

void score_index_fill(ScoreIndex *score_index, bool counts_population)
{
    size_t count = padded_count(score_index);
    if (score_index->class_count > FEW_CLASSES) {
        fill_in_one_pass(score_index);
        return;
    }
    for (uint32_t id = 0; id < score_index->class_count; id++) {
        NodeClass *class = &score_index->classes[id];
        class->state = LEADER_UNSEARCHED;
        class->leader = member_in_first_block(score_index, id);
        if (class->leader == NO_NODE || score_index->snapshot->late->len)
            ensure_searched(score_index, id);
        if (counts_population)
            class->population =
                count_members(score_index->penalties, score_index->class_of, count, (uint16_t)id);
    }
}

void score_index_set(ScoreIndex *score_index, size_t index, IndexEntry entry)
{
    IndexEntry old = score_index_at(score_index, index);
    if (entry.penalty == old.penalty && entry.class == old.class)
        return;
    ensure_searched(score_index, old.class);
    ensure_searched(score_index, entry.class);
    score_index->penalties[index] = entry.penalty;
    if (entry.class != old.class)
        score_index->own_class_of[index] = entry.class;
    if (!is_infeasible(old.penalty))
        leave_class(score_index, old, index / NODE_BLOCK);
    if (!is_infeasible(entry.penalty))
        join_class(score_index, entry, index / NODE_BLOCK);
}

/* Like find_offset(), but returns a node index. */
static uint32_t find_in_block(const ScoreIndex *score_index, size_t block, IndexEntry entry,
                              size_t from)
{
    size_t first = block * NODE_BLOCK;
    return (uint32_t)first + find_offset(score_index->penalties + first,
                                         score_index->class_of + first, entry, (uint16_t)from);
}

/* A node that joined late may win the tie against the first slot with this entry. */
static uint32_t winner_of_tie(const ScoreIndex *score_index, uint32_t first, IndexEntry entry)
{
    const NodeSnapshot *snapshot = score_index->snapshot;
    for (guint i = 0; i < snapshot->late->len; i++) {
        uint32_t late = g_array_index(snapshot->late, uint32_t, i);
        if (score_index->penalties[late] == entry.penalty &&
            score_index->class_of[late] == entry.class)
            return node_wins_tie(snapshot->nodes[late], snapshot->nodes[first]) ? late : first;
    }
    return first;
}

uint32_t score_index_leader(ScoreIndex *score_index, uint32_t id)
{
    NodeClass *class = &score_index->classes[id];
    if (class->state >= LEADER_FOUND)
        return class->leader;
    ensure_searched(score_index, id);
    const uint16_t *least = least_of(score_index, id);
    size_t block = find_best_block(least, (uint32_t)score_index->stride);
    IndexEntry entry = {(uint16_t)id, least[block]};
    class->state = LEADER_FOUND;
    class->leader =
        entry.penalty == NO_PENALTY
            ? NO_NODE
            : winner_of_tie(score_index, find_in_block(score_index, block, entry, 0), entry);
    return class->leader;
}

uint32_t score_index_next_equal(const ScoreIndex *score_index, uint32_t leader)
{
    IndexEntry entry = score_index_at(score_index, leader);
    size_t block = leader / NODE_BLOCK;
    uint32_t next = find_in_block(score_index, block, entry, leader % NODE_BLOCK + 1);
    if (next / NODE_BLOCK == block)
        return next;
    const uint16_t *least = least_of(score_index, entry.class);
    while (++block < score_index->blocks)
        if (least[block] == entry.penalty)
            return find_in_block(score_index, block, entry, 0);
    return leader;
}
