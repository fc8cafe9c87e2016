/* usage.c - charges the jobs that hold quota to resource nodes.
 *
 * A preemptor does not start before the victims that it claims have gone, so they never use quota
 * at the same time. Each is charged in full to its own queue, and their overlap is subtracted at
 * their lowest common ancestor. That leaves the larger of the two, so the usage is safe whichever
 * preemptions complete and whichever are given up.
 *
 * A change affects only the preemptions that share a victim with it, unless the tree has a lending
 * limit. Quota that is not lent cannot overlap higher up, so then any change of usage affects all
 * claims across queues. */
#include "queue/quota/cache.h"

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_victim_order(const void *a, const void *b, void *unused)
{
    (void)unused;
    return quota_victim_precedes(a, b) ? -1 : quota_victim_precedes(b, a);
}

static bool is_claimed(const JobState *state)
{
    for (const GSList *each = state->preemptors; each; each = each->next)
        if (!((QuotaJob *)each->data)->state->removed)
            return true;
    return false;
}

static void set_counted(JobState *state, UsageKind usage, bool counts)
{
    if (state->counted[usage] == counts)
        return;
    state->counted[usage] = counts;
    for (size_t i = 0; i < state->charge_count; i++) {
        Sum amount = state->charges[i].amount;
        resource_node_add_usage(state->charges[i].resource_node, usage, counts ? amount : -amount);
    }
}

static void make_stale(JobState *state)
{
    if (state->queue && !state->stale)
        g_ptr_array_add(state->queue->tree->stale, state);
    state->stale = state->queue != NULL;
}

static void recount(QuotaJob *holder)
{
    JobState *state = holder->state;
    set_counted(state, USAGE_CHARGED, !state->removed);
    set_counted(state, USAGE_STAYING, !state->removed && !holder->evicted && !is_claimed(state));
    if (state->victims || state->preemptors ||
        (state->queue && state->queue->tree->lending_limits > 0))
        make_stale(state);
}

static void index_claim(QuotaJob *victim, QuotaJob *holder)
{
    CohortTree *tree = common_tree(victim, holder);
    if (tree && (victim->state->queue != holder->state->queue || tree->reference))
        g_hash_table_add(tree->cross_queue, holder->state);
    make_stale(holder->state);
}

static void add_charge(JobState *state, Label given, int64_t amount)
{
    ResourceNode *resource_node = quota_node_ensure_resource(state->queue, given.value, given.key);
    size_t i = 0;
    while (i < state->charge_count && state->charges[i].resource_node != resource_node)
        i++;
    if (i == state->charge_count)
        state->charges[state->charge_count++] = (Charge){.resource_node = resource_node};
    state->charges[i].amount = amount_add(state->charges[i].amount, amount);
}

static void set_charges(const QuotaJob *holder)
{
    JobState *state = holder->state;
    size_t most = 0;
    FOR_EACH (flavors, holder->flavors)
        most += flavors->count;
    state->charges = g_renew(Charge, state->charges, most);
    state->charge_count = 0;
    for (size_t set = 0; most > 0 && set < holder->sets.count; set++)
        FOR_EACH (given, flavors_of_set(holder->flavors, set))
            add_charge(state, *given, amounts_get(holder->sets.at[set].request, given->key));
}

void usage_add_job(QuotaJob *holder, QuotaNode *queue)
{
    JobState *state = holder->state;
    state->queue = queue;
    state->counted[USAGE_CHARGED] = state->counted[USAGE_STAYING] = false;
    set_charges(holder);
    state->position = g_sequence_insert_sorted(queue->holders, holder, by_victim_order, NULL);
    reach_add(holder);
    recount(holder);
    for (GSList *each = state->victims; each; each = each->next)
        index_claim(each->data, holder);
    for (GSList *each = state->preemptors; each; each = each->next)
        index_claim(holder, each->data);
}

static void undo_overlaps(JobState *state)
{
    if (!state->overlaps)
        return;
    usage_apply(state->overlaps, 1);
    g_array_set_size(state->overlaps, 0);
}

