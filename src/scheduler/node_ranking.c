#include "scheduler/node_ranking.h"

#include "util/vector.h"

#include <string.h>

enum {
    NO_LEADER = CLASS_SPAN - 1,
    BLOCK_BITS = 17,       /* what a demerit leaves of 32: enough for 8 million nodes */
    FEW_CLASSES = 12,      /* up to here, a vector pass for each beats one plain pass for all */
    NODES_PER_CHANGE = 64, /* a vector pass over so many costs as much as rating one */
    LEADER_ALIGNMENT = 16,
};

void ranking_clear(Ranking *ranking)
{
    g_aligned_free(ranking->cells);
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
    return sizeof(uint32_t) *
           (ranking->blocks * NODE_BLOCK + ranking->class_room * ranking->stride);
}

/* Cells of lower classes wrap around, and so lose like those of higher ones. */
VECTORIZED static void find_leaders(const uint32_t *cells, size_t blocks, uint32_t id,
                                    uint32_t *restrict leaders)
{
    uint32_t base = id << CLASS_SHIFT;
    for (size_t block = 0; block < blocks; block++, cells += NODE_BLOCK) {
        uint32_t least = NO_LEADER;
#pragma GCC unroll 8
        for (size_t i = 0; i < NODE_BLOCK; i++)
            least = MIN(least, cells[i] - base);
        leaders[block] = least;
    }
}

/* Of one block; cells below `base` wrap around. */
VECTORIZED static uint32_t least_from(const uint32_t *cells, uint32_t base)
{
    uint32_t least = UINT32_MAX;
#pragma GCC unroll 8
    for (size_t i = 0; i < NODE_BLOCK; i++)
        least = MIN(least, cells[i] - base);
    return least;
}

VECTORIZED static uint32_t count_members(const uint32_t *cells, size_t count, uint32_t id)
{
    uint32_t members = 0;
    for (size_t i = 0; i < count; i++)
        members += cell_class(cells[i]) == id;
    return members;
}

VECTORIZED static uint32_t find_best_block(const uint32_t *leaders, uint32_t count)
{
    uint32_t least = UINT32_MAX;
    for (uint32_t block = 0; block < count; block++)
        least = MIN(least, leaders[block] >> DEMERIT_SHIFT << BLOCK_BITS | block);
    return least % (1U << BLOCK_BITS);
}

static uint32_t *leaders_of(const Ranking *ranking, uint32_t id)
{
    return ranking->leaders + id * ranking->stride;
}

