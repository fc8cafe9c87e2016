#include "scheduler/node_ranking.h"

#include "util/vector.h"

#include <string.h>

enum {
    NO_LEADER = WORST_DEMERIT + 1,
    BLOCK_BITS = 17,       /* what a demerit leaves of 32: enough for 8 million nodes */
    FEW_CLASSES = 16,      /* up to here, a vector pass for each beats one plain pass for all */
    NODES_PER_CHANGE = 64, /* a vector pass over so many costs as much as rating one */
    LEADER_ALIGNMENT = 16,
};

/* Where a node stands. */
typedef struct {
    uint16_t class, demerit;
} Standing;

void ranking_clear(Ranking *ranking)
{
    g_aligned_free(ranking->demerits);
    g_aligned_free(ranking->counted_class_of);
    g_free(ranking->leaders);
    g_free(ranking->classes);
    g_free(ranking->by_node);
    g_free(ranking->counts);
    *ranking = (Ranking){0};
}

void ranking_forget(Ranking *ranking)
{
    ranking->partition = NULL;
}

size_t ranking_bytes(const Ranking *ranking)
{
    size_t arrays = ranking->counted_class_of ? 2 : 1;
    return sizeof(uint16_t) *
           (arrays * ranking->blocks * NODE_BLOCK + ranking->class_room * ranking->stride);
}

static inline uint16_t refused_unless(bool condition)
{
    return (uint16_t)(condition - 1);
}

VECTORIZED static void find_leaders(const uint16_t *demerits, const uint16_t *class_of,
                                    size_t blocks, uint16_t id, uint16_t *restrict leaders)
{
    for (size_t block = 0; block < blocks; block++) {
        uint16_t least = NO_LEADER;
#pragma GCC unroll 4
        for (size_t i = block * NODE_BLOCK, left = NODE_BLOCK; left > 0; i++, left--) {
            uint16_t demerit = demerits[i] | refused_unless(class_of[i] == id);
            least = MIN(least, demerit);
        }
        leaders[block] = least;
    }
}

