/* quota_lines.c - who waits where, and who is tried next.
 *
 * Equal jobs form a party, which is in line or parked as one, so the cost of a change follows the
 * number of parties. A tree falls asleep only when every parked party was tried on the books as
 * they now stand. Which parties are parked then follows from the jobs alone, not from their past,
 * and a restart finds the same. */
#include "queue/quota_books.h"
#include "util/random.h"

#include <string.h>

static guint hash_party(const void *party)
{
    return (guint)hash_bytes(0, party, sizeof(PartyKey));
}

static gboolean same_party(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(PartyKey)) == 0;
}

static void party_free(void *pointer)
{
    Party *party = pointer;
    heap_clear(&party->members);
    g_free(party->shortage);
    g_free(party);
}

GHashTable *parties_new(void)
{
    return g_hash_table_new_full(hash_party, same_party, party_free, NULL);
}

QuotaJob *party_first(const Party *party)
{
    return HEAP_ITEM(heap_first(&party->members), JobState, turn)->job;
}

static void stir(Quota *quota, Tree *tree)
{
    if (!tree->awake)
        links_append(&quota->awake, &tree->awake_link);
    tree->awake = tree->stirred = true;
}

/* Also after its first member has changed. */
static void party_move(Party *party, PartyState state)
{
    Heap *parties = party->key.queue->parties;
    heap_remove(&parties[party->state], &party->turn);
    party->state = state;
    party->turn = *heap_first(&party->members);
    party->turn.slot = 0;
    heap_put(&parties[state], &party->turn);
}

void party_park(Quota *quota, Party *party, PartyState state)
{
    party_move(party, state);
    quota->has_turned_down |= state == PARTY_TURNED_DOWN;
    stir(quota, party->key.queue->tree);
}

typedef bool PartyFilter(const Party *party);

/* Puts back in line those that the filter picks, or all. */
static void recall(Quota *quota, Branch *queue, PartyState state, PartyFilter *picks)
{
    Heap parked = queue->parties[state];
    if (parked.count == 0)
        return;
    queue->parties[state] = (Heap){0};
    for (uint32_t slot = 1; slot <= parked.count; slot++) {
        Party *party = HEAP_ITEM(parked.keys[slot], Party, turn);
        party->turn.slot = 0;
        party->state = !picks || picks(party) ? PARTY_IN_LINE : state;
        heap_put(&queue->parties[party->state], &party->turn);
    }
    if (queue->parties[state].count < parked.count)
        stir(quota, queue->tree);
    heap_clear(&parked);
}

static void recall_in_tree(Quota *quota, Tree *tree, PartyFilter *picks)
{
    for (guint i = 0; i < tree->queues->len; i++) {
        recall(quota, tree->queues->pdata[i], PARTY_PARKED, picks);
        recall(quota, tree->queues->pdata[i], PARTY_TURNED_DOWN, picks);
    }
}

void tree_changed(Quota *quota, Tree *tree)
{
    tree->version++;
    stir(quota, tree);
}

void tree_refunded(Quota *quota, Tree *tree)
{
    tree_changed(quota, tree);
    recall_in_tree(quota, tree, NULL);
}

void quota_wake(Quota *quota)
{
    for (guint i = 0; quota->has_turned_down && i < quota->branches->len; i++)
        recall(quota, quota->branches->pdata[i], PARTY_TURNED_DOWN, NULL);
    quota->has_turned_down = false;
}

static Party *first_party(const Branch *queue, PartyState last_state)
{
    HeapKey *first = NULL;
    for (PartyState state = 0; state <= last_state; state++) {
        HeapKey *key = heap_first(&queue->parties[state]);
        if (key && (!first || heap_key_precedes(key, first)))
            first = key;
    }
    return first ? HEAP_ITEM(first, Party, turn) : NULL;
}

QuotaJob *line_first(const Branch *queue)
{
    const Party *party = first_party(queue, PARTY_TURNED_DOWN);
    return party ? party_first(party) : NULL;
}

QuotaJob *line_head(const Branch *queue)
{
    const Party *party =
        first_party(queue, queue->spec->strict ? PARTY_TURNED_DOWN : PARTY_IN_LINE);
    return party && party->state == PARTY_IN_LINE ? party_first(party) : NULL;
}

