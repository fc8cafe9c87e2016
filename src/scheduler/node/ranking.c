#include "scheduler/node/ranking.h"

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
    score_index_clear(&ranking->score_index);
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
        g_renew(int64_t, ranking->counts, ranking->score_index.class_room * ranking->by_node_count);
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
    ScoreIndex *score_index = &ranking->score_index;
    uint32_t vacant = 0;
    for (uint32_t id = score_index->classes[part].next; id; id = score_index->classes[id].next) {
        if (has_counts_of(ranking, id, index))
            return id;
        if (ranking->filled && score_index->classes[id].population == 0)
            vacant = id;
    }
    if (!vacant && score_index->class_count == MOST_CLASSES) {
        ranking->usable = false;
        return part;
    }
    if (!vacant) {
        vacant = score_index_add_class(score_index);
        make_room_for_counts(ranking);
        score_index->classes[vacant].next = score_index->classes[part].next;
        score_index->classes[part].next = vacant;
    }
    for (size_t i = 0; i < ranking->by_node_count; i++)
        counts_of(ranking, vacant)[i] = count_at(ranking->by_node[i], index);
    return vacant;
}

static IndexEntry exact_entry(Ranking *ranking, const CycleState *cycle_state, const Node *node)
{
    size_t index = node->index;
    IndexEntry entry = {ranking->partition->class_of[index], ranking->partition->penalties[index]};
    if (is_refused(entry.penalty) || slots_filter(cycle_state->load_filters, node).refusal)
        return (IndexEntry){entry.class, NODE_REFUSED};
    if (ranking->by_node_count)
        entry.class = (uint16_t)class_for(ranking, entry.class, index);
    entry.penalty -= slots_score(cycle_state->load_scorers, node);
    return entry;
}

static void rate_exactly(Ranking *ranking, const CycleState *cycle_state, const Node *node)
{
    score_index_set(&ranking->score_index, node->index, exact_entry(ranking, cycle_state, node));
}

static void reward_by_load(Ranking *ranking, const CycleState *cycle_state, bool may_be_coarse)
{
    const NodeFacts *facts = cycle_state->pod_info.facts;
    LoadEstimate load = {ranking->partition->penalties, ranking->score_index.penalties,
                         facts->padded, .may_be_coarse = may_be_coarse};
    FOR_EACH (slot, cycle_state->load_scorers) {
        const NodePlugin *plugin = slot->plugin;
        if (plugin->estimate && plugin->estimate(slot->state, (uint16_t)slot->weight, &load))
            continue;
        uint16_t *penalties = estimate_penalties(&load);
        for (size_t i = 0; i < facts->count; i++)
            penalties[i] -= slots_score((PluginSlots){slot, 1}, facts->nodes[i]);
    }
    estimate_finish(&load);
    ranking->is_coarse = load.is_coarse;
    ranking->corrections = 0;
}

static void refuse_by_load(uint16_t *penalties, const CycleState *cycle_state)
{
    const NodeFacts *facts = cycle_state->pod_info.facts;
    FOR_EACH (slot, cycle_state->load_filters) {
        if (slot->plugin->filter_all) {
            slot->plugin->filter_all(slot->state, penalties);
            continue;
        }
        for (size_t i = 0; i < facts->count; i++)
            if (slot->plugin->filter(slot->state, facts->nodes[i]))
                penalties[i] = NODE_REFUSED;
    }
}

static void move_counted_nodes(Ranking *ranking)
{
    const uint16_t *parts = ranking->partition->class_of;
    uint16_t *class_of = score_index_own_classes(&ranking->score_index);
    make_room_for_counts(ranking);
    memset(ranking->counts, 0,
           ranking->score_index.class_count * ranking->by_node_count * sizeof *ranking->counts);
    for (size_t t = 0; t < ranking->by_node_count; t++) {
        const Tally *tally = ranking->by_node[t];
        for (size_t i = 0, left = tally->occupied; left > 0; i++) {
            if (!count_at(tally, i))
                continue;
            left--;
            if (!is_refused(ranking->score_index.penalties[i]))
                class_of[i] = (uint16_t)class_for(ranking, parts[i], i);
        }
    }
}