/* The first place in a block, from `from` on, of a node that stands so; else NODE_BLOCK or more. */
VECTORIZED static uint16_t find_place(const uint16_t *demerits, const uint16_t *class_of,
                                      Standing standing, uint16_t from)
{
    uint16_t least = NODE_BLOCK;
#pragma GCC unroll 4
    for (uint16_t i = 0; i < NODE_BLOCK; i++) {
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

VECTORIZED static uint32_t find_best_block(const uint16_t *leaders, uint32_t count)
{
    uint32_t least = UINT32_MAX;
    for (uint32_t block = 0; block < count; block++)
        least = MIN(least, (uint32_t)leaders[block] << BLOCK_BITS | block);
    return least % (1U << BLOCK_BITS);
}

static uint16_t *leaders_of(const Ranking *ranking, uint32_t id)
{
    return ranking->leaders + id * ranking->stride;
}

static Standing standing_of(const Ranking *ranking, size_t index)
{
    return (Standing){ranking->class_of[index], ranking->demerits[index]};
}

static void make_room_for_classes(Ranking *ranking, uint32_t count)
{
    if (count > ranking->class_room) {
        ranking->class_room = MAX(count, 2 * ranking->class_room);
        ranking->classes = g_renew(NodeClass, ranking->classes, ranking->class_room);
        ranking->leaders =
            g_renew(uint16_t, ranking->leaders, ranking->class_room * ranking->stride);
    }
    if (ranking->by_node_count)
        ranking->counts =
            g_renew(int64_t, ranking->counts, ranking->class_room * ranking->by_node_count);
}

static int64_t *counts_of(const Ranking *ranking, uint32_t id)
{
    return ranking->counts + id * ranking->by_node_count;
}

static uint32_t add_class(Ranking *ranking)
{
    uint32_t id = ranking->class_count++;
    make_room_for_classes(ranking, ranking->class_count);
    ranking->classes[id] = (NodeClass){0};
    uint16_t *leaders = leaders_of(ranking, id);
    for (size_t block = 0; block < ranking->stride; block++)
        leaders[block] = NO_LEADER;
    for (size_t i = 0; i < ranking->by_node_count; i++)
        counts_of(ranking, id)[i] = 0;
    return id;
}

static int64_t count_at(const Tally *tally, size_t index)
{
    return tally->counts[tally->domains->of[index]];
}

static bool has_counts_of(const Ranking *ranking, uint32_t id, size_t index)
{
    for (size_t i = 0; i < ranking->by_node_count; i++)
        if (counts_of(ranking, id)[i] != count_at(ranking->by_node[i], index))
            return false;
    return true;
}

/* The class, within that part of the partition, of the nodes with this node's counts. */
static uint32_t class_for(Ranking *ranking, uint32_t part, size_t index)
{
    if (has_counts_of(ranking, part, index))
        return part;
    uint32_t vacant = 0;
    for (uint32_t id = ranking->classes[part].next; id; id = ranking->classes[id].next) {
        if (has_counts_of(ranking, id, index))
            return id;
        if (ranking->filled && ranking->classes[id].population == 0)
            vacant = id;
    }
    if (!vacant && ranking->class_count == MOST_CLASSES) {
        ranking->usable = false;
        return part;
    }
    if (!vacant) {
        vacant = add_class(ranking);
        ranking->classes[vacant].next = ranking->classes[part].next;
        ranking->classes[part].next = vacant;
    }
    for (size_t i = 0; i < ranking->by_node_count; i++)
        counts_of(ranking, vacant)[i] = count_at(ranking->by_node[i], index);
    return vacant;
}

static Standing exact_standing(Ranking *ranking, const Panel *panel, const Node *node)
{
    size_t index = node->index;
    Standing standing = {ranking->partition->class_of[index], ranking->partition->demerits[index]};
    if (is_refused(standing.demerit) || seats_filter(panel->load_filters, node).refusal)
        return (Standing){standing.class, NODE_REFUSED};
    if (ranking->by_node_count)
        standing.class = (uint16_t)class_for(ranking, standing.class, index);
    standing.demerit -= seats_score(panel->load_scorers, node);
    return standing;
}

static void leave_class(Ranking *ranking, Standing old, size_t block)
{
    uint16_t *leader = leaders_of(ranking, old.class) + block;
    ranking->classes[old.class].population--;
    if (*leader == old.demerit) {
        size_t first = block * NODE_BLOCK;
        find_leaders(ranking->demerits + first, ranking->class_of + first, 1, old.class, leader);
        ranking->classes[old.class].knowledge = LEADER_UNKNOWN;
    }
}

static inline void join_class(Ranking *ranking, Standing standing, size_t block)
{
    uint16_t *leader = leaders_of(ranking, standing.class) + block;
    ranking->classes[standing.class].population++;
    if (standing.demerit <= *leader) {
        *leader = standing.demerit;
        ranking->classes[standing.class].knowledge = LEADER_UNKNOWN;
    }
}

static void set_standing(Ranking *ranking, size_t index, Standing standing)
{
    Standing old = standing_of(ranking, index);
    if (standing.demerit == old.demerit && standing.class == old.class)
        return;
    ranking->demerits[index] = standing.demerit;
    if (ranking->by_node_count)
        ranking->counted_class_of[index] = standing.class;
    if (!is_refused(old.demerit))
        leave_class(ranking, old, index / NODE_BLOCK);
    if (!is_refused(standing.demerit))
        join_class(ranking, standing, index / NODE_BLOCK);
}

static void rate_exactly(Ranking *ranking, const Panel *panel, const Node *node)
{
    set_standing(ranking, node->index, exact_standing(ranking, panel, node));
}

static void reward_by_load(const uint16_t *unloaded, uint16_t *result, const Panel *panel)
{
    const NodeFacts *facts = panel->subject.facts;
    LoadEstimate load = {.unloaded = unloaded, .result = result, .count = facts->padded};
    FOR_EACH (seat, panel->load_scorers) {
        const NodePlugin *plugin = seat->plugin;
        if (plugin->estimate && plugin->estimate(seat->state, (uint16_t)seat->weight, &load))
            continue;
        uint16_t *demerits = estimate_demerits(&load);
        for (size_t i = 0; i < facts->count; i++)
            demerits[i] -= seats_score((Seats){seat, 1}, facts->nodes[i]);
    }
    estimate_finish(&load);
}

static void refuse_by_load(uint16_t *demerits, const Panel *panel)
{
    const NodeFacts *facts = panel->subject.facts;
    FOR_EACH (seat, panel->load_filters) {
        if (seat->plugin->sieve) {
            seat->plugin->sieve(seat->state, demerits);
            continue;
        }
        for (size_t i = 0; i < facts->count; i++)
            if (seat->plugin->filter(seat->state, facts->nodes[i]))
                demerits[i] = NODE_REFUSED;
    }
}

static void fill_classes(Ranking *ranking)
{
    size_t count = ranking->blocks * NODE_BLOCK;
    if (ranking->class_count > FEW_CLASSES) {
        for (size_t i = 0; i < count; i++)
            if (!is_refused(ranking->demerits[i]))
                join_class(ranking, standing_of(ranking, i), i / NODE_BLOCK);
        return;
    }
    for (uint32_t id = 0; id < ranking->class_count; id++) {
        find_leaders(ranking->demerits, ranking->class_of, ranking->blocks, (uint16_t)id,
                     leaders_of(ranking, id));
        if (ranking->tallies)
            ranking->classes[id].population =
                count_members(ranking->demerits, ranking->class_of, count, (uint16_t)id);
    }
}

static uint16_t *new_array_by_node(const Ranking *ranking)
{
    return g_aligned_alloc(ranking->blocks * NODE_BLOCK, sizeof(uint16_t), VECTOR_ALIGNMENT);
}

static void move_counted_nodes(Ranking *ranking)
{
    const uint16_t *parts = ranking->partition->class_of;
    if (!ranking->counted_class_of)
        ranking->counted_class_of = new_array_by_node(ranking);
    ranking->class_of =
        memcpy(ranking->counted_class_of, parts, ranking->blocks * NODE_BLOCK * sizeof *parts);
    for (size_t t = 0; t < ranking->by_node_count; t++) {
        const Tally *tally = ranking->by_node[t];
        for (size_t i = 0, left = tally->occupied; left > 0; i++) {
            if (!count_at(tally, i))
                continue;
            left--;
            if (!is_refused(ranking->demerits[i]))
                ranking->counted_class_of[i] = (uint16_t)class_for(ranking, parts[i], i);
        }
    }
}

static bool scores_fit(const Panel *panel)
{
    int64_t most = 0;
    FOR_EACH (seat, panel->bonus_scorers)
        most += MAX_NODE_SCORE * seat->weight;
    FOR_EACH (seat, panel->load_scorers)
        most += MAX_NODE_SCORE * seat->weight;
    return most <= WORST_DEMERIT;
}

static void take_tallies(Ranking *ranking, const Panel *panel, Partition *partition, Arena *arena)
{
    ranking->tallies = panel->subject.tallies;
    ranking->by_node_count = 0;
    for (const Tally *tally = ranking->tallies; tally; tally = tally->older) {
        partition = partition_split(partition, tally->domains, panel->subject.facts, arena);
        if (tally->domains->per_node) {
            ranking->by_node = g_renew(const Tally *, ranking->by_node, ranking->by_node_count + 1);
            ranking->by_node[ranking->by_node_count++] = tally;
        }
    }
    ranking->partition = partition;
    ranking->usable = partition->usable && scores_fit(panel);
}

static void build(Ranking *ranking, const Panel *panel, Partition *partition, Arena *arena)
{
    const NodeFacts *facts = panel->subject.facts;
    ranking->seen = facts->cluster->table->changes;
    take_tallies(ranking, panel, partition, arena);
    if (!ranking->usable)
        return;
    if (!ranking->demerits) {
        ranking->blocks = facts->padded / NODE_BLOCK;
        ranking->stride = ((ranking->blocks - 1) / LEADER_ALIGNMENT + 1) * LEADER_ALIGNMENT;
        ranking->demerits = new_array_by_node(ranking);
    }
    ranking->class_count = 0;
    ranking->filled = false;
    while (ranking->class_count < ranking->partition->class_count)
        add_class(ranking);
    reward_by_load(partition->demerits, ranking->demerits, panel);
    refuse_by_load(ranking->demerits, panel);
    ranking->class_of = ranking->partition->class_of;
    if (ranking->by_node_count)
        move_counted_nodes(ranking);
    fill_classes(ranking);
    ranking->filled = true;
}

bool ranking_is_stale(const Ranking *ranking, const Panel *panel)
{
    const NodeFacts *facts = panel->subject.facts;
    const NodeTable *table = facts->cluster->table;
    return !ranking->partition || ranking->tallies != panel->subject.tallies ||
           table->changes - ranking->seen > facts->count / NODES_PER_CHANGE + 4 ||
           !node_table_remembers(table, ranking->seen);
}

bool ranking_refresh(Ranking *ranking, const Panel *panel, Partition *partition, Arena *arena)
{
    const NodeTable *table = panel->subject.facts->cluster->table;
    if (ranking_is_stale(ranking, panel))
        build(ranking, panel, partition, arena);
    for (; ranking->usable && ranking->seen < table->changes; ranking->seen++)
        rate_exactly(ranking, panel, node_table_change(table, ranking->seen)->node);
    return ranking->usable;
}

static size_t place_in_block(const Ranking *ranking, size_t block, Standing standing, size_t from)
{
    size_t first = block * NODE_BLOCK;
    return find_place(ranking->demerits + first, ranking->class_of + first, standing,
                      (uint16_t)from);
}

/* Where many nodes are equal, the next pod will go to the first of them after the winner. */
static size_t likely_successor(const Ranking *ranking, size_t winner)
{
    Standing standing = standing_of(ranking, winner);
    size_t block = winner / NODE_BLOCK;
    size_t place = place_in_block(ranking, block, standing, winner % NODE_BLOCK + 1);
    if (place < NODE_BLOCK)
        return block * NODE_BLOCK + place;
    const uint16_t *leaders = leaders_of(ranking, standing.class);
    while (++block < ranking->blocks)
        if (leaders[block] == standing.demerit)
            return block * NODE_BLOCK + place_in_block(ranking, block, standing, 0);
    return winner;
}

/* Waiting for a node to come from memory would be a fifth of a decision. */
static void fetch_ahead(const Ranking *ranking, Node *const *nodes, size_t winner)
{
    const char *next = (const char *)nodes[likely_successor(ranking, winner)];
    for (size_t at = 0; at < sizeof(Node); at += VECTOR_ALIGNMENT)
        __builtin_prefetch(next + at);
    __builtin_prefetch(next + sizeof(Node) - 1);
    __builtin_prefetch(nodes[winner]->pods.first); /* binding a pod will need it */
}

/* By the demerits as they are. NULL if the class is empty. */
static Node *leader_of(Ranking *ranking, Node *const *nodes, uint32_t id)
{
    NodeClass *class = &ranking->classes[id];
    if (class->knowledge != LEADER_UNKNOWN)
        return class->leader;
    class->knowledge = LEADER_FOUND;
    const uint16_t *leaders = leaders_of(ranking, id);
    size_t block = find_best_block(leaders, (uint32_t)ranking->stride);
    if (leaders[block] == NO_LEADER)
        return class->leader = NULL;
    Standing standing = {(uint16_t)id, leaders[block]};
    size_t index = block * NODE_BLOCK + place_in_block(ranking, block, standing, 0);
    if (class->has_won)
        fetch_ahead(ranking, nodes, index);
    return class->leader = nodes[index];
}

/* Corrects the leader until one was not overrated. */
static Node *checked_leader_of(Ranking *ranking, const Panel *panel, uint32_t id)
{
    for (;;) {
        Node *node = leader_of(ranking, panel->subject.facts->nodes, id);
        if (!node || ranking->classes[id].knowledge == LEADER_CHECKED)
            return node;
        ranking->classes[id].knowledge = LEADER_CHECKED;
        rate_exactly(ranking, panel, node);
    }
}

/* Takes out the nodes that are kept for others, and lists them. */
static GSList *bar_kept_nodes(Ranking *ranking, Panel *panel, const Pod *pod)
{
    GSList *barred = NULL;
    LINKS_FOR_EACH (nominee, panel->subject.facts->cluster->nominees, Pod, on_node) {
        Node *node = nominee->node;
        if (!is_refused(ranking->demerits[node->index]) && is_first_nominee(nominee) &&
            panel_judge(panel, pod, node, NULL).refusal) {
            set_standing(ranking, node->index,
                         (Standing){ranking->class_of[node->index], NODE_REFUSED});
            barred = g_slist_prepend(barred, node);
        }
    }
    return barred;
}

static size_t gather_leaders(Ranking *ranking, const Panel *panel, NodeCandidate *candidates)
{
    size_t count = 0;
    for (uint32_t id = 0; id < ranking->class_count; id++) {
        Node *node = leader_of(ranking, panel->subject.facts->nodes, id);
        if (node && !seats_filter(panel->tally_filters, node).refusal)
            candidates[count++] = (NodeCandidate){node, ranking->classes[id].population,
                                                  -(int64_t)ranking->demerits[node->index]};
    }
    return count;
}

/* Any node of a class has the relative scores of all, so a class that loses is never checked. */
static Node *best_checked(Ranking *ranking, const Panel *panel, NodeCandidate *candidates,
                          size_t count)
{
    while (count > 0) {
        NodeCandidate *best = best_candidate(candidates, count);
        Standing claimed = standing_of(ranking, best->node->index);
        Node *node = checked_leader_of(ranking, panel, claimed.class);
        if (!node) {
            *best = candidates[--count];
            continue;
        }
        uint16_t demerit = ranking->demerits[node->index];
        if (node == best->node && demerit == claimed.demerit) {
            ranking->classes[claimed.class].has_won = true;
            return node;
        }
        best->node = node;
        best->total -= demerit - claimed.demerit;
    }
    return NULL;
}

Node *ranking_choose(Ranking *ranking, Panel *panel, const Pod *pod, NodeCandidate *candidates,
                     int64_t *scores)
{
    GSList *barred = bar_kept_nodes(ranking, panel, pod);
    size_t count = gather_leaders(ranking, panel, candidates);
    seats_rate(panel->relative_scorers, candidates, count, scores);
    Node *node = best_checked(ranking, panel, candidates, count);
    for (; barred; barred = g_slist_delete_link(barred, barred))
        rate_exactly(ranking, panel, barred->data);
    return node;
}