static Party *party_for(Quota *quota, const QuotaJob *job)
{
    PartyKey key = {job->state->queue,
                    job->rules,
                    job->request.at,
                    job->required.at,
                    job->likeness ? job->likeness : job,
                    job->priority};
    Party *party = g_hash_table_lookup(quota->parties, &key);
    if (!party) {
        party = g_new(Party, 1);
        *party = (Party){.key = key};
        g_hash_table_add(quota->parties, party);
    }
    return party;
}

/* The head of a strict line may withhold quota from the other queues. */
static bool leads_strict_line(const QuotaJob *job)
{
    return job->state->queue->spec->strict && line_first(job->state->queue) == job;
}

void line_join(Quota *quota, QuotaJob *job)
{
    JobState *state = job->state;
    state->queue = queue_of(quota, job, NULL);
    state->party = state->queue ? party_for(quota, job) : NULL;
    if (!state->party)
        return;
    state->turn = (HeapKey){.time = job->created, .order = job->order, .priority = job->priority};
    heap_put(&state->party->members, &state->turn);
    if (party_first(state->party) != job)
        return;
    party_move(state->party, PARTY_IN_LINE);
    stir(quota, state->queue->tree);
    if (leads_strict_line(job))
        tree_changed(quota, state->queue->tree);
}

void line_quit(Quota *quota, QuotaJob *job)
{
    JobState *state = job->state;
    Party *party = state->party;
    if (!party)
        return;
    if (leads_strict_line(job))
        tree_changed(quota, state->queue->tree);
    bool was_first = party_first(party) == job;
    heap_remove(&party->members, &state->turn);
    state->party = NULL;
    if (!was_first)
        return;
    stir(quota, state->queue->tree);
    if (party->members.count > 0) {
        party_move(party, PARTY_IN_LINE);
    } else {
        heap_remove(&state->queue->parties[party->state], &party->turn);
        g_hash_table_remove(quota->parties, party);
    }
}

static const QuotaJob *earlier(const QuotaJob *a, const QuotaJob *b)
{
    return !a || (b && heap_key_precedes(&b->state->turn, &a->state->turn)) ? b : a;
}

static const QuotaJob *first_head(const Tree *tree)
{
    const QuotaJob *next = NULL;
    for (guint i = 0; tree->stirred && i < tree->queues->len; i++)
        next = earlier(next, line_head(tree->queues->pdata[i]));
    return next;
}

/* A new holder can help too: its queue may now be over, or a flavor without room be full. */
static bool is_judged_long_ago(const Party *party)
{
    return party->judged != party->key.queue->tree->version;
}

/* Judged again, it may withhold quota from those that were judged while it was set aside. */
static bool has_stale_strict_head(const Tree *tree)
{
    for (guint i = 0; i < tree->queues->len; i++) {
        const Branch *queue = tree->queues->pdata[i];
        const Party *party = queue->spec->strict ? first_party(queue, PARTY_TURNED_DOWN) : NULL;
        if (party && party->state != PARTY_IN_LINE && is_judged_long_ago(party))
            return true;
    }
    return false;
}

static bool is_behind_head(const Party *party)
{
    const HeapKey *head = heap_first(&party->key.queue->parties[PARTY_IN_LINE]);
    return head && heap_key_precedes(head, &party->turn);
}

/* Heads that are still in line are stuck, and no cycle would get to those behind them. */
static void fall_asleep(Quota *quota, Tree *tree)
{
    for (guint i = 0; i < tree->queues->len; i++) {
        Branch *queue = tree->queues->pdata[i];
        for (int state = PARTY_PARKED; state < PARTY_STATE_COUNT; state++)
            if (queue->parties[PARTY_IN_LINE].count > 0)
                recall(quota, queue, state, is_behind_head);
    }
    links_remove(&quota->awake, &tree->awake_link);
    tree->awake = tree->stirred = false;
}

const QuotaJob *quota_next(Quota *quota)
{
    const QuotaJob *next = NULL;
    LINKS_FOR_EACH (tree, quota->awake, Tree, awake_link) {
        const QuotaJob *head = first_head(tree);
        if (!head && tree->retried != tree->version) {
            tree->retried = tree->version;
            recall_in_tree(quota, tree, has_stale_strict_head(tree) ? NULL : is_judged_long_ago);
            head = first_head(tree);
        }
        if (!head)
            fall_asleep(quota, tree);
        next = earlier(next, head);
    }
    return next;
}
