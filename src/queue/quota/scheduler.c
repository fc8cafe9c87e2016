/* scheduler.c - one scheduling cycle, as in Kueue's Scheduler.schedule.
 *
 * The head of every ClusterQueue is nominated against the same state. Then each in turn is offered
 * its assignment, if that still fits. */
#include "queue/quota/cache.h"

/* The limit for one job between two calls of quota_rest(). Preemption policies can contradict each
 * other, so that jobs evict one another for ever within one instant. Nothing else comes near it. */
#define MAX_OFFERS_TAKEN 16
/* For one job in one cycle: all the flavors that a group may have, though not every combination. */
#define MAX_ASSIGNMENTS 64

/* Returns the class's next member for the reference path to try, or NULL. Under
 * LowerOrNewerEqualPriority, members of different ages may preempt different jobs, and the first
 * member decides for all. */
static QuotaJob *next_to_verify(const Quota *quota, const EquivalenceClass *class, uint32_t *slot)
{
    bool age_matters = class->key.queue->spec->within_queue == PREEMPT_LOWER_OR_NEWER;
    while (quota->reference && ++*slot <= class->members.count) {
        const HeapKey *key = class->members.keys[*slot];
        if (!age_matters || key->time == class->queue_key.time)
            return HEAP_ITEM(key, JobState, queue_key)->job;
    }
    return NULL;
}

/* Follows Scheduler.nominate, for one queue. */
static void nominate(Quota *quota, QuotaNode *queue)
{
    queue->reserves_capacity = false;
    QuotaJob *job = cluster_queue_head(queue);
    if (!job)
        return;
    Head head = {job, queue, job->state->queue_key, queue->tree->version,
                 assign_flavors(quota, job, quota->cycle_arena, NULL)};
    uint32_t slot = 1;
    for (QuotaJob *other; !assignment_is_viable(&head.assignment) &&
                          (other = next_to_verify(quota, job->state->class, &slot));) {
        head.job = other;
        head.assignment = assign_flavors(quota, other, quota->cycle_arena, NULL);
    }
    head.job->state->last_cycle = quota->cycle;
    for (size_t i = 0; i < head.assignment.targets.count; i++)
        head.assignment.targets.at[i]->state->last_cycle = quota->cycle;
    g_array_append_val(quota->heads, head);
}

void cycle_forget(Quota *quota, const QuotaJob *job)
{
    for (guint i = 0; job->state->last_cycle == quota->cycle && i < quota->heads->len; i++) {
        Head *head = &g_array_index(quota->heads, Head, i);
        for (size_t j = 0; head->job && j < head->assignment.targets.count; j++)
            if (head->assignment.targets.at[j] == job)
                head->job = NULL;
        if (head->job == job)
            head->job = NULL;
    }
    job->state->last_cycle = 0;
}

/* Follows makeClassicalIterator. */
static int by_borrowing_and_queue_order(const void *left, const void *right)
{
    const Head *a = left, *b = right;
    if (a->assignment.borrowing_level != b->assignment.borrowing_level)
        return a->assignment.borrowing_level - b->assignment.borrowing_level;
    return heap_key_compare(&a->queue_key, &b->queue_key);
}

/* Follows reserveCapacityForUnreclaimablePreempt: later heads must not borrow what this one could
 * not reclaim. */
static void reserve_capacity(const Head *head)
{
    usage_update_overlaps(head->queue->tree);
    FOR_EACH (request, head->assignment.requests) {
        ResourceNode *resource_node = request->resource_node;
        Sum unused = resource_node->nominal - resource_node->usage[USAGE_CHARGED];
        if (head->assignment.borrowing_level > 0 &&
            resource_node->borrowing_limit == NO_QUOTA_LIMIT)
            unused = request->amount;
        else if (head->assignment.borrowing_level > 0)
            unused += resource_node->borrowing_limit;
        UsageDelta delta = {resource_node, MIN(request->amount, unused)};
        if (delta.amount > 0) {
            g_array_append_val(head->queue->tree->reserved_capacity, delta);
            head->queue->reserves_capacity = true;
        }
    }
}

static bool still_fits(const Head *head)
{
    CohortTree *tree = head->queue->tree;
    usage_simulate_removals(head->assignment.targets, true);
    usage_update_overlaps(tree);
    usage_apply(tree->reserved_capacity, 1);
    bool fits = requests_fit(head->assignment.requests);
    usage_apply(tree->reserved_capacity, -1);
    usage_simulate_removals(head->assignment.targets, false);
    return fits;
}

