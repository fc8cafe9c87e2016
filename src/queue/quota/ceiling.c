/* ceiling.c - tightens the bounds of reach.c for a queue in which they have proved too high.
 *
 * The totals know neither how claims overlap nor when a queue stops borrowing. So after a search
 * for victims has failed, all that any search of this queue could take are removed together. What
 * is available then is a ceiling, for the jobs from that turn on and until the tree changes. */
#include "queue/quota/cache.h"

/* With more running victims than this, a ceiling would be too high to be worth its cost. */
#define MAX_RUNNING 64

typedef struct {
    GPtrArray *taken;
    size_t running;
} Removal;

static bool take(Removal *removal, QuotaJob *holder)
{
    usage_simulate_removal(holder, true);
    g_ptr_array_add(removal->taken, holder);
    removal->running += !holder->evicted;
    return removal->running <= MAX_RUNNING;
}

static bool is_candidate(const QuotaJob *holder)
{
    return holder->state->counted[holder->evicted ? USAGE_CHARGED : USAGE_STAYING];
}

/* A claimer gives its victims back. Where the order of taking decides who else may go then, no one
 * removal stands for all searches, and these two return false. */
static bool take_own(Removal *removal, const QuotaNode *queue, const HeapKey *turn)
{
    QuotaPreemption policy = queue->spec->within_queue;
    HeapKey own = reach_level(queue, turn->priority, turn->time);
    for (GSequenceIter *at = g_sequence_get_begin_iter(queue->holders);
         !g_sequence_iter_is_end(at);) {
        QuotaJob *holder = g_sequence_get(at);
        at = g_sequence_iter_next(at);
        if (!holder->evicted && holder->priority >= reach_priority_limit(policy, turn))
            break;
        HeapKey level = reach_level(queue, holder->priority, holder->created);
        if (policy == PREEMPT_NEVER || !is_candidate(holder) ||
            (policy != PREEMPT_ANY && !heap_key_precedes(&own, &level)))
            continue;
        if (holder->state->victims_elsewhere > 0 || !take(removal, holder))
            return false;
        if (holder->state->victims)
            at = g_sequence_get_begin_iter(queue->holders);
    }
    return true;
}

static bool take_borrowed(Removal *removal, const QuotaNode *queue, int64_t below)
{
    for (GSequenceIter *at = g_sequence_get_begin_iter(queue->holders); !g_sequence_iter_is_end(at);
         at = g_sequence_iter_next(at)) {
        QuotaJob *holder = g_sequence_get(at);
        if (!holder->evicted && (holder->priority >= below || !queue_borrows(queue, USAGE_STAYING)))
            break;
        if (holder->priority < below && is_candidate(holder) &&
            (holder->state->victims || !take(removal, holder)))
            return false;
    }
    return true;
}

static bool take_all(Removal *removal, const QuotaNode *queue, const HeapKey *turn, int64_t below)
{
    LINKS_FOR_EACH (other, queue->tree->queues, QuotaNode, in_tree) {
        if (below == INT64_MIN)
            break;
        if (other != queue && !other->inactive && queue_borrows(other, USAGE_CHARGED) &&
            !take_borrowed(removal, other, below))
            return false;
    }
    return take_own(removal, queue, turn);
}

static void measure(const QuotaNode *queue, const HeapKey *turn, bool reclaims)
{
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    int64_t below = reclaims ? reach_priority_limit(queue->spec->reclaim, turn)
                             : reach_limit_while_borrowing(queue->spec, turn);
    bool is_known = take_all(&(Removal){taken, 0}, queue, turn, below);
    if (is_known)
        usage_update_overlaps(queue->tree);
    for (guint i = 0; i < queue->resource_nodes->len; i++) {
        ResourceNode *resource_node = queue->resource_nodes->pdata[i];
        resource_node->ceilings[reclaims] =
            is_known ? resource_node_available(resource_node, USAGE_CHARGED) : UNLIMITED;
        reach_forget(resource_node);
    }
    usage_simulate_removals((Targets){(QuotaJob **)taken->pdata, taken->len}, false);
    usage_update_overlaps(queue->tree);
}

void ceiling_measure(QuotaNode *queue, const HeapKey *turn)
{
    /* One that stands for a whole priority is measured once. */
    if (queue->ceiling_at == queue->tree->version && queue->ceiling_from.priority == turn->priority)
        return;
    queue->ceiling_at = queue->tree->version;
    queue->ceiling_from = reach_level(queue, turn->priority, turn->time);
    measure(queue, turn, false);
    if (reach_ways(queue) > WAY_WITHIN_NOMINAL)
        measure(queue, turn, true);
}

bool ceiling_allows(const ResourceNode *resource_node, Sum amount, const HeapKey *level, Way way)
{
    const QuotaNode *queue = resource_node->quota_node;
    return queue->ceiling_at != queue->tree->version ||
           heap_key_precedes(level, &queue->ceiling_from) ||
           amount <= resource_node->ceilings[way != WAY_BORROWING];
}
