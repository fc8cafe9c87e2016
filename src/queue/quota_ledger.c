/* quota_ledger.c - charges holders to accounts.
 *
 * A holder does not start before the victims that it claims have gone, so the two never use quota
 * at once. Both are charged in full to their own queues; where their paths meet, their overlap is
 * taken off again. That leaves the larger of the two, plan by plan, so the books hold whichever
 * plans are carried out and whichever are given up. */
#include "queue/quota_books.h"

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
        account_add(state->charges[i].account, usage, counts ? amount : -amount);
    }
}

static void recount(QuotaJob *holder)
{
    JobState *state = holder->state;
    count_in(state, USAGE_CHARGED, !state->absent);
    count_in(state, USAGE_STAYING,
             !state->absent && !holder->leaving && !is_claimed_by_present(state));
    /* What a branch keeps to itself cannot overlap above it, so then any usage matters. */
    if (state->queue && (state->victims || state->claimers || state->queue->tree->keeps))
        state->queue->tree->overlaps_stale = true;
}

void ledger_enter(Quota *quota, QuotaJob *holder)
{
    JobState *state = holder->state;
    state->queue = g_hash_table_lookup(quota->queues, holder->cluster_queue);
    state->counted[USAGE_CHARGED] = state->counted[USAGE_STAYING] = false;
    state->charge_count = state->queue ? holder->flavors.count : 0;
    state->charges = g_renew(Charge, state->charges, state->charge_count);
    for (size_t i = 0; i < state->charge_count; i++) {
        Label given = holder->flavors.at[i];
        state->charges[i] = (Charge){branch_open_account(state->queue, given.value, given.key),
                                     amounts_get(holder->request, given.key), 0};
    }
    if (state->queue)
        state->seat =
            g_sequence_insert_sorted(state->queue->holders, holder, by_victim_order, NULL);
    recount(holder);
}

void ledger_strike(QuotaJob *holder)
{
    ledger_suppose_absent(holder, true);
    if (holder->state->queue)
        g_sequence_remove(holder->state->seat);
}

void ledger_leave(QuotaJob *holder)
{
    holder->leaving = true;
    if (holder->state->queue)
        g_sequence_sort_changed(holder->state->seat, by_victim_order, NULL);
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
    if (!tree)
        return;
    Claim claim = {holder, victim,
                   branch_common_ancestor(holder->state->queue, victim->state->queue)};
    g_array_append_val(tree->claims, claim);
    tree->claims_unsorted = tree->overlaps_stale = true;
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
    Tree *tree = common_tree(victim, holder);
    for (guint i = tree ? tree->claims->len : 0; i-- > 0;) {
        const Claim *claim = &g_array_index(tree->claims, Claim, i);
        if (claim->holder == holder && claim->victim == victim) {
            g_array_remove_index(tree->claims, i);
            tree->overlaps_stale = true;
            return;
        }
    }
}

/* The lowest first, since an overlap changes what the branches above it pass up. */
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
        for (Account *account = state->charges[i].account; account; account = account->parent)
            account->overlapped = 0;
    }
}

/* How much of a charge is felt at the meeting, and is in no overlap yet. */
static Sum reach(const Charge *charge, const Branch *meeting)
{
    Sum amount = charge->unmatched;
    for (const Account *each = charge->account; each->branch != meeting; each = each->parent)
        amount = MIN(amount, each->usage[USAGE_CHARGED] - each->kept - each->overlapped);
    return amount;
}

/* Returns the account at the meeting. */
static Account *match(Charge *charge, const Branch *meeting, Sum amount)
{
    Account *account = charge->account;
    charge->unmatched -= (int64_t)amount;
    for (; account->branch != meeting; account = account->parent)
        account->overlapped += amount;
    return account;
}

static void overlap(Charge *coming, Charge *going, const Branch *meeting)
{
    Sum arriving = reach(coming, meeting), departing = reach(going, meeting);
    Entry entry = {.amount = MIN(arriving, departing)};
    if (entry.amount <= 0)
        return;
    match(going, meeting, entry.amount);
    entry.account = match(coming, meeting, entry.amount);
    account_add(entry.account, USAGE_CHARGED, -entry.amount);
    g_array_append_val(meeting->tree->overlaps, entry);
}

static void overlap_claim(const Claim *claim)
{
    const JobState *holder = claim->holder->state, *victim = claim->victim->state;
    for (size_t i = 0; i < holder->charge_count; i++) {
        for (size_t j = 0; j < victim->charge_count; j++) {
            const Account *a = holder->charges[i].account, *b = victim->charges[j].account;
            if (a->flavor == b->flavor && a->resource == b->resource)
                overlap(&holder->charges[i], &victim->charges[j], claim->meeting);
        }
    }
}

void ledger_post(const GArray *entries, int sign)
{
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        account_add(entry->account, USAGE_CHARGED, sign * entry->amount);
    }
}

void ledger_balance(Tree *tree)
{
    if (!tree->overlaps_stale)
        return;
    ledger_post(tree->overlaps, 1);
    g_array_set_size(tree->overlaps, 0);
    if (tree->claims_unsorted)
        g_array_sort(tree->claims, by_meeting);
    for (guint i = 0; i < tree->claims->len; i++) {
        unmatch(g_array_index(tree->claims, Claim, i).holder->state);
        unmatch(g_array_index(tree->claims, Claim, i).victim->state);
    }
    for (guint i = 0; i < tree->claims->len; i++)
        overlap_claim(&g_array_index(tree->claims, Claim, i));
    tree->overlaps_stale = tree->claims_unsorted = false;
}