/* Negative if the scores do not fit in a penalty. */
static int64_t least_possible_penalty(const CycleState *cycle_state)
{
    int64_t most = 0;
    FOR_EACH (slot, cycle_state->bonus_scorers)
        most += MAX_NODE_SCORE * slot->weight;
    FOR_EACH (slot, cycle_state->load_scorers)
        most += MAX_NODE_SCORE * slot->weight;
    return WORST_PENALTY - most;
}

static void take_tallies(Ranking *ranking, const CycleState *cycle_state, Partition *partition,
                         Arena *arena)
{
    ranking->tallies = cycle_state->pod_info.tallies;
    ranking->by_node_count = 0;
    for (const Tally *tally = ranking->tallies; tally; tally = tally->older) {
        partition = partition_split(partition, tally->domains, cycle_state->pod_info.facts, arena);
        if (tally->domains->per_node) {
            ranking->by_node = g_renew(const Tally *, ranking->by_node, ranking->by_node_count + 1);
            ranking->by_node[ranking->by_node_count++] = tally;
        }
    }
    ranking->partition = partition;
    ranking->least_possible = least_possible_penalty(cycle_state);
    ranking->usable = partition->usable && ranking->least_possible >= 0;
}

static void rate_all(Ranking *ranking, const CycleState *cycle_state, bool may_be_coarse)
{
    ScoreIndex *score_index = &ranking->score_index;
    ranking->filled = false;
    score_index_start(score_index, ranking->partition, cycle_state->pod_info.facts->padded);
    reward_by_load(ranking, cycle_state, may_be_coarse);
    refuse_by_load(score_index->penalties, cycle_state);
    if (ranking->by_node_count)
        move_counted_nodes(ranking);
    score_index_fill(score_index, ranking->tallies != NULL);
    ranking->filled = true;
}

static void build(Ranking *ranking, const CycleState *cycle_state, Partition *partition,
                  Arena *arena)
{
    NodeFacts *facts = cycle_state->pod_info.facts;
    ranking->seen = facts->cluster->table->changes;
    take_tallies(ranking, cycle_state, partition, arena);
    facts->doubt_of_coarse -= facts->doubt_of_coarse > 0;
    if (ranking->usable)
        rate_all(ranking, cycle_state, facts->doubt_of_coarse <= MOST_DOUBT);
}

bool ranking_is_stale(const Ranking *ranking, const CycleState *cycle_state)
{
    const NodeFacts *facts = cycle_state->pod_info.facts;
    const NodeTable *table = facts->cluster->table;
    return !ranking->partition || ranking->tallies != cycle_state->pod_info.tallies ||
           table->changes - ranking->seen > facts->count / NODES_PER_CHANGE + 4 ||
           !node_table_remembers(table, ranking->seen);
}

bool ranking_refresh(Ranking *ranking, const CycleState *cycle_state, Partition *partition,
                     Arena *arena)
{
    const NodeTable *table = cycle_state->pod_info.facts->cluster->table;
    if (ranking_is_stale(ranking, cycle_state))
        build(ranking, cycle_state, partition, arena);
    for (; ranking->usable && ranking->seen < table->changes; ranking->seen++)
        rate_exactly(ranking, cycle_state, node_table_change(table, ranking->seen)->node);
    return ranking->usable;
}

/* Where many nodes are equal, the next pod will go to the first of them after the winner. Waiting
 * for it to come from memory would be a fifth of a decision. */
static void fetch_ahead(const ScoreIndex *score_index, Node *const *nodes, uint32_t winner)
{
    node_prefetch(nodes[score_index_next_equal(score_index, winner)]);
    __builtin_prefetch(nodes[winner]->pods.first); /* binding a pod will need it */
}

static bool is_too_coarse(const Ranking *ranking, const CycleState *cycle_state)
{
    return ranking->is_coarse &&
           ranking->corrections > cycle_state->pod_info.facts->count / NODES_PER_CORRECTION + 2;
}

/* Corrects the leader until one was not overrated. NULL for an empty class, or on giving up. */
static Node *checked_leader(Ranking *ranking, const CycleState *cycle_state, uint32_t id)
{
    ScoreIndex *score_index = &ranking->score_index;
    Node *const *nodes = cycle_state->pod_info.facts->nodes;
    while (!is_too_coarse(ranking, cycle_state)) {
        uint32_t leader = score_index_leader(score_index, id);
        if (leader == NO_NODE)
            return NULL;
        if (score_index->classes[id].state == LEADER_CHECKED)
            return nodes[leader];
        if (score_index->classes[id].has_won)
            fetch_ahead(score_index, nodes, leader);
        score_index->classes[id].state = LEADER_CHECKED;
        rate_exactly(ranking, cycle_state, nodes[leader]);
        ranking->corrections += score_index->classes[id].state != LEADER_CHECKED;
    }
    return NULL;
}

