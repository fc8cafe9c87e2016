/* ranking.c - builds and updates a shape's ranking, and chooses the best node from it. */
#include "scheduler/node/ranking.h"

#include "scheduler/node/fit.h"

#include <string.h>

enum {
    NODES_PER_CHANGE = 64,      /* a rebuild for so many nodes costs as much as rescoring one */
    NODES_PER_CORRECTION = 256, /* the same, for a fine estimate alone */
    /* Where nodes are much alike, a coarse estimate overrates thousands at once. Each one that is
     * abandoned raises the member's back-off, and each build lowers it by one. */
    BACKOFF_PER_FAILURE = 8,
    MAX_BACKOFF = 24, /* above this, no coarse estimate is tried */
    FEW_COUNTS = 16,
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

static void grow_counts(Ranking *ranking)
{
    ranking->counts = g_renew(int64_t, ranking->counts,
                              ranking->score_index.class_capacity * ranking->by_node_count);
}

static int64_t count_at(const TopologyCounter *counter, size_t index)
{
    return counter->counts[counter->domains->of[index]];
}

static bool has_counts_of(const Ranking *ranking, uint32_t id, size_t index)
{
    for (size_t i = 0; i < ranking->by_node_count; i++)
        if (counts_of(ranking, id)[i] != count_at(ranking->by_node[i], index))
            return false;
    return true;
}

/* Returns the class for this node's counts, among those chained to the partition's class `part`. */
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
    if (!vacant && score_index->class_count == MAX_CLASSES) {
        ranking->usable = false;
        return part;
    }
    if (!vacant) {
        vacant = score_index_add_class(score_index);
        grow_counts(ranking);
        score_index->classes[vacant].next = score_index->classes[part].next;
        score_index->classes[part].next = vacant;
    }
    for (size_t i = 0; i < ranking->by_node_count; i++)
        counts_of(ranking, vacant)[i] = count_at(ranking->by_node[i], index);
    return vacant;
}

static IndexEntry exact_entry(Ranking *ranking, const CycleState *cycle_state, const Node *node)
{
    size_t index = node->slot;
    IndexEntry entry = {ranking->partition->class_of[index], ranking->partition->penalties[index]};
    if (is_infeasible(entry.penalty) || run_filter_plugins(cycle_state->load_filters, node).status)
        return (IndexEntry){entry.class, NODE_INFEASIBLE};
    if (ranking->by_node_count)
        entry.class = (uint16_t)class_for(ranking, entry.class, index);
    entry.penalty -= sum_plugin_scores(cycle_state->load_scorers, node);
    return entry;
}

static void rescore_node(Ranking *ranking, const CycleState *cycle_state, const Node *node)
{
    score_index_set(&ranking->score_index, node->slot, exact_entry(ranking, cycle_state, node));
}

static void score_by_load(Ranking *ranking, const CycleState *cycle_state, bool may_be_coarse)
{
    const NodeSnapshot *snapshot = cycle_state->pod_info.snapshot;
    LoadEstimate load = {ranking->partition->penalties, ranking->score_index.penalties,
                         snapshot->padded, .may_be_coarse = may_be_coarse};
    FOR_EACH (slot, cycle_state->load_scorers) {
        const NodePlugin *plugin = slot->plugin;
        if (plugin->estimate && plugin->estimate(slot->state, (uint16_t)slot->weight, &load))
            continue;
        uint16_t *penalties = estimate_penalties(&load);
        for (size_t i = 0; i < snapshot->count; i++)
            penalties[i] -= sum_plugin_scores((PluginSlots){slot, 1}, snapshot->nodes[i]);
    }
    estimate_finish(&load);
    ranking->is_coarse = load.is_coarse;
    ranking->corrections = 0;
}

static void filter_by_load(uint16_t *penalties, const CycleState *cycle_state)
{
    NodeSnapshot *snapshot = cycle_state->pod_info.snapshot;
    FOR_EACH (slot, cycle_state->load_filters) {
        if (slot->plugin->needs) {
            fit_refuse_nodes(snapshot, slot->plugin->needs(slot->state), penalties);
            continue;
        }
        for (size_t i = 0; i < snapshot->count; i++)
            if (slot->plugin->filter(slot->state, snapshot->nodes[i]))
                penalties[i] = NODE_INFEASIBLE;
    }
}

/* With one counter, most nodes are in a class that an earlier node has found. */
typedef struct {
    uint16_t of[FEW_CLASSES][FEW_COUNTS]; /* by the partition's class and the count; 0: unknown */
} KnownClasses;

