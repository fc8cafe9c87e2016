/* ledger.c - charges holders to resource nodes.
 *
 * A holder does not start before the victims that it claims have gone, so the two never use quota
 * at once. Both are charged in full to their own queues; where their paths meet, their overlap is
 * taken off again. That leaves the larger of the two, plan by plan, so the cache hold whichever
 * plans are carried out and whichever are given up.
 *
 * A change touches only the plans that share a victim with it, unless some quota node keeps quota
 * to itself: that cannot overlap above the quota node, so then any usage bears on claims across
 * queues. */
#include "queue/quota/cache.h"

typedef struct {
    QuotaJob *holder, *victim;
    QuotaNode *meeting; /* the lowest that both are under */
} Claim;

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_victim_order(const void *a, const void *b, void *unused)
{
    (void)unused;
    return quota_victim_precedes(a, b) ? -1 : quota_victim_precedes(b, a);
}

static bool is_claimed_by_present(const JobState *state)
{
    for (const GSList *each = state->claimers; each; each = each->next)
        if (!((QuotaJob *)each->data)->state->absent)
            return true;
    return false;
}

static void count_in(JobState *state, Usage usage, bool counts)
{
    if (state->counted[usage] == counts)
        return;
    state->counted[usage] = counts;
    for (size_t i = 0; i < state->charge_count; i++) {
        Sum amount = state->charges[i].amount;
        resource_node_add(state->charges[i].resource_node, usage, counts ? amount : -amount);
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
    count_in(state, USAGE_CHARGED, !state->absent);
    count_in(state, USAGE_STAYING,
             !state->absent && !holder->leaving && !is_claimed_by_present(state));
    if (state->victims || state->claimers || (state->queue && state->queue->tree->keeps))
        make_stale(state);
}

void ledger_enter(Quota *quota, QuotaJob *holder)
{
    JobState *state = holder->state;
    state->queue = g_hash_table_lookup(quota->queues, holder->cluster_queue);
    state->counted[USAGE_CHARGED] = state->counted[USAGE_STAYING] = false;
    state->stale = false;
    g_clear_pointer(&state->overlaps, g_array_unref);
    state->charge_count = state->queue ? holder->flavors.count : 0;
    state->charges = g_renew(Charge, state->charges, state->charge_count);
    for (size_t i = 0; i < state->charge_count; i++) {
        Label given = holder->flavors.at[i];
        state->charges[i] = (Charge){quota_node_open_resource(state->queue, given.value, given.key),
                                     amounts_get(holder->request, given.key), 0};
    }
    if (state->queue)
        state->position =
            g_sequence_insert_sorted(state->queue->holders, holder, by_victim_order, NULL);
    recount(holder);
}

void ledger_strike(QuotaJob *holder)
{
    ledger_suppose_absent(holder, true);
    if (!holder->state->queue)
        return;
    g_sequence_remove(holder->state->position);
    ledger_balance(holder->state->queue->tree); /* which then no longer knows of it */
}

void ledger_leave(QuotaJob *holder)
{
    holder->leaving = true;
    if (holder->state->queue)
        g_sequence_sort_changed(holder->state->position, by_victim_order, NULL);
    recount(holder);
}

void ledger_suppose_absent(QuotaJob *holder, bool absent)
{
    holder->state->absent = absent;
    recount(holder);
    for (GSList *each = holder->state->victims; each; each = each->next)
        recount(each->data);
}

void ledger_suppose_all_absent(Victims victims, bool absent)
{
    for (size_t i = 0; i < victims.count; i++)
        ledger_suppose_absent(victims.at[i], absent);
}

static void list_claim(QuotaJob *victim, QuotaJob *holder)
{
    Tree *tree = common_tree(victim, holder);
    if (tree && (victim->state->queue != holder->state->queue || tree->reference))
        g_hash_table_add(tree->crossing, holder->state);
    make_stale(holder->state);
}

void ledger_list_claims(QuotaJob *holder)
{
    for (GSList *each = holder->state->victims; each; each = each->next)
        list_claim(each->data, holder);
}

void ledger_claim(QuotaJob *victim, QuotaJob *holder)
{
    holder->state->victims = g_slist_prepend(holder->state->victims, victim);
    victim->state->claimers = g_slist_prepend(victim->state->claimers, holder);
    victim->claimed_by = holder;
    list_claim(victim, holder);
    recount(victim);
}

void ledger_unclaim(QuotaJob *victim, QuotaJob *holder)
{
    holder->state->victims = g_slist_remove(holder->state->victims, victim);
    victim->state->claimers = g_slist_remove(victim->state->claimers, holder);
    victim->claimed_by = g_slist_nth_data(victim->state->claimers, 0);
    recount(victim);
    make_stale(victim->state);
    make_stale(holder->state);
    if (!holder->state->victims && holder->state->queue)
        g_hash_table_remove(holder->state->queue->tree->crossing, holder->state);
}

/* The lowest first, since an overlap changes what the quota nodes above it pass up. */
static int by_meeting(const void *left, const void *right)
{
    const Claim *a = left, *b = right;
    if (a->meeting->depth != b->meeting->depth)
        return b->meeting->depth - a->meeting->depth;
    if (a->holder != b->holder)
        return compare(a->holder->reserved_order, b->holder->reserved_order);
    return compare(a->victim->reserved_order, b->victim->reserved_order);
}

static void unmatch(JobState *state)
{
    for (size_t i = 0; i < state->charge_count; i++) {
        state->charges[i].unmatched = state->absent ? 0 : state->charges[i].amount;
        for (ResourceNode *resource_node = state->charges[i].resource_node; resource_node;
             resource_node = resource_node->parent)
            resource_node->overlapped = 0;
    }
}

/* How much of a charge is felt at the meeting, and is in no overlap yet. */
static Sum reach(const Charge *charge, const QuotaNode *meeting)
{
    Sum amount = charge->unmatched;
    for (const ResourceNode *each = charge->resource_node; each->quota_node != meeting;
         each = each->parent)
        amount = MIN(amount, each->usage[USAGE_CHARGED] - each->kept - each->overlapped);
    return amount;
}

/* Returns the resource node at the meeting. */
static ResourceNode *match(Charge *charge, const QuotaNode *meeting, Sum amount)
{
    ResourceNode *resource_node = charge->resource_node;
    charge->unmatched -= (int64_t)amount;
    for (; resource_node->quota_node != meeting; resource_node = resource_node->parent)
        resource_node->overlapped += amount;
    return resource_node;
}

static void overlap(Charge *coming, Charge *going, const QuotaNode *meeting, GArray *overlaps)
{
    Sum arriving = reach(coming, meeting), departing = reach(going, meeting);
    Entry entry = {.amount = MIN(arriving, departing)};
    if (entry.amount <= 0)
        return;
    match(going, meeting, entry.amount);
    entry.resource_node = match(coming, meeting, entry.amount);
    resource_node_add(entry.resource_node, USAGE_CHARGED, -entry.amount);
    g_array_append_val(overlaps, entry);
}

static void overlap_claim(const Claim *claim)
{
    JobState *holder = claim->holder->state, *victim = claim->victim->state;
    if (!holder->overlaps)
        holder->overlaps = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (size_t i = 0; i < holder->charge_count; i++) {
        for (size_t j = 0; j < victim->charge_count; j++) {
            const ResourceNode *a = holder->charges[i].resource_node,
                               *b = victim->charges[j].resource_node;
            if (a->flavor == b->flavor && a->resource == b->resource)
                overlap(&holder->charges[i], &victim->charges[j], claim->meeting, holder->overlaps);
        }
    }
}

void ledger_post(const GArray *entries, int sign)
{
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        resource_node_add(entry->resource_node, USAGE_CHARGED, sign * entry->amount);
    }
}