/* Takes out the nodes that are kept for others, and lists them. */
static GSList *bar_kept_nodes(Ranking *ranking, CycleState *cycle_state, const Pod *pod)
{
    GSList *barred = NULL;
    LINKS_FOR_EACH (nominee, cycle_state->pod_info.facts->cluster->nominees, Pod, on_node) {
        Node *node = nominee->node;
        IndexEntry entry = score_index_at(&ranking->score_index, node->index);
        if (!is_refused(entry.penalty) && is_first_nominee(nominee) &&
            cycle_state_judge(cycle_state, pod, node, NULL).refusal) {
            score_index_set(&ranking->score_index, node->index,
                            (IndexEntry){entry.class, NODE_REFUSED});
            barred = g_slist_prepend(barred, node);
        }
    }
    return barred;
}

/* What is hoped of the class that the node stands for: no node there does better. */
static int64_t hoped_penalty(const Ranking *ranking, const Node *node)
{
    IndexEntry entry = score_index_at(&ranking->score_index, node->index);
    bool is_unsought = ranking->score_index.classes[entry.class].state == LEADER_UNSOUGHT;
    return is_unsought ? ranking->least_possible : entry.penalty;
}

static size_t gather_candidates(Ranking *ranking, const CycleState *cycle_state,
                                NodeCandidate *candidates)
{
    ScoreIndex *score_index = &ranking->score_index;
    size_t count = 0;
    for (uint32_t id = 0; id < score_index->class_count; id++) {
        const NodeClass *class = &score_index->classes[id];
        uint32_t index =
            class->state == LEADER_OUTDATED ? score_index_leader(score_index, id) : class->leader;
        Node *node = index == NO_NODE ? NULL : cycle_state->pod_info.facts->nodes[index];
        if (node && !slots_filter(cycle_state->tally_filters, node).refusal)
            candidates[count++] =
                (NodeCandidate){node, class->population, -hoped_penalty(ranking, node)};
    }
    return count;
}

/* Any node of a class has the relative scores of all, so a class that loses even with the best of
 * hopes is looked at no further. */
static Node *best_checked(Ranking *ranking, const CycleState *cycle_state,
                          NodeCandidate *candidates, size_t count)
{
    ScoreIndex *score_index = &ranking->score_index;
    while (count > 0) {
        NodeCandidate *best = best_candidate(candidates, count);
        uint16_t id = score_index->class_of[best->node->index];
        int64_t hoped = hoped_penalty(ranking, best->node);
        Node *node = checked_leader(ranking, cycle_state, id);
        if (!node) {
            *best = candidates[--count];
        } else if (node != best->node || score_index->penalties[node->index] != hoped) {
            best->node = node;
            best->total -= score_index->penalties[node->index] - hoped;
        } else {
            score_index->classes[id].has_won = true;
            return node;
        }
    }
    return NULL;
}

static Node *try_to_choose(Ranking *ranking, CycleState *cycle_state, const Pod *pod,
                           NodeCandidate *candidates, int64_t *scores)
{
    GSList *barred = bar_kept_nodes(ranking, cycle_state, pod);
    size_t count = gather_candidates(ranking, cycle_state, candidates);
    slots_rate(cycle_state->relative_scorers, candidates, count, scores);
    Node *node = best_checked(ranking, cycle_state, candidates, count);
    for (; barred; barred = g_slist_delete_link(barred, barred))
        rate_exactly(ranking, cycle_state, barred->data);
    return node;
}

Node *ranking_choose(Ranking *ranking, CycleState *cycle_state, const Pod *pod,
                     NodeCandidate *candidates, int64_t *scores)
{
    Node *node = try_to_choose(ranking, cycle_state, pod, candidates, scores);
    if (!is_too_coarse(ranking, cycle_state))
        return node;
    cycle_state->pod_info.facts->doubt_of_coarse += DOUBT_PER_FAILURE;
    rate_all(ranking, cycle_state, false);
    return try_to_choose(ranking, cycle_state, pod, candidates, scores);
}
