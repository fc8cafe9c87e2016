/* skip.c - skips the cycles that would only set heads aside.
 *
 * A cycle pops one head from every queue. So which queue is admitted first depends on how many
 * classes stand ahead of each one's first viable class, and all queues of all trees must advance by
 * the same count. A tree's last cycle is always run, as quota_next() acts on its end. */
#include "queue/quota/cache.h"

#define FOREVER UINT32_MAX

static uint32_t queued_count(QuotaNode *queue)
{
    return line_count(line_of(queue), CLASS_QUEUED);
}

static bool is_stuck(const QuotaNode *queue, const EquivalenceClass *head)
{
    return queue->stuck == head && queue->stuck_at == queue->tree->version;
}

/* A viable head does so even if it then stays. */
static bool gives_way(const EquivalenceClass *head, const QuotaHandlers *handlers)
{
    return handlers->next_outside && !heap_key_precedes(&head->place.key, handlers->next_outside);
}

/* Finds what the next cycle would do with the queue's head. False if only that cycle can tell. */
static bool foresee(Quota *quota, QuotaNode *queue, const QuotaHandlers *handlers)
{
    const QuotaJob *job = cluster_queue_head(queue);
    EquivalenceClass *head = job ? job->state->class : NULL;
    if (!head)
        queue->outlook = OUTLOOK_NO_HEAD;
    else if (!lanes_may_be(quota, head, SOUGHT_VIABLE, handlers))
        queue->outlook = queue->spec->strict ? OUTLOOK_STAYS : OUTLOOK_INADMISSIBLE;
    else if (is_stuck(queue, head) && !gives_way(head, handlers))
        queue->outlook = OUTLOOK_STAYS;
    else if (handlers->lacks_room && !queue->spec->strict &&
             !lanes_may_be(quota, head, SOUGHT_UNSURE, handlers) &&
             !lanes_may_be(quota, head, SOUGHT_ROOM, handlers))
        queue->outlook = OUTLOOK_DECLINED;
    else
        return false;
    return true;
}

static bool has_heads_to_skip(const CohortTree *tree)
{
    LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending)
        if (!queue->spec->strict && queued_count(queue) > 1)
            return true;
    return false;
}

/* How many cycles precede the tree's last; 0 if the next one has to be run. */
static uint32_t cycles_before_last(Quota *quota, CohortTree *tree, const QuotaHandlers *handlers)
{
    usage_update_overlaps(tree);
    uint32_t longest = 1;
    bool may_reserve = false, declines = false;
    LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending) {
        if (!foresee(quota, queue, handlers))
            return 0;
        if (queue->outlook >= OUTLOOK_INADMISSIBLE && queued_count(queue) > longest)
            longest = queued_count(queue);
        if (queue->outlook == OUTLOOK_DECLINED)
            declines = true;
        else if (queue->outlook != OUTLOOK_NO_HEAD && may_reserve_capacity(queue))
            may_reserve = true;
    }
    /* Reserved capacity may hold a head back before it is declined. */
    return declines && may_reserve ? 0 : longest - 1;
}

static uint32_t cycles_before(QuotaNode *queue, const HeapKey *turn)
{
    return line_queued_before(line_of(queue), turn);
}

static uint32_t cycles_before_first(Quota *quota, QuotaNode *queue, Sought sought,
                                    const QuotaHandlers *handlers)
{
    const EquivalenceClass *class = lanes_first(quota, queue, sought, handlers);
    return class ? cycles_before(queue, &class->place.key) : FOREVER;
}

/* For how many cycles the queue's outlook holds. */
static uint32_t cycles_foreseen(Quota *quota, QuotaNode *queue, const QuotaHandlers *handlers)
{
    if (queue->outlook < OUTLOOK_INADMISSIBLE || queued_count(queue) == 1)
        return FOREVER;
    if (queue->outlook == OUTLOOK_INADMISSIBLE)
        return cycles_before_first(quota, queue, SOUGHT_VIABLE, handlers);
    uint32_t sure = cycles_before_first(quota, queue, SOUGHT_UNSURE, handlers);
    uint32_t without_room = cycles_before_first(quota, queue, SOUGHT_ROOM, handlers);
    return MIN(sure, without_room);
}

/* Outside work goes before a cycle in which no head precedes it, and before any offer that does
 * not. Returns how many cycles can be skipped before either. */
static uint32_t cycles_before_outside_work(const Quota *quota, const HeapKey *turn)
{
    uint32_t last_ahead = 0, offers_ahead = FOREVER;
    LINKS_FOR_EACH (tree, quota->busy_trees, CohortTree, busy_link) {
        LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending) {
            uint32_t ahead = queue->outlook == OUTLOOK_NO_HEAD ? 0 : cycles_before(queue, turn);
            if (ahead > 0)
                last_ahead = MAX(last_ahead, queue->outlook == OUTLOOK_STAYS ? FOREVER : ahead - 1);
            if (queue->outlook == OUTLOOK_DECLINED && ahead < queued_count(queue))
                offers_ahead = MIN(offers_ahead, ahead);
        }
    }
    return MIN(last_ahead, offers_ahead);
}

static uint32_t cycles_to_skip(Quota *quota, const QuotaHandlers *handlers)
{
    uint32_t count = FOREVER;
    LINKS_FOR_EACH (tree, quota->busy_trees, CohortTree, busy_link) {
        uint32_t own = has_heads_to_skip(tree) ? cycles_before_last(quota, tree, handlers) : 0;
        count = MIN(count, own);
        if (count == 0)
            return 0;
    }
    if (handlers->next_outside) {
        uint32_t ahead = cycles_before_outside_work(quota, handlers->next_outside);
        count = MIN(count, ahead);
    }
    LINKS_FOR_EACH (tree, quota->busy_trees, CohortTree, busy_link) {
        LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending) {
            uint32_t own = count > 1 ? cycles_foreseen(quota, queue, handlers) : count;
            count = MIN(count, own);
        }
    }
    return count;
}

void cycles_skip(Quota *quota, QuotaHandlers handlers)
{
    HeapKey outside;
    if (handlers.next_outside) {
        outside = turn_within_queues(*handlers.next_outside, 0);
        handlers.next_outside = &outside;
    }
    uint32_t count = cycles_to_skip(quota, &handlers);
    if (count == 0)
        return;
    LINKS_FOR_EACH (tree, quota->busy_trees, CohortTree, busy_link)
        LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending)
            if (queue->outlook >= OUTLOOK_INADMISSIBLE)
                cluster_queue_set_aside(quota, queue, count,
                                        queue->outlook == OUTLOOK_DECLINED ? CLASS_DECLINED
                                                                           : CLASS_INADMISSIBLE);
}