static uint16_t known_class_for(Ranking *ranking, KnownClasses *known, size_t slot)
{
    uint16_t part = ranking->partition->class_of[slot];
    uint64_t count = (uint64_t)count_at(ranking->by_node[0], slot);
    if (ranking->by_node_count > 1 || part >= FEW_CLASSES || count >= FEW_COUNTS)
        return (uint16_t)class_for(ranking, part, slot);
    if (!known->of[part][count])
        known->of[part][count] = (uint16_t)class_for(ranking, part, slot);
    return known->of[part][count];
}

static void move_counted_nodes(Ranking *ranking, NodeSet counted_on)
{
    uint16_t *class_of = score_index_own_classes(&ranking->score_index);
    grow_counts(ranking);
    memset(ranking->counts, 0,
           ranking->score_index.class_count * ranking->by_node_count * sizeof *ranking->counts);
    KnownClasses known = {0};
    for (size_t slot = 0; node_set_seek(counted_on, &slot); slot++)
        if (!is_infeasible(ranking->score_index.penalties[slot]))
            class_of[slot] = known_class_for(ranking, &known, slot);
}

/* Negative if the scores do not fit in a penalty. */
static int64_t least_possible_penalty(const CycleState *cycle_state)
{
    int64_t most = 0;
    FOR_EACH (slot, cycle_state->node_scorers)
        most += MAX_NODE_SCORE * slot->weight;
    FOR_EACH (slot, cycle_state->load_scorers)
        most += MAX_NODE_SCORE * slot->weight;
    return WORST_PENALTY - most;
}

static void split_by_counters(Ranking *ranking, const CycleState *cycle_state, Partition *partition)
{
    ranking->counters = cycle_state->pod_info.counters;
    ranking->by_node_count = 0;
    for (const TopologyCounter *counter = ranking->counters; counter; counter = counter->older) {
        partition = partition_split(partition, counter->domains);
        if (counter->domains->per_node) {
            ranking->by_node =
                g_renew(const TopologyCounter *, ranking->by_node, ranking->by_node_count + 1);
            ranking->by_node[ranking->by_node_count++] = counter;
        }
    }
    ranking->partition = partition;
    ranking->least_possible = least_possible_penalty(cycle_state);
    ranking->usable = partition->usable && ranking->least_possible >= 0;
}

static void score_all_nodes(Ranking *ranking, const CycleState *cycle_state, bool may_be_coarse)
{
    ScoreIndex *score_index = &ranking->score_index;
    ranking->filled = false;
    score_index_start(score_index, ranking->partition);
    score_by_load(ranking, cycle_state, may_be_coarse);
    filter_by_load(score_index->penalties, cycle_state);
    if (ranking->by_node_count)
        move_counted_nodes(ranking, cycle_state->pod_info.counted_on);
    score_index_fill(score_index, ranking->counters != NULL);
    ranking->filled = true;
}

static void build(Ranking *ranking, const CycleState *cycle_state, Partition *partition)
{
    NodeSnapshot *snapshot = cycle_state->pod_info.snapshot;
    ranking->seen = snapshot->cluster->table->changes;
    split_by_counters(ranking, cycle_state, partition);
    snapshot->coarse_backoff -= snapshot->coarse_backoff > 0;
    if (ranking->usable)
        score_all_nodes(ranking, cycle_state, snapshot->coarse_backoff <= MAX_BACKOFF);
}

bool ranking_is_stale(const Ranking *ranking, const CycleState *cycle_state)
{
    const NodeSnapshot *snapshot = cycle_state->pod_info.snapshot;
    const NodeTable *table = snapshot->cluster->table;
    return !ranking->partition || ranking->counters != cycle_state->pod_info.counters ||
           table->changes - ranking->seen > snapshot->count / NODES_PER_CHANGE + 4 ||
           !node_table_remembers(table, ranking->seen);
}

bool ranking_refresh(Ranking *ranking, const CycleState *cycle_state, Partition *partition)
{
    const NodeTable *table = cycle_state->pod_info.snapshot->cluster->table;
    if (ranking_is_stale(ranking, cycle_state))
        build(ranking, cycle_state, partition);
    for (; ranking->usable && ranking->seen < table->changes; ranking->seen++)
        rescore_node(ranking, cycle_state, node_table_change(table, ranking->seen)->node);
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
           ranking->corrections > cycle_state->pod_info.snapshot->count / NODES_PER_CORRECTION + 2;
}

/* Rescores the class's leader until one was not overrated. Returns NULL if the class is empty, or
 * if the estimate needs too many corrections. */