static void make_room_for_classes(Ranking *ranking, uint32_t count)
{
    if (count > ranking->class_room) {
        ranking->class_room = MAX(count, 2 * ranking->class_room);
        ranking->classes = g_renew(NodeClass, ranking->classes, ranking->class_room);
        ranking->leaders =
            g_renew(uint32_t, ranking->leaders, ranking->class_room * ranking->stride);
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
    uint32_t *leaders = leaders_of(ranking, id);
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

static uint32_t exact_cell(Ranking *ranking, const Panel *panel, const Node *node)
{
    uint32_t cell = ranking->partition->cells[node->index];
    if (cell == NODE_REFUSED || seats_filter(panel->load_filters, node).refusal)
        return NODE_REFUSED;
    if (ranking->by_node_count)
        cell = cell_in_class(cell, class_for(ranking, cell_class(cell), node->index));
    return cell_rewarded(cell, seats_score(panel->load_scorers, node));
}

static void leave_class(Ranking *ranking, uint32_t cell, size_t block)
{
    uint32_t id = cell_class(cell), *leader = leaders_of(ranking, id) + block;
    ranking->classes[id].population--;
    if (*leader == cell % CLASS_SPAN) {
        find_leaders(ranking->cells + block * NODE_BLOCK, 1, id, leader);
        ranking->classes[id].settled = false;
    }
}

static inline void join_class(Ranking *ranking, uint32_t cell, size_t block)
{
    uint32_t id = cell_class(cell), *leader = leaders_of(ranking, id) + block;
    ranking->classes[id].population++;
    if (cell % CLASS_SPAN < *leader) {
        *leader = cell % CLASS_SPAN;
        ranking->classes[id].settled = false;
    }
}

static void set_cell(Ranking *ranking, size_t index, uint32_t cell)
{
    uint32_t old = ranking->cells[index];
    if (cell == old)
        return;
    ranking->cells[index] = cell;
    if (!cell_is_refused(old))
        leave_class(ranking, old, index / NODE_BLOCK);
    if (!cell_is_refused(cell))
        join_class(ranking, cell, index / NODE_BLOCK);
}

static void rate_exactly(Ranking *ranking, const Panel *panel, const Node *node)
{
    set_cell(ranking, node->index, exact_cell(ranking, panel, node));
}

static void estimate_cells(uint32_t *cells, const Panel *panel, const uint32_t *unloaded)
{
    const NodeFacts *facts = panel->subject.facts;
    memcpy(cells, unloaded, facts->padded * sizeof *cells);
    FOR_EACH (seat, panel->load_scorers) {
        const NodePlugin *plugin = seat->plugin;
        if (plugin->estimate &&
            plugin->estimate(seat->state, cell_rewarded(0, seat->weight), cells))
            continue;
        for (size_t i = 0; i < facts->count; i++)
            cells[i] = cell_rewarded(cells[i], seats_score((Seats){seat, 1}, facts->nodes[i]));
    }
    FOR_EACH (seat, panel->load_filters) {
        if (seat->plugin->sieve) {
            seat->plugin->sieve(seat->state, cells);
            continue;
        }
        for (size_t i = 0; i < facts->count; i++)
            if (seat->plugin->filter(seat->state, facts->nodes[i]))
                cells[i] = NODE_REFUSED;
    }
}

static void fill_classes(Ranking *ranking)
{
    if (ranking->class_count <= FEW_CLASSES) {
        for (uint32_t id = 0; id < ranking->class_count; id++) {
            find_leaders(ranking->cells, ranking->blocks, id, leaders_of(ranking, id));
            if (ranking->tallies)
                ranking->classes[id].population =
                    count_members(ranking->cells, ranking->blocks * NODE_BLOCK, id);
        }
        return;
    }
    for (size_t i = 0; i < ranking->blocks * NODE_BLOCK; i++)
        if (!cell_is_refused(ranking->cells[i]))
            join_class(ranking, ranking->cells[i], i / NODE_BLOCK);
}

static void move_counted_nodes(Ranking *ranking)
{
    uint32_t *cells = ranking->cells;
    for (size_t t = 0; t < ranking->by_node_count; t++) {
        const Tally *tally = ranking->by_node[t];
        for (size_t i = 0, left = tally->occupied; left > 0; i++) {
            if (!count_at(tally, i))
                continue;
            left--;
            if (!cell_is_refused(cells[i]))
                cells[i] = cell_in_class(
                    cells[i], class_for(ranking, cell_class(ranking->partition->cells[i]), i));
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
    if (!ranking->cells) {
        ranking->cells = g_aligned_alloc(facts->padded, sizeof *ranking->cells, VECTOR_ALIGNMENT);
        ranking->blocks = facts->padded / NODE_BLOCK;
        ranking->stride = ((ranking->blocks - 1) / LEADER_ALIGNMENT + 1) * LEADER_ALIGNMENT;
    }
    ranking->class_count = 0;
    ranking->filled = false;
    while (ranking->class_count < ranking->partition->class_count)
        add_class(ranking);
    estimate_cells(ranking->cells, panel, ranking->partition->cells);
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

/* Where many nodes are equal, the next pod will go to the first of them after the winner. */
static size_t likely_successor(const Ranking *ranking, size_t winner)
{
    uint32_t cell = ranking->cells[winner];
    size_t block = winner / NODE_BLOCK;
    uint32_t gap = least_from(ranking->cells + block * NODE_BLOCK, cell + 1);
    if (gap < NODE_BLOCK - 1 - winner % NODE_BLOCK)
        return winner + 1 + gap;
    const uint32_t *leaders = leaders_of(ranking, cell_class(cell));
    while (++block < ranking->blocks)
        if (cell_demerit(leaders[block]) == cell_demerit(cell))
            return block * NODE_BLOCK + leaders[block] % NODE_BLOCK;
    return winner;
}

static Node *winner_of(Ranking *ranking, const Panel *panel, uint32_t id)
{
    Node *const *nodes = panel->subject.facts->nodes;
    while (!ranking->classes[id].settled) {
        const uint32_t *leaders = leaders_of(ranking, id);
        size_t block = find_best_block(leaders, (uint32_t)ranking->stride);
        size_t index = block * NODE_BLOCK + leaders[block] % NODE_BLOCK;
        Node *node = leaders[block] == NO_LEADER ? NULL : nodes[index];
        ranking->classes[id].winner = node;
        ranking->classes[id].settled = true;
        if (!node)
            break;
        /* Waiting for a node to come from memory would be a fifth of a decision. */
        const char *next = (const char *)nodes[likely_successor(ranking, index)];
        for (size_t at = 0; at < sizeof *node; at += VECTOR_ALIGNMENT)
            __builtin_prefetch(next + at);
        __builtin_prefetch(next + sizeof *node - 1);
        __builtin_prefetch(node->pods.first); /* binding a pod will need it */
        rate_exactly(ranking, panel, node);   /* unsettles the class if it was overrated */
    }
    return ranking->classes[id].winner;
}

/* Takes out the nodes that are kept for others, and lists them. */
static GSList *bar_kept_nodes(Ranking *ranking, Panel *panel, const Pod *pod)
{
    GSList *barred = NULL;
    LINKS_FOR_EACH (nominee, panel->subject.facts->cluster->nominees, Pod, on_node) {
        Node *node = nominee->node;
        if (!cell_is_refused(ranking->cells[node->index]) && is_first_nominee(nominee) &&
            panel_judge(panel, pod, node, NULL).refusal) {
            set_cell(ranking, node->index, NODE_REFUSED);
            barred = g_slist_prepend(barred, node);
        }
    }
    return barred;
}

size_t ranking_candidates(Ranking *ranking, Panel *panel, const Pod *pod, NodeCandidate *candidates)
{
    GSList *barred = bar_kept_nodes(ranking, panel, pod);
    size_t count = 0;
    for (uint32_t id = 0; id < ranking->class_count; id++) {
        Node *node = winner_of(ranking, panel, id);
        if (node && !seats_filter(panel->tally_filters, node).refusal)
            candidates[count++] =
                (NodeCandidate){node, ranking->classes[id].population,
                                -(int64_t)cell_demerit(ranking->cells[node->index])};
    }
    for (; barred; barred = g_slist_delete_link(barred, barred))
        rate_exactly(ranking, panel, barred->data);
    return count;
}