static OfferAnswer offer_once(Quota *quota, const Head *head, QuotaHandlers taker)
{
    void *key = GSIZE_TO_POINTER(head->job->order);
    size_t taken = GPOINTER_TO_SIZE(g_hash_table_lookup(quota->offers_taken, key));
    QuotaOffer offer = assignment_offer(quota, head->job, &head->assignment);
    OfferAnswer answer =
        taken < MAX_OFFERS_TAKEN ? taker.offer(head->job, &offer, taker.context) : OFFER_DECLINED;
    if (answer == OFFER_TAKEN)
        g_hash_table_insert(quota->offers_taken, key, GSIZE_TO_POINTER(taken + 1));
    return answer;
}

/* What a BestEffortFIFO head reserves is free again in the next cycle. */
static bool has_passing_reserve(const CohortTree *tree)
{
    LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending) {
        if (queue->reserves_capacity && !queue->spec->strict)
            return true;
    }
    return false;
}

/* Offers the head's assignment and, while those lack room, the next ones. False if the job is to be
 * set aside; otherwise it has quota, or stays for the next cycle. */
static bool offer_flavors(Quota *quota, Head head, QuotaHandlers taker)
{
    OfferAnswer answer = offer_once(quota, &head, taker);
    if (answer != OFFER_LACKS_ROOM)
        return answer == OFFER_TAKEN;
    g_autoptr(GPtrArray) passed = g_ptr_array_new();
    for (int tried = 1; answer == OFFER_LACKS_ROOM && tried < MAX_ASSIGNMENTS &&
                        assign_next_flavors(quota, head.job, &head.assignment, passed);
         tried++) {
        if (still_fits(&head))
            answer = offer_once(quota, &head, taker);
        else if (has_passing_reserve(head.queue->tree))
            return true;
    }
    return answer == OFFER_TAKEN;
}

static void make_offer(Quota *quota, Head head, QuotaHandlers taker)
{
    EquivalenceClass *class = head.job->state->class;
    for (uint32_t slot = 1; head.job; head.job = next_to_verify(quota, class, &slot))
        if (offer_flavors(quota, head, taker))
            return;
    class_set_aside(quota, class, CLASS_DECLINED);
}

/* Follows Scheduler.processEntry. */
static void process_head(Quota *quota, const Head *head, QuotaHandlers taker)
{
    const QuotaSpec *spec = head->queue->spec;
    EquivalenceClass *class = head->job->state->class;
    class->evaluated_at = head->version;
    if (assignment_is_viable(&head->assignment)) {
        if (still_fits(head))
            make_offer(quota, *head, taker);
        return;
    }
    if (head->assignment.mode == MODE_NO_CANDIDATES && spec->reclaim != PREEMPT_ANY)
        reserve_capacity(head);
    if (!spec->strict)
        class_set_aside(quota, class, CLASS_INADMISSIBLE);
}

static void give_way(const Quota *quota, guint from, QuotaHandlers taker)
{
    const Head *heads = (const Head *)quota->heads->data;
    if (!taker.give_way || !heads[from].job || !assignment_is_viable(&heads[from].assignment))
        return;
    const HeapKey *first = &heads[from].queue_key;
    for (guint i = from + 1; i < quota->heads->len; i++)
        if (heads[i].job && assignment_is_viable(&heads[i].assignment) &&
            heap_key_precedes(&heads[i].queue_key, first))
            first = &heads[i].queue_key;
    taker.give_way(first, taker.context);
}

void quota_cycle(Quota *quota, QuotaHandlers taker)
{
    quota->cycle++;
    arena_reset(quota->cycle_arena);
    LINKS_FOR_EACH (tree, quota->busy_trees, CohortTree, busy_link) {
        tree->dirty = false;
        g_array_set_size(tree->reserved_capacity, 0);
        LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending)
            nominate(quota, queue);
    }
    g_array_sort(quota->heads, by_borrowing_and_queue_order);
    for (guint i = 0; i < quota->heads->len; i++) {
        give_way(quota, i, taker);
        Head head = g_array_index(quota->heads, Head, i);
        if (head.job)
            process_head(quota, &head, taker);
    }
    g_array_set_size(quota->heads, 0);
}

static OfferAnswer decline(QuotaJob *job, const QuotaOffer *offer, void *context)
{
    (void)job, (void)offer, (void)context;
    return OFFER_DECLINED;
}

void quota_rest(Quota *quota)
{
    while (quota_next(quota))
        quota_cycle(quota, (QuotaHandlers){.offer = decline});
    if (g_hash_table_size(quota->offers_taken) > 0)
        g_hash_table_remove_all(quota->offers_taken);
}