/* Ends the job's overlaps, and takes it off the stale list. If it has no claims, the others are
 * left stale, so that a preemptor is not gone through again for each victim that leaves. */
static void end_overlaps(CohortTree *tree, JobState *state)
{
    if (state->victims || state->preemptors || tree->reference) {
        usage_update_overlaps(tree);
    } else if (state->stale) {
        undo_overlaps(state);
        g_ptr_array_remove_fast(tree->stale, state);
        state->stale = false;
        if (tree->lending_limits > 0)
            usage_outdate_overlaps(tree);
    }
}

void usage_remove_job(QuotaJob *holder)
{
    JobState *state = holder->state;
    CohortTree *tree = state->queue->tree;
    usage_simulate_removal(holder, true);
    end_overlaps(tree, state);
    g_sequence_remove(state->position);
    reach_remove(holder);
    if (state->victims)
        g_hash_table_remove(tree->cross_queue, state);
    state->queue = NULL;
    state->charge_count = 0;
    usage_simulate_removal(holder, false);
}

void usage_outdate_overlaps(CohortTree *tree)
{
    GHashTableIter cross_queue;
    g_hash_table_iter_init(&cross_queue, tree->cross_queue);
    for (void *state; g_hash_table_iter_next(&cross_queue, &state, NULL);)
        make_stale(state);
}

void usage_mark_evicted(QuotaJob *holder)
{
    if (holder->evicted)
        return;
    reach_remove(holder);
    holder->evicted = true;
    reach_add(holder);
    if (holder->state->queue)
        g_sequence_sort_changed(holder->state->position, by_victim_order, NULL);
    recount(holder);
}

void usage_simulate_removal(QuotaJob *holder, bool removed)
{
    holder->state->removed = removed;
    recount(holder);
    for (GSList *each = holder->state->victims; each; each = each->next)
        recount(each->data);
}

void usage_simulate_removals(Targets targets, bool removed)
{
    for (size_t i = 0; i < targets.count; i++)
        usage_simulate_removal(targets.at[i], removed);
}

/* Follows a claim that has begun (1) or ended (-1). */
static void tally_claim(QuotaJob *victim, QuotaJob *holder, int sign)
{
    JobState *state = holder->state;
    reach_remove(victim);
    reach_remove(holder);
    victim->claimed_by = g_slist_nth_data(victim->state->preemptors, 0);
    *(victim->cluster_queue == holder->cluster_queue ? &state->victims_within
                                                     : &state->victims_elsewhere) += sign;
    reach_add(victim);
    reach_add(holder);
}

void usage_claim(QuotaJob *victim, QuotaJob *holder)
{
    holder->state->victims = g_slist_prepend(holder->state->victims, victim);
    victim->state->preemptors = g_slist_prepend(victim->state->preemptors, holder);
    tally_claim(victim, holder, 1);
    index_claim(victim, holder);
    recount(victim);
}

void usage_unclaim(QuotaJob *victim, QuotaJob *holder)
{
    holder->state->victims = g_slist_remove(holder->state->victims, victim);
    victim->state->preemptors = g_slist_remove(victim->state->preemptors, holder);
    tally_claim(victim, holder, -1);
    recount(victim);
    make_stale(victim->state);
    make_stale(holder->state);
    if (!holder->state->victims && holder->state->queue)
        g_hash_table_remove(holder->state->queue->tree->cross_queue, holder->state);
}

/* Sorts the deepest first, since an overlap changes the usage of the quota nodes above it. */
static int by_lca_depth(const void *left, const void *right)
{
    const Claim *a = left, *b = right;
    if (a->lca->depth != b->lca->depth)
        return b->lca->depth - a->lca->depth;
    if (a->holder != b->holder)
        return compare(a->holder->reserved_order, b->holder->reserved_order);
    return compare(a->victim->reserved_order, b->victim->reserved_order);
}

static void reset_matches(JobState *state)
{
    for (size_t i = 0; i < state->charge_count; i++) {
        state->charges[i].unmatched = state->removed ? 0 : state->charges[i].amount;
        for (ResourceNode *resource_node = state->charges[i].resource_node; resource_node;
             resource_node = resource_node->parent)
            resource_node->overlapped = 0;
    }
}

