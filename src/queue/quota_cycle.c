/* quota_cycle.c - one cycle of Kueue's scheduler: the head of every line is judged on the same
 * books, and then each in turn gets its offer if that still stands. */
#include "queue/quota_books.h"

/* For one job between two rests. Policies can contradict each other, so that jobs would evict one
 * another for ever within an instant; nothing else comes near this. */
#define MOST_OFFERS_TAKEN 16

/* The next of a party's other members for the reference path to try, or NULL. Members that differ
 * in age differ in whom they may preempt, and there the first is trusted to speak for all. */
static QuotaJob *next_to_verify(const Quota *quota, const Party *party, uint32_t *slot)
{
    bool age_matters = party->key.queue->spec->within_queue == PREEMPT_LOWER_OR_NEWER;
    while (quota->reference && ++*slot <= party->members.count) {
        const HeapKey *key = party->members.keys[*slot];
        if (!age_matters || key->time == party->turn.time)
            return HEAP_ITEM(key, JobState, turn)->job;
    }
    return NULL;
}

static void add_head(Quota *quota, Branch *queue)
{
    queue->withholds = false;
    QuotaJob *job = line_head(queue);
    if (!job)
        return;
    Head head = {job, queue, job->state->turn, queue->tree->version,
                 nominate(quota, job, quota->cycle_arena, NULL)};
    uint32_t slot = 1;
    for (QuotaJob *other; !nomination_moves(&head.nomination) &&
                          (other = next_to_verify(quota, job->state->party, &slot));) {
        head.job = other;
        head.nomination = nominate(quota, other, quota->cycle_arena, NULL);
    }
    head.job->state->named_in = quota->cycle;
    for (size_t i = 0; i < head.nomination.victims.count; i++)
        head.nomination.victims.at[i]->state->named_in = quota->cycle;
    g_array_append_val(quota->heads, head);
}

void cycle_forget(Quota *quota, const QuotaJob *job)
{
    for (guint i = 0; job->state->named_in == quota->cycle && i < quota->heads->len; i++) {
        Head *head = &g_array_index(quota->heads, Head, i);
        for (size_t j = 0; head->job && j < head->nomination.victims.count; j++)
            if (head->nomination.victims.at[j] == job)
                head->job = NULL;
        if (head->job == job)
            head->job = NULL;
    }
    job->state->named_in = 0;
}

static int by_borrow_level_and_turn(const void *left, const void *right)
{
    const Head *a = left, *b = right;
    if (a->nomination.borrow_level != b->nomination.borrow_level)
        return a->nomination.borrow_level - b->nomination.borrow_level;
    return heap_key_precedes(&a->turn, &b->turn) ? -1 : heap_key_precedes(&b->turn, &a->turn);
}

/* So that later heads do not borrow what this one could not get back. */
static void withhold(const Head *head)
{
    ledger_balance(head->queue->tree);
    FOR_EACH (demand, head->nomination.demands) {
        Account *account = demand->account;
        Sum unused = account->nominal - account->usage[USAGE_CHARGED];
        if (head->nomination.borrow_level > 0 && account->borrowing_limit == NO_QUOTA_LIMIT)
            unused = demand->amount;
        else if (head->nomination.borrow_level > 0)
            unused += account->borrowing_limit;
        Entry entry = {account, MIN(demand->amount, unused)};
        if (entry.amount > 0) {
            g_array_append_val(head->queue->tree->withheld, entry);
            head->queue->withholds = true;
        }
    }
}

static bool still_fits(const Head *head)
{
    Tree *tree = head->queue->tree;
    ledger_suppose_all_absent(head->nomination.victims, true);
    ledger_balance(tree);
    ledger_post(tree->withheld, 1);
    bool fits = demands_fit(head->nomination.demands);
    ledger_post(tree->withheld, -1);
    ledger_suppose_all_absent(head->nomination.victims, false);
    return fits;
}

static bool is_taken(Quota *quota, QuotaJob *job, Nomination nomination, QuotaTaker taker)
{
    void *key = GSIZE_TO_POINTER(job->order);
    size_t taken = GPOINTER_TO_SIZE(g_hash_table_lookup(quota->offers_taken, key));
    QuotaOffer offer = nomination_offer(quota, job, &nomination);
    if (taken >= MOST_OFFERS_TAKEN || !taker.offer(job, &offer, taker.context))
        return false;
    g_hash_table_insert(quota->offers_taken, key, GSIZE_TO_POINTER(taken + 1));
    return true;
}

static void make_offer(Quota *quota, const Head *head, QuotaTaker taker)
{
    Party *party = head->job->state->party;
    uint32_t slot = 1;
    for (QuotaJob *job = head->job; job; job = next_to_verify(quota, party, &slot))
        if (is_taken(quota, job, head->nomination, taker))
            return;
    party_park(quota, party, PARTY_TURNED_DOWN);
}

static void take_turn(Quota *quota, const Head *head, QuotaTaker taker)
{
    const QuotaSpec *spec = head->queue->spec;
    Party *party = head->job->state->party;
    party->judged = head->version;
    if (nomination_moves(&head->nomination)) {
        if (still_fits(head))
            make_offer(quota, head, taker);
        return;
    }
    if (head->nomination.grade == GRADE_BLOCKED && spec->reclaim != PREEMPT_ANY)
        withhold(head);
    if (!spec->strict)
        party_park(quota, party, PARTY_PARKED);
}

static void give_way(const Quota *quota, guint from, QuotaTaker taker)
{
    const Head *heads = (const Head *)quota->heads->data;
    if (!taker.give_way || !heads[from].job || !nomination_moves(&heads[from].nomination))
        return;
    const HeapKey *first = &heads[from].turn;
    for (guint i = from + 1; i < quota->heads->len; i++)
        if (heads[i].job && nomination_moves(&heads[i].nomination) &&
            heap_key_precedes(&heads[i].turn, first))
            first = &heads[i].turn;
    taker.give_way(first, taker.context);
}

void quota_cycle(Quota *quota, QuotaTaker taker)
{
    quota->cycle++;
    arena_reset(quota->cycle_arena);
    LINKS_FOR_EACH (tree, quota->awake, Tree, awake_link) {
        tree->stirred = false;
        g_array_set_size(tree->withheld, 0);
        for (guint i = 0; i < tree->queues->len; i++)
            add_head(quota, tree->queues->pdata[i]);
    }
    g_array_sort(quota->heads, by_borrow_level_and_turn);
    for (guint i = 0; i < quota->heads->len; i++) {
        give_way(quota, i, taker);
        Head head = g_array_index(quota->heads, Head, i);
        if (head.job)
            take_turn(quota, &head, taker);
    }
    g_array_set_size(quota->heads, 0);
}

static bool turn_down(QuotaJob *job, const QuotaOffer *offer, void *context)
{
    (void)job, (void)offer, (void)context;
    return false;
}

void quota_rest(Quota *quota)
{
    while (quota_next(quota))
        quota_cycle(quota, (QuotaTaker){.offer = turn_down});
    if (g_hash_table_size(quota->offers_taken) > 0)
        g_hash_table_remove_all(quota->offers_taken);
}