static void make_stale_within(const Tree *tree, const GSList *jobs)
{
    for (; jobs; jobs = jobs->next) {
        JobState *state = ((QuotaJob *)jobs->data)->state;
        if (state->queue && state->queue->tree == tree)
            make_stale(state);
    }
}

/* Undoes its overlaps, makes stale whom they could bear on, and lists its claims. */
static void reopen(Tree *tree, JobState *state, GArray *claims)
{
    if (state->overlaps) {
        ledger_post(state->overlaps, 1);
        g_array_set_size(state->overlaps, 0);
    }
    unmatch(state);
    make_stale_within(tree, state->victims);
    make_stale_within(tree, state->claimers);
    for (const GSList *each = state->victims; each; each = each->next) {
        QuotaJob *victim = each->data;
        if (!common_tree(victim, state->job))
            continue;
        Claim claim = {state->job, victim,
                       quota_node_common_ancestor(state->queue, victim->state->queue)};
        g_array_append_val(claims, claim);
    }
}

void ledger_balance(Tree *tree)
{
    if (tree->stale->len == 0)
        return;
    GHashTableIter crossing;
    g_hash_table_iter_init(&crossing, tree->crossing);
    for (void *state;
         (tree->keeps || tree->reference) && g_hash_table_iter_next(&crossing, &state, NULL);)
        make_stale(state);

    g_autoptr(GArray) claims = g_array_new(FALSE, FALSE, sizeof(Claim));
    for (guint i = 0; i < tree->stale->len; i++)
        reopen(tree, tree->stale->pdata[i], claims);
    for (guint i = 0; i < tree->stale->len; i++)
        ((JobState *)tree->stale->pdata[i])->stale = false;
    g_ptr_array_set_size(tree->stale, 0);
    g_array_sort(claims, by_meeting);
    for (guint i = 0; i < claims->len; i++)
        overlap_claim(&g_array_index(claims, Claim, i));
}