/* How much of a charge counts at the common ancestor, and is in no overlap yet. */
static Sum usage_at_lca(const Charge *charge, const QuotaNode *lca)
{
    Sum amount = charge->unmatched;
    for (const ResourceNode *each = charge->resource_node; each->quota_node != lca;
         each = each->parent)
        amount = MIN(amount, each->usage[USAGE_CHARGED] - each->local_quota - each->overlapped);
    return amount;
}

/* Marks an amount as overlapping, and returns the common ancestor's resource node. */
static ResourceNode *match(Charge *charge, const QuotaNode *lca, Sum amount)
{
    ResourceNode *resource_node = charge->resource_node;
    charge->unmatched -= (int64_t)amount;
    for (; resource_node->quota_node != lca; resource_node = resource_node->parent)
        resource_node->overlapped += amount;
    return resource_node;
}

static void overlap(Charge *coming, Charge *going, const QuotaNode *lca, GArray *overlaps)
{
    Sum arriving = usage_at_lca(coming, lca), departing = usage_at_lca(going, lca);
    UsageDelta delta = {.amount = MIN(arriving, departing)};
    if (delta.amount <= 0)
        return;
    match(going, lca, delta.amount);
    delta.resource_node = match(coming, lca, delta.amount);
    resource_node_add_usage(delta.resource_node, USAGE_CHARGED, -delta.amount);
    g_array_append_val(overlaps, delta);
}

static void overlap_claim(const Claim *claim)
{
    JobState *holder = claim->holder->state, *victim = claim->victim->state;
    if (!holder->overlaps)
        holder->overlaps = g_array_new(FALSE, FALSE, sizeof(UsageDelta));
    for (size_t i = 0; i < holder->charge_count; i++) {
        for (size_t j = 0; j < victim->charge_count; j++) {
            const ResourceNode *a = holder->charges[i].resource_node,
                               *b = victim->charges[j].resource_node;
            if (a->flavor == b->flavor && a->resource == b->resource)
                overlap(&holder->charges[i], &victim->charges[j], claim->lca, holder->overlaps);
        }
    }
}

void usage_apply(const GArray *deltas, int sign)
{
    for (guint i = 0; i < deltas->len; i++) {
        const UsageDelta *delta = &g_array_index(deltas, UsageDelta, i);
        resource_node_add_usage(delta->resource_node, USAGE_CHARGED, sign * delta->amount);
    }
}

static void make_stale_within(const CohortTree *tree, const GSList *jobs)
{
    for (; jobs; jobs = jobs->next) {
        JobState *state = ((QuotaJob *)jobs->data)->state;
        if (state->queue && state->queue->tree == tree)
            make_stale(state);
    }
}

/* Undoes the job's overlaps, marks its victims and preemptors stale, and appends its claims. */
static void reset_overlaps(CohortTree *tree, JobState *state, GArray *claims)
{
    undo_overlaps(state);
    reset_matches(state);
    make_stale_within(tree, state->victims);
    make_stale_within(tree, state->preemptors);
    for (const GSList *each = state->victims; each; each = each->next) {
        QuotaJob *victim = each->data;
        if (!common_tree(victim, state->job))
            continue;
        Claim claim = {state->job, victim,
                       quota_node_common_ancestor(state->queue, victim->state->queue)};
        g_array_append_val(claims, claim);
    }
}

void usage_update_overlaps(CohortTree *tree)
{
    if (tree->stale->len == 0)
        return;
    if (tree->lending_limits > 0 || tree->reference)
        usage_outdate_overlaps(tree);

    GArray *claims = g_array_set_size(tree->claims, 0);
    for (guint i = 0; i < tree->stale->len; i++)
        reset_overlaps(tree, tree->stale->pdata[i], claims);
    for (guint i = 0; i < tree->stale->len; i++)
        ((JobState *)tree->stale->pdata[i])->stale = false;
    g_ptr_array_set_size(tree->stale, 0);
    g_array_sort(claims, by_lca_depth);
    for (guint i = 0; i < claims->len; i++)
        overlap_claim(&g_array_index(claims, Claim, i));
}
