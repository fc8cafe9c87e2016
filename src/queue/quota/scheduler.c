/* scheduler.c - one scheduling cycle, as in Kueue's Scheduler.schedule.
 *
 * The head of every ClusterQueue is nominated against the same state. Then each in turn is offered
 * its assignment, if that still fits. */
#include "queue/quota/cache.h"

/* The limit for one job between two calls of quota_rest(). Preemption policies can contradict each
 * other, so that jobs evict one another for ever within one instant. Nothing else comes near it. */
#define MAX_OFFERS_TAKEN 16

/* Returns the class's next member for the reference path to try, or NULL. Under
 * LowerOrNewerEqualPriority, members of different ages may preempt different jobs, and the first
 * member decides for all. */
static QuotaJob *next_to_verify(const Quota *quota, const EquivalenceClass *class, uint32_t *slot)
{
    bool age_matters = class->key.queue->spec->within_queue == PREEMPT_LOWER_OR_NEWER;
    while (quota->reference && ++*slot <= class->members.count) {
        const HeapKey *key = class->members.keys[*slot];
        if (!age_matters || key->time == class->place.key.time)
            return HEAP_ITEM(key, JobState, queue_key)->job;
    }
    return NULL;
}

static FlavorAssignment step_of(const FlavorAssignment *last, uint32_t step)
{
    while (last->step > step)
        last = last->previous;
    return *last;
}

/* A StrictFIFO head that cannot start goes round its walk for ever, and others get past it in the
 * cycle in which it asks for least. */
static FlavorAssignment least_of_walk(const FlavorAssignment *last, Arena *arena)
{
    if (!last->previous || last->requests.count == 0)
        return *last;
    FlavorAssignment least = *last;
    FlavorRequest *requests =
        arena_copy(arena, last->requests.at, last->requests.count * sizeof *requests);
    least.requests.at = requests;
    for (const FlavorAssignment *step = last->previous; step; step = step->previous) {
        least.borrowing_level = MAX(least.borrowing_level, step->borrowing_level);
        for (FlavorRequest *each = requests; each < requests + least.requests.count; each++)
            each->amount = MIN(each->amount, requests_amount(step->requests, each->resource_node));
    }
    return least;
}

/* Puts the head at the step of its walk that this cycle takes. As in Kueue, a viable step is
 * reached after one cycle for each step before it. */
static void take_step(Quota *quota, Head *head)
{
    FlavorAssignment *last = &head->assignment;
    bool is_viable = assignment_is_viable(last);
    uint32_t step = class_walk_on(quota, head->job->state->class, is_viable ? last->step : 0);
    head->is_walking = is_viable && step < last->step;
    if (!is_viable && !may_reserve_capacity(head->queue))
        *last = (FlavorAssignment){0}; /* as if assign_to_head() had ruled it out */
    else if (!is_viable && head->queue->spec->strict)
        *last = least_of_walk(last, quota->cycle_arena);
    else if (step < last->step)
        *last = step_of(last, step);
}

/* The flavors of a head that cannot start matter only for what it reserves. */
static FlavorAssignment assign_to_head(Quota *quota, const QuotaJob *job)
{
    EquivalenceClass *class = job->state->class;
    usage_update_overlaps(job->state->queue->tree);
    if (class->lane && !may_reserve_capacity(job->state->queue) &&
        !lanes_may_be(quota, class, SOUGHT_VIABLE, NULL))
        return (FlavorAssignment){0};
    return assign_flavors(quota, job, quota->cycle_arena, NULL);
}

/* Follows Scheduler.nominate, for one queue. */
static void nominate(Quota *quota, QuotaNode *queue)
{
    queue->reserves_capacity = false;
    QuotaJob *job = cluster_queue_head(queue);
    if (!job)
        return;
    Head head = {job, queue, job->state->queue_key, queue->tree->version,
                 .assignment = assign_to_head(quota, job)};
    uint32_t slot = 1;
    for (QuotaJob *other; !assignment_is_viable(&head.assignment) &&
                          (other = next_to_verify(quota, job->state->class, &slot));) {
        head.job = other;
        head.assignment = assign_flavors(quota, other, quota->cycle_arena, NULL);
    }
    take_step(quota, &head);
    head.queue_key.slot = 0;
    for (size_t i = 0; i < head.assignment.targets.count; i++)
        head.assignment.targets.at[i]->state->victim_in = quota->cycle;
    g_array_append_val(quota->heads, head);
}

static void forget_head(Quota *quota, Head *head)
{
    head->job = NULL;
    heap_remove(&quota->viable_heads, &head->queue_key);
}

void cycle_forget(Quota *quota, const QuotaJob *job)
{
    Head *heads = (Head *)quota->heads->data;
    if (job->state->head_in == quota->cycle && job->state->head_index < quota->heads->len)
        forget_head(quota, &heads[job->state->head_index]);
    for (guint i = 0; job->state->victim_in == quota->cycle && i < quota->heads->len; i++)
        for (size_t j = 0; heads[i].job && j < heads[i].assignment.targets.count; j++)
            if (heads[i].assignment.targets.at[j] == job)
                forget_head(quota, &heads[i]);
    job->state->head_in = job->state->victim_in = 0;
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
    CohortTree *tree = head->queue->tree;
    bool lasts = head->queue->spec->strict && !head->is_walking;
    GArray *reserve = lasts ? tree->lasting_reserve : tree->passing_reserve;
    usage_update_overlaps(tree);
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
            g_array_append_val(reserve, delta);
            head->queue->reserves_capacity = true;
        }
    }
}