static Node *checked_leader(Ranking *ranking, const CycleState *cycle_state, uint32_t id)
{
    ScoreIndex *score_index = &ranking->score_index;
    Node *const *nodes = cycle_state->pod_info.snapshot->nodes;
    while (!is_too_coarse(ranking, cycle_state)) {
        uint32_t leader = score_index_leader(score_index, id);
        if (leader == NO_NODE)
            return NULL;
        if (score_index->classes[id].state == LEADER_CHECKED)
            return nodes[leader];
        if (score_index->classes[id].has_won)
            fetch_ahead(score_index, nodes, leader);
        score_index->classes[id].state = LEADER_CHECKED;
        rescore_node(ranking, cycle_state, nodes[leader]);
        ranking->corrections += score_index->classes[id].state != LEADER_CHECKED;
    }
    return NULL;
}

/* Marks as infeasible the nodes that nominated pods leave no room on, and returns them. */
static GSList *exclude_nominated_nodes(Ranking *ranking, CycleState *cycle_state, const Pod *pod)
{
    GSList *excluded = NULL;
    LINKS_FOR_EACH (nominee, cycle_state->pod_info.snapshot->cluster->nominees, Pod, on_node) {
        Node *node = nominee->node;
        IndexEntry entry = score_index_at(&ranking->score_index, node->slot);
        if (!is_infeasible(entry.penalty) && is_first_nominee(nominee) &&
            run_filters_with_nominated_pods(cycle_state, pod, node, NULL).status) {
            score_index_set(&ranking->score_index, node->slot,
                            (IndexEntry){entry.class, NODE_INFEASIBLE});
            excluded = g_slist_prepend(excluded, node);
        }
    }
    return excluded;
}

/* A lower bound on the penalties of the node's class. */
static int64_t penalty_bound(const Ranking *ranking, const Node *node)
{
    IndexEntry entry = score_index_at(&ranking->score_index, node->slot);
    bool is_unsearched = ranking->score_index.classes[entry.class].state == LEADER_UNSEARCHED;
    return is_unsearched ? ranking->least_possible : entry.penalty;
}

static size_t gather_candidates(Ranking *ranking, const CycleState *cycle_state,
                                NodeCandidate *candidates)
{
    ScoreIndex *score_index = &ranking->score_index;
    size_t count = 0;
    for (uint32_t id = 0; id < score_index->class_count; id++) {
        const NodeClass *class = &score_index->classes[id];
        uint32_t index = score_index_member(score_index, id);
        Node *node = index == NO_NODE ? NULL : cycle_state->pod_info.snapshot->nodes[index];
        if (node && !run_filter_plugins(cycle_state->counter_filters, node).status)
            candidates[count++] =
                (NodeCandidate){node, class->population, -penalty_bound(ranking, node)};
    }
    return count;
}

/* All nodes of a class have the same relative scores. So a class that loses even at its lower bound
 * need not be searched. */
static Node *best_checked(Ranking *ranking, const CycleState *cycle_state,
                          NodeCandidate *candidates, size_t count)
{
    ScoreIndex *score_index = &ranking->score_index;
    while (count > 0) {
        NodeCandidate *best = select_best_node(candidates, count);
        uint16_t id = score_index->class_of[best->node->slot];
        int64_t bound = penalty_bound(ranking, best->node);
        Node *node = checked_leader(ranking, cycle_state, id);
        if (!node) {
            *best = candidates[--count];
        } else if (node != best->node || score_index->penalties[node->slot] != bound) {
            best->node = node;
            best->total -= score_index->penalties[node->slot] - bound;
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
    GSList *excluded = exclude_nominated_nodes(ranking, cycle_state, pod);
    size_t count = gather_candidates(ranking, cycle_state, candidates);
    run_score_plugins(cycle_state->relative_scorers, candidates, count, scores);
    Node *node = best_checked(ranking, cycle_state, candidates, count);
    for (; excluded; excluded = g_slist_delete_link(excluded, excluded))
        rescore_node(ranking, cycle_state, excluded->data);
    return node;
}

Node *ranking_choose(Ranking *ranking, CycleState *cycle_state, const Pod *pod,
                     NodeCandidate *candidates, int64_t *scores)
{
    Node *node = try_to_choose(ranking, cycle_state, pod, candidates, scores);
    if (!is_too_coarse(ranking, cycle_state))
        return node;
    cycle_state->pod_info.snapshot->coarse_backoff += BACKOFF_PER_FAILURE;
    score_all_nodes(ranking, cycle_state, false);
    return try_to_choose(ranking, cycle_state, pod, candidates, scores);
}
