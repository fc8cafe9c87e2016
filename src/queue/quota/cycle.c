/* cycle.c - one cycle of Kueue's scheduler: the head of every line is judged on the same
 * cache, and then each in turn gets its offer if that still stands. */
#include "queue/quota/cache.h"

/* For one job between two rests. Policies can contradict each other, so that jobs would evict one
 * another for ever within an instant; nothing else comes near this. */
#define MOST_OFFERS_TAKEN 16

/* The next of an equivalence class's other members for the reference path to try, or NULL. Members
 * that differ in age differ in whom they may preempt, and there the first is trusted to speak for
 * all. */
static QuotaJob *next_to_verify(const Quota *quota, const EquivalenceClass *equivalence_class,
                                uint32_t *slot)
{
    bool age_matters = equivalence_class->key.queue->spec->within_queue == PREEMPT_LOWER_OR_NEWER;
    while (quota->reference && ++*slot <= equivalence_class->members.count) {
        const HeapKey *key = equivalence_class->members.keys[*slot];
        if (!age_matters || key->time == equivalence_class->turn.time)
            return HEAP_ITEM(key, JobState, turn)->job;
    }
    return NULL;
}

static void add_head(Quota *quota, QuotaNode *queue)
{
    queue->withholds = false;
    QuotaJob *job = line_head(queue);
    if (!job)
        return;
    Head head = {job, queue, job->state->turn, queue->tree->version,
                 assign_flavors(quota, job, quota->cycle_arena, NULL)};
    uint32_t slot = 1;
    for (QuotaJob *other; !assignment_moves(&head.assignment) &&
                          (other = next_to_verify(quota, job->state->equivalence_class, &slot));) {
        head.job = other;
        head.assignment = assign_flavors(quota, other, quota->cycle_arena, NULL);
    }
    head.job->state->named_in = quota->cycle;
    for (size_t i = 0; i < head.assignment.victims.count; i++)
        head.assignment.victims.at[i]->state->named_in = quota->cycle;
    g_array_append_val(quota->heads, head);
}

void cycle_forget(Quota *quota, const QuotaJob *job)
{
    for (guint i = 0; job->state->named_in == quota->cycle && i < quota->heads->len; i++) {
        Head *head = &g_array_index(quota->heads, Head, i);
        for (size_t j = 0; head->job && j < head->assignment.victims.count; j++)
            if (head->assignment.victims.at[j] == job)
                head->job = NULL;
        if (head->job == job)
            head->job = NULL;
    }
    job->state->named_in = 0;
}

static int by_borrow_level_and_turn(const void *left, const void *right)
{
    const Head *a = left, *b = right;
    if (a->assignment.borrow_level != b->assignment.borrow_level)
        return a->assignment.borrow_level - b->assignment.borrow_level;
    return heap_key_precedes(&a->turn, &b->turn) ? -1 : heap_key_precedes(&b->turn, &a->turn);
}

/* So that later heads do not borrow what this one could not get back. */
static void withhold(const Head *head)
{
    ledger_balance(head->queue->tree);
    FOR_EACH (demand, head->assignment.demands) {
        ResourceNode *resource_node = demand->resource_node;
        Sum unused = resource_node->nominal - resource_node->usage[USAGE_CHARGED];
        if (head->assignment.borrow_level > 0 && resource_node->borrowing_limit == NO_QUOTA_LIMIT)
            unused = demand->amount;
        else if (head->assignment.borrow_level > 0)
            unused += resource_node->borrowing_limit;
        Entry entry = {resource_node, MIN(demand->amount, unused)};
        if (entry.amount > 0) {
            g_array_append_val(head->queue->tree->withheld, entry);
            head->queue->withholds = true;
        }
    }
}

static bool still_fits(const Head *head)
{
    Tree *tree = head->queue->tree;
    ledger_suppose_all_absent(head->assignment.victims, true);
    ledger_balance(tree);
    ledger_post(tree->withheld, 1);
    bool fits = demands_fit(head->assignment.demands);
    ledger_post(tree->withheld, -1);
    ledger_suppose_all_absent(head->assignment.victims, false);
    return fits;
}

static bool is_taken(Quota *quota, QuotaJob *job, FlavorAssignment assignment, QuotaTaker taker)
{
    void *key = GSIZE_TO_POINTER(job->order);
    size_t taken = GPOINTER_TO_SIZE(g_hash_table_lookup(quota->offers_taken, key));
    QuotaOffer offer = assignment_offer(quota, job, &assignment);
    if (taken >= MOST_OFFERS_TAKEN || !taker.offer(job, &offer, taker.context))
        return false;
    g_hash_table_insert(quota->offers_taken, key, GSIZE_TO_POINTER(taken + 1));
    return true;
}

static void make_offer(Quota *quota, const Head *head, QuotaTaker taker)
{
    EquivalenceClass *equivalence_class = head->job->state->equivalence_class;
    uint32_t slot = 1;
    for (QuotaJob *job = head->job; job; job = next_to_verify(quota, equivalence_class, &slot))
        if (is_taken(quota, job, head->assignment, taker))
            return;
    class_park(quota, equivalence_class, CLASS_TURNED_DOWN);
}

static void take_turn(Quota *quota, const Head *head, QuotaTaker taker)
{
    const QuotaSpec *spec = head->queue->spec;
    EquivalenceClass *equivalence_class = head->job->state->equivalence_class;
    equivalence_class->judged = head->version;
    if (assignment_moves(&head->assignment)) {
        if (still_fits(head))
            make_offer(quota, head, taker);
        return;
    }
    if (head->assignment.grade == GRADE_BLOCKED && spec->reclaim != PREEMPT_ANY)
        withhold(head);
    if (!spec->strict)
        class_park(quota, equivalence_class, CLASS_PARKED);
}

static void give_way(const Quota *quota, guint from, QuotaTaker taker)
{
    const Head *heads = (const Head *)quota->heads->data;
    if (!taker.give_way || !heads[from].job || !assignment_moves(&heads[from].assignment))
        return;
    const HeapKey *first = &heads[from].turn;
    for (guint i = from + 1; i < quota->heads->len; i++)
        if (heads[i].job && assignment_moves(&heads[i].assignment) &&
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
