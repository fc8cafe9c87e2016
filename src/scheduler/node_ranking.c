#include "scheduler/node_ranking.h"

#include <string.h>

enum {
    NODES_PER_CHANGE = 64,      /* building anew for so many costs as much as rating one */
    NODES_PER_CORRECTION = 256, /* likewise, a fine pass alone */
    /* Where nodes are much alike, coarse estimates overrate thousands at once. Each that is given
     * up raises the member's doubt, which every build lowers by one. */
    DOUBT_PER_FAILURE = 8,
    MOST_DOUBT = 24, /* beyond this, none is tried */
};

void ranking_clear(Ranking *ranking)
{
    standings_clear(&ranking->standings);
    g_free(ranking->by_node);
    g_free(ranking->counts);
    *ranking = (Ranking){0};
}

void ranking_forget(Ranking *ranking)
{
    ranking->partition = NULL;
}

static int64_t *counts_of(const Ranking *ranking, uint32_t id)
{
    return ranking->counts + id * ranking->by_node_count;
}

static void make_room_for_counts(Ranking *ranking)
{
    ranking->counts =
        g_renew(int64_t, ranking->counts, ranking->standings.class_room * ranking->by_node_count);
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
    Standings *standings = &ranking->standings;
    uint32_t vacant = 0;
    for (uint32_t id = standings->classes[part].next; id; id = standings->classes[id].next) {
        if (has_counts_of(ranking, id, index))
            return id;
        if (ranking->filled && standings->classes[id].population == 0)
            vacant = id;
    }
    if (!vacant && standings->class_count == MOST_CLASSES) {
        ranking->usable = false;
        return part;
    }
    if (!vacant) {
        vacant = standings_add_class(standings);
        make_room_for_counts(ranking);
        standings->classes[vacant].next = standings->classes[part].next;
        standings->classes[part].next = vacant;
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

static void rate_exactly(Ranking *ranking, const Panel *panel, const Node *node)
{
    standings_set(&ranking->standings, node->index, exact_standing(ranking, panel, node));
}

static void reward_by_load(Ranking *ranking, const Panel *panel, bool may_be_coarse)
{
    const NodeFacts *facts = panel->subject.facts;
    LoadEstimate load = {ranking->partition->demerits, ranking->standings.demerits, facts->padded,
                         .may_be_coarse = may_be_coarse};
    FOR_EACH (seat, panel->load_scorers) {
        const NodePlugin *plugin = seat->plugin;
        if (plugin->estimate && plugin->estimate(seat->state, (uint16_t)seat->weight, &load))
            continue;
        uint16_t *demerits = estimate_demerits(&load);
        for (size_t i = 0; i < facts->count; i++)
            demerits[i] -= seats_score((Seats){seat, 1}, facts->nodes[i]);
    }
    estimate_finish(&load);
    ranking->is_coarse = load.is_coarse;
    ranking->corrections = 0;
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

static void move_counted_nodes(Ranking *ranking)
{
    const uint16_t *parts = ranking->partition->class_of;
    uint16_t *class_of = standings_own_classes(&ranking->standings);
    make_room_for_counts(ranking);
    memset(ranking->counts, 0,
           ranking->standings.class_count * ranking->by_node_count * sizeof *ranking->counts);
    for (size_t t = 0; t < ranking->by_node_count; t++) {
        const Tally *tally = ranking->by_node[t];
        for (size_t i = 0, left = tally->occupied; left > 0; i++) {
            if (!count_at(tally, i))
                continue;
            left--;
            if (!is_refused(ranking->standings.demerits[i]))
                class_of[i] = (uint16_t)class_for(ranking, parts[i], i);
        }
    }
}

/* Negative if the scores do not fit in a demerit. */
static int64_t least_possible_demerit(const Panel *panel)
{
    int64_t most = 0;
    FOR_EACH (seat, panel->bonus_scorers)
        most += MAX_NODE_SCORE * seat->weight;
    FOR_EACH (seat, panel->load_scorers)
        most += MAX_NODE_SCORE * seat->weight;
    return WORST_DEMERIT - most;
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
    ranking->least_possible = least_possible_demerit(panel);
    ranking->usable = partition->usable && ranking->least_possible >= 0;
}

static void rate_all(Ranking *ranking, const Panel *panel, bool may_be_coarse)
{
    Standings *standings = &ranking->standings;
    ranking->filled = false;
    standings_start(standings, ranking->partition, panel->subject.facts->padded);
    reward_by_load(ranking, panel, may_be_coarse);
    refuse_by_load(standings->demerits, panel);
    if (ranking->by_node_count)
        move_counted_nodes(ranking);
    standings_fill(standings, ranking->tallies != NULL);
    ranking->filled = true;
}

static void build(Ranking *ranking, const Panel *panel, Partition *partition, Arena *arena)
{
    NodeFacts *facts = panel->subject.facts;
    ranking->seen = facts->cluster->table->changes;
    take_tallies(ranking, panel, partition, arena);
    facts->doubt_of_coarse -= facts->doubt_of_coarse > 0;
    if (ranking->usable)
        rate_all(ranking, panel, facts->doubt_of_coarse <= MOST_DOUBT);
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

/* Where many nodes are equal, the next pod will go to the first of them after the winner. Waiting
 * for it to come from memory would be a fifth of a decision. */
static void fetch_ahead(const Standings *standings, Node *const *nodes, uint32_t winner)
{
    node_prefetch(nodes[standings_next_equal(standings, winner)]);
    __builtin_prefetch(nodes[winner]->pods.first); /* binding a pod will need it */
}

static bool is_too_coarse(const Ranking *ranking, const Panel *panel)
{
    return ranking->is_coarse &&
           ranking->corrections > panel->subject.facts->count / NODES_PER_CORRECTION + 2;
}

/* Corrects the leader until one was not overrated. NULL for an empty class, or on giving up. */
static Node *checked_leader(Ranking *ranking, const Panel *panel, uint32_t id)
{
    Standings *standings = &ranking->standings;
    Node *const *nodes = panel->subject.facts->nodes;
    while (!is_too_coarse(ranking, panel)) {
        uint32_t leader = standings_leader(standings, id);
        if (leader == NO_NODE)
            return NULL;
        if (standings->classes[id].state == LEADER_CHECKED)
            return nodes[leader];
        if (standings->classes[id].has_won)
            fetch_ahead(standings, nodes, leader);
        standings->classes[id].state = LEADER_CHECKED;
        rate_exactly(ranking, panel, nodes[leader]);
        ranking->corrections += standings->classes[id].state != LEADER_CHECKED;
    }
    return NULL;
}

/* Takes out the nodes that are kept for others, and lists them. */
static GSList *bar_kept_nodes(Ranking *ranking, Panel *panel, const Pod *pod)
{
    GSList *barred = NULL;
    LINKS_FOR_EACH (nominee, panel->subject.facts->cluster->nominees, Pod, on_node) {
        Node *node = nominee->node;
        Standing standing = standing_at(&ranking->standings, node->index);
        if (!is_refused(standing.demerit) && is_first_nominee(nominee) &&
            panel_judge(panel, pod, node, NULL).refusal) {
            standings_set(&ranking->standings, node->index,
                          (Standing){standing.class, NODE_REFUSED});
            barred = g_slist_prepend(barred, node);
        }
    }
    return barred;
}

/* What is hoped of the class that the node stands for: no node there does better. */
static int64_t hoped_demerit(const Ranking *ranking, const Node *node)
{
    Standing standing = standing_at(&ranking->standings, node->index);
    bool is_unsought = ranking->standings.classes[standing.class].state == LEADER_UNSOUGHT;
    return is_unsought ? ranking->least_possible : standing.demerit;
}

static size_t gather_candidates(Ranking *ranking, const Panel *panel, NodeCandidate *candidates)
{
    Standings *standings = &ranking->standings;
    size_t count = 0;
    for (uint32_t id = 0; id < standings->class_count; id++) {
        const NodeClass *class = &standings->classes[id];
        uint32_t index =
            class->state == LEADER_OUTDATED ? standings_leader(standings, id) : class->leader;
        Node *node = index == NO_NODE ? NULL : panel->subject.facts->nodes[index];
        if (node && !seats_filter(panel->tally_filters, node).refusal)
            candidates[count++] =
                (NodeCandidate){node, class->population, -hoped_demerit(ranking, node)};
    }
    return count;
}

/* Any node of a class has the relative scores of all, so a class that loses even with the best of
 * hopes is looked at no further. */
static Node *best_checked(Ranking *ranking, const Panel *panel, NodeCandidate *candidates,
                          size_t count)
{
    Standings *standings = &ranking->standings;
    while (count > 0) {
        NodeCandidate *best = best_candidate(candidates, count);
        uint16_t id = standings->class_of[best->node->index];
        int64_t hoped = hoped_demerit(ranking, best->node);
        Node *node = checked_leader(ranking, panel, id);
        if (!node) {
            *best = candidates[--count];
        } else if (node != best->node || standings->demerits[node->index] != hoped) {
            best->node = node;
            best->total -= standings->demerits[node->index] - hoped;
        } else {
            standings->classes[id].has_won = true;
            return node;
        }
    }
    return NULL;
}

static Node *try_to_choose(Ranking *ranking, Panel *panel, const Pod *pod,
                           NodeCandidate *candidates, int64_t *scores)
{
    GSList *barred = bar_kept_nodes(ranking, panel, pod);
    size_t count = gather_candidates(ranking, panel, candidates);
    seats_rate(panel->relative_scorers, candidates, count, scores);
    Node *node = best_checked(ranking, panel, candidates, count);
    for (; barred; barred = g_slist_delete_link(barred, barred))
        rate_exactly(ranking, panel, barred->data);
    return node;
}

Node *ranking_choose(Ranking *ranking, Panel *panel, const Pod *pod, NodeCandidate *candidates,
                     int64_t *scores)
{
    Node *node = try_to_choose(ranking, panel, pod, candidates, scores);
    if (!is_too_coarse(ranking, panel))
        return node;
    panel->subject.facts->doubt_of_coarse += DOUBT_PER_FAILURE;
    rate_all(ranking, panel, false);
    return try_to_choose(ranking, panel, pod, candidates, scores);
}