static bool fits_beside(const Head *head, const GArray *reserve)
{
    usage_apply(reserve, 1);
    bool fits = requests_fit(head->assignment.requests, USAGE_CHARGED);
    usage_apply(reserve, -1);
    return fits;
}

typedef enum { FITS_NOW, FITS_BUT_FOR_PASSING_RESERVE, FITS_NOT } Fit;

static Fit fit_of(const Head *head)
{
    CohortTree *tree = head->queue->tree;
    usage_simulate_removals(head->assignment.targets, true);
    usage_update_overlaps(tree);
    usage_apply(tree->lasting_reserve, 1);
    Fit fit = !requests_fit(head->assignment.requests, USAGE_CHARGED) ? FITS_NOT
              : fits_beside(head, tree->passing_reserve)              ? FITS_NOW
                                                         : FITS_BUT_FOR_PASSING_RESERVE;
    usage_apply(tree->lasting_reserve, -1);
    usage_simulate_removals(head->assignment.targets, false);
    return fit;
}

static OfferAnswer offer_once(Quota *quota, const Head *head, QuotaHandlers taker)
{
    void *key = GSIZE_TO_POINTER(head->job->state->queue_key.order);
    size_t taken = GPOINTER_TO_SIZE(g_hash_table_lookup(quota->offers_taken, key));
    QuotaOffer offer = assignment_offer(quota, head->job, &head->assignment);
    OfferAnswer answer =
        taken < MAX_OFFERS_TAKEN ? taker.offer(head->job, &offer, taker.context) : OFFER_DECLINED;
    if (answer == OFFER_TAKEN)
        g_hash_table_insert(quota->offers_taken, key, GSIZE_TO_POINTER(taken + 1));
    return answer;
}

/* Offers the head's assignment and, while those lack room, the next ones. False if the job is to be
 * set aside; otherwise it has quota, or stays for the next cycle. */
static bool offer_flavors(Quota *quota, Head head, QuotaHandlers taker)
{
    OfferAnswer answer = offer_once(quota, &head, taker);
    if (answer != OFFER_LACKS_ROOM)
        return answer == OFFER_TAKEN;
    Alternatives alternatives;
    alternatives_begin(&alternatives, quota, head.job, &head.assignment);
    while (answer == OFFER_LACKS_ROOM &&
           alternatives_next(&alternatives, quota, head.job, &head.assignment)) {
        if (fit_of(&head) == FITS_NOW)
            answer = offer_once(quota, &head, taker);
        else if (head.queue->tree->passing_reserve->len > 0)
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
    lanes_note_decline(quota, class, &taker);
    class_set_aside(quota, class, CLASS_DECLINED, head.version);
}

/* While the tree is as the head found it, no cycle would do anything else with it. */
static void mark_stuck(const Head *head)
{
    head->queue->stuck = head->job->state->class;
    head->queue->stuck_at = head->version;
}

/* Follows Scheduler.processEntry. */
static void process_head(Quota *quota, const Head *head, QuotaHandlers taker)
{
    const QuotaSpec *spec = head->queue->spec;
    if (assignment_is_viable(&head->assignment)) {
        Fit fit = fit_of(head);
        if (fit == FITS_NOW)
            make_offer(quota, *head, taker);
        else if (fit == FITS_NOT && head->assignment.step == 0)
            mark_stuck(head);
        return;
    }
    if (head->assignment.mode == MODE_NO_CANDIDATES && may_reserve_capacity(head->queue))
        reserve_capacity(head);
    if (head->is_walking)
        return;
    if (spec->strict)
        mark_stuck(head);
    else
        class_set_aside(quota, head->job->state->class, CLASS_INADMISSIBLE, head->version);
}

static void nominate_all(Quota *quota)
{
    LINKS_FOR_EACH (tree, quota->busy_trees, CohortTree, busy_link) {
        tree->dirty = false;
        g_array_set_size(tree->passing_reserve, 0);
        g_array_set_size(tree->lasting_reserve, 0);
        LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending)
            nominate(quota, queue);
    }
    g_array_sort(quota->heads, by_borrowing_and_queue_order);
    for (guint i = 0; i < quota->heads->len; i++) {
        Head *head = &g_array_index(quota->heads, Head, i);
        head->job->state->head_in = quota->cycle;
        head->job->state->head_index = i;
        if (assignment_is_viable(&head->assignment))
            heap_put(&quota->viable_heads, &head->queue_key);
    }
}

static void give_way(const Quota *quota, const QuotaHandlers *taker)
{
    HeapKey turn = turn_outside_queues(*heap_first(&quota->viable_heads));
    taker->give_way(&turn, taker->context);
}

void quota_cycle(Quota *quota, QuotaHandlers taker)
{
    if (!quota->reference)
        cycles_skip(quota, taker);
    quota->cycle++;
    arena_reset(quota->cycle_arena);
    nominate_all(quota);
    for (guint i = 0; i < quota->heads->len; i++) {
        Head *listed = &g_array_index(quota->heads, Head, i);
        if (taker.give_way && listed->job && assignment_is_viable(&listed->assignment))
            give_way(quota, &taker);
        Head head = *listed;
        forget_head(quota, listed);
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
