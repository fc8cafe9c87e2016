/* preemption.c - finds the jobs that a job may preempt, and the fewest that it must.
 *
 * Follows Kueue's classical preemption, in pkg/scheduler/preemption. Each queue keeps its holders
 * sorted, so a search merges those lists and stops as soon as the job fits. */
#include "queue/quota/cache.h"

/* Kueue's preemptionVariant, in the order in which candidates are taken. */
typedef enum {
    VARIANT_HIERARCHICAL_RECLAIM, /* in another queue, and the job fits in its own subtree */
    VARIANT_RECLAIM,              /* in another queue otherwise */
    VARIANT_WITHIN_QUEUE,
    VARIANT_COUNT
} PreemptionVariant;

/* A queue that has candidates. */
typedef struct {
    QuotaNode *queue;
    const QuotaNode *lca;
    PreemptionVariant variant;
    GSequenceIter *first, *next;
    HeapKey order; /* of its next candidate */
} CandidateQueue;

typedef struct {
    QuotaNode *queue;
    const QuotaJob *job;
    FlavorRequests requests;
    const QuotaNode *lowest_fit; /* the lowest subtree that fits them, or NULL */
    GArray *queues;
    Heap merging; /* those that have a next candidate */
    GPtrArray *taken;
    bool allow_borrowing;   /* in this attempt */
    bool takes_any_evicted; /* evicted jobs are candidates at any priority */
    bool passed_an_evicted; /* which that would have made one */
} Preemption;

/* Follows CandidatesOrdering. */
bool quota_victim_precedes(const QuotaJob *a, const QuotaJob *b)
{
    if (a->evicted != b->evicted)
        return a->evicted;
    if (a->priority != b->priority)
        return a->priority < b->priority;
    return a->reserved_order > b->reserved_order;
}

static bool is_borrowing(const QuotaNode *quota_node, FlavorRequests requests, UsageKind usage)
{
    FOR_EACH (request, requests) {
        if (!request->needs_preemption)
            continue;
        const ResourceNode *resource_node = quota_node_resource(
            quota_node, request->resource_node->flavor, request->resource_node->resource);
        if (resource_node && resource_node->usage[usage] > resource_node->subtree_quota)
            return true;
    }
    return false;
}

static bool is_borrowing_below_lca(const CandidateQueue *from, FlavorRequests requests,
                                   UsageKind usage)
{
    for (const QuotaNode *quota_node = from->queue; quota_node != from->lca;
         quota_node = quota_node->parent)
        if (!is_borrowing(quota_node, requests, usage))
            return false;
    return true;
}

static CandidateQueue candidate_queue_of(const Preemption *preemption, QuotaNode *queue)
{
    CandidateQueue from = {.queue = queue,
                           .lca = quota_node_common_ancestor(preemption->queue, queue)};
    if (queue == preemption->queue)
        from.variant = VARIANT_WITHIN_QUEUE;
    else if (!preemption->lowest_fit || preemption->lowest_fit->depth <= from.lca->depth)
        from.variant = VARIANT_RECLAIM;
    return from;
}

static QuotaPreemption policy_for(const Preemption *preemption, const CandidateQueue *from)
{
    const QuotaSpec *spec = preemption->queue->spec;
    return from->variant == VARIANT_WITHIN_QUEUE ? spec->within_queue : spec->reclaim;
}

static bool priority_allows(QuotaPreemption policy, const QuotaJob *job, const QuotaJob *holder)
{
    if (policy == PREEMPT_NEVER || policy == PREEMPT_ANY)
        return policy == PREEMPT_ANY;
    return holder->priority < job->priority ||
           (policy == PREEMPT_LOWER_OR_NEWER && holder->priority == job->priority);
}

/* Follows SatisfiesPreemptionPolicy. */
static bool policy_allows(QuotaPreemption policy, const QuotaJob *job, const QuotaJob *holder)
{
    if (holder->owner == job->owner || !priority_allows(policy, job, holder))
        return false;
    return policy == PREEMPT_ANY || holder->priority < job->priority ||
           holder->created > job->created;
}

static bool is_charged_for(const JobState *state, const ResourceNode *like)
{
    for (size_t i = 0; i < state->charge_count; i++) {
        const ResourceNode *own = state->charges[i].resource_node;
        if (own->flavor == like->flavor && own->resource == like->resource)
            return true;
    }
    return false;
}

/* Follows WorkloadUsesResources. */
static bool uses_needed_resources(const QuotaJob *holder, FlavorRequests requests)
{
    FOR_EACH (request, requests)
        if (request->needs_preemption && is_charged_for(holder->state, request->resource_node))
            return true;
    return false;
}

/* The first candidate from this position on, or NULL. */
static GSequenceIter *seek(Preemption *preemption, const CandidateQueue *from,
                           GSequenceIter *position)
{
    QuotaPreemption policy = policy_for(preemption, from);
    for (; !g_sequence_iter_is_end(position); position = g_sequence_iter_next(position)) {
        const QuotaJob *holder = g_sequence_get(position);
        if (!holder->evicted && !priority_allows(policy, preemption->job, holder))
            return NULL;
        bool is_allowed = policy_allows(policy, preemption->job, holder) ||
                          (holder->evicted && preemption->takes_any_evicted &&
                           holder->owner != preemption->job->owner);
        if (is_allowed && uses_needed_resources(holder, preemption->requests))
            return position;
        preemption->passed_an_evicted |= holder->evicted && !is_allowed;
    }
    return NULL;
}

static void add_queue(Preemption *preemption, QuotaNode *queue)
{
    if (queue != preemption->queue && !queue_borrows(queue, USAGE_CHARGED))
        return;
    CandidateQueue from = candidate_queue_of(preemption, queue);
    if (policy_for(preemption, &from) == PREEMPT_NEVER ||
        (queue->inactive && queue != preemption->queue) ||
        !is_borrowing_below_lca(&from, preemption->requests, USAGE_CHARGED))
        return;
    from.first = seek(preemption, &from, g_sequence_get_begin_iter(queue->holders));
    if (from.first)
        g_array_append_val(preemption->queues, from);
}

/* The order is that of quota_victim_precedes(), with the variant after eviction. */
static void set_next(Preemption *preemption, CandidateQueue *from, GSequenceIter *next)
{
    from->next = next;
    if (!next) {
        heap_remove(&preemption->merging, &from->order);
        return;
    }
    const QuotaJob *holder = g_sequence_get(next);
    HeapKey order = {.priority = holder->evicted * VARIANT_COUNT - (int32_t)from->variant,
                     .time = holder->priority,
                     .order = UINT64_MAX - holder->reserved_order};
    heap_put_like(&preemption->merging, &from->order, &order);
}

static void rewind_queues(Preemption *preemption)
{
    for (guint i = 0; i < preemption->queues->len; i++) {
        CandidateQueue *from = &g_array_index(preemption->queues, CandidateQueue, i);
        if (from->next != from->first)
            set_next(preemption, from, from->first);
    }
}

static bool may_preempt_while_borrowing(const Preemption *preemption, const QuotaJob *holder)
{
    const QuotaSpec *spec = preemption->queue->spec;
    return priority_allows(spec->while_borrowing, preemption->job, holder) &&
           holder->priority <= spec->borrowing_threshold;
}

/* Follows candidateIsValid. What other preemptions will take from a queue no longer counts against
 * the jobs that stay in it. */
static bool candidate_is_valid(const Preemption *preemption, const CandidateQueue *from,
                               const QuotaJob *holder, FlavorRequests disputed)
{
    if (from->variant == VARIANT_RECLAIM && preemption->allow_borrowing &&
        !may_preempt_while_borrowing(preemption, holder))
        return false;
    bool borrows_for_good = is_borrowing_below_lca(from, disputed, USAGE_STAYING);
    if (borrows_for_good || holder->state->counted[USAGE_STAYING])
        return borrows_for_good;
    usage_update_overlaps(from->queue->tree); /* which job_fits() may have put off */
    return is_borrowing_below_lca(from, disputed, USAGE_CHARGED);
}

static QuotaJob *next_candidate(Preemption *preemption)
{
    for (const HeapKey *first; (first = heap_first(&preemption->merging));) {
        CandidateQueue *from = HEAP_ITEM(first, CandidateQueue, order);
        QuotaJob *holder = g_sequence_get(from->next);
        set_next(preemption, from, seek(preemption, from, g_sequence_iter_next(from->next)));
        if (!holder->state->counted[holder->evicted ? USAGE_CHARGED : USAGE_STAYING])
            continue; /* a target already, here or of another job */
        if (candidate_is_valid(preemption, from, holder, preemption->requests))
            return holder;
        if (!holder->evicted)
            set_next(preemption, from, NULL);
    }
    return NULL;
}

/* Follows workloadFits. What stays is never more than is charged, and needs no overlaps. */
static bool job_fits(const Preemption *preemption)
{
    if (!preemption->queue->tree->reference && !requests_fit(preemption->requests, USAGE_STAYING))
        return false;
    usage_update_overlaps(preemption->queue->tree);
    return requests_fit(preemption->requests, USAGE_CHARGED) &&
           (preemption->allow_borrowing ||
            requests_lowest_fit(preemption->queue, preemption->requests) == preemption->queue);
}

static bool has_lost_a_victim(const QuotaJob *holder)
{
    for (const GSList *each = holder->state->victims; each; each = each->next) {
        const QuotaJob *victim = each->data;
        if (victim->state->removed && !victim->evicted)
            return true;
    }
    return false;
}

/* Follows fillBackWorkloads. */
static void fill_back(Preemption *preemption)
{
    GPtrArray *taken = preemption->taken;
    for (guint i = taken->len - 1; i-- > 0;) {
        if (has_lost_a_victim(taken->pdata[i]))
            continue;
        usage_simulate_removal(taken->pdata[i], false);
        if (job_fits(preemption))
            g_ptr_array_remove_index(taken, i);
        else
            usage_simulate_removal(taken->pdata[i], true);
    }
}

static bool attempt(Preemption *preemption, bool allow_borrowing)
{
    bool found = false;
    preemption->allow_borrowing = allow_borrowing;
    g_ptr_array_set_size(preemption->taken, 0);
    rewind_queues(preemption);
    for (QuotaJob *holder; !found && (holder = next_candidate(preemption));) {
        usage_simulate_removal(holder, true);
        g_ptr_array_add(preemption->taken, holder);
        found = job_fits(preemption);
        if (holder->state->victims)
            rewind_queues(preemption); /* its own victims were skipped, and are candidates now */
    }
    if (found)
        fill_back(preemption);
    usage_simulate_removals(
        (Targets){(QuotaJob **)preemption->taken->pdata, preemption->taken->len}, false);
    usage_update_overlaps(preemption->queue->tree);
    return found;
}

static bool is_at_nominal(FlavorRequests requests)
{
    FOR_EACH (request, requests)
        if (request->needs_preemption &&
            request->resource_node->usage[USAGE_CHARGED] >= request->resource_node->nominal)
            return true;
    return false;
}

/* Follows classicalPreemptions, which tries with and without borrowing. */
static bool classical_preemptions(Preemption *preemption)
{
    bool has[VARIANT_COUNT] = {0};
    for (guint i = 0; i < preemption->queues->len; i++)
        has[g_array_index(preemption->queues, CandidateQueue, i).variant] = true;
    bool borrowing_forbidden = preemption->queue->spec->while_borrowing == PREEMPT_NEVER;
    if ((!has[VARIANT_HIERARCHICAL_RECLAIM] && !has[VARIANT_RECLAIM]) ||
        (borrowing_forbidden && is_at_nominal(preemption->requests)))
        return attempt(preemption, true);
    bool borrows_first = !borrowing_forbidden || has[VARIANT_HIERARCHICAL_RECLAIM];
    return attempt(preemption, borrows_first) || attempt(preemption, !borrows_first);
}

static Targets find_targets(Preemption *preemption, Arena *arena)
{
    QuotaNode *queue = preemption->queue;
    g_autoptr(GArray) queues = g_array_new(FALSE, FALSE, sizeof(CandidateQueue));
    preemption->queues = queues;
    g_autoptr(GPtrArray) taken = preemption->taken = g_ptr_array_new();
    if (queue->spec->reclaim == PREEMPT_NEVER)
        add_queue(preemption, queue);
    else
        LINKS_FOR_EACH (other, queue->tree->queues, QuotaNode, in_tree)
            add_queue(preemption, other);
    bool found = classical_preemptions(preemption);
    heap_clear(&preemption->merging);
    if (!found)
        return (Targets){0};
    return (Targets){arena_copy(arena, taken->pdata, taken->len * sizeof(QuotaJob *)), taken->len};
}

Targets preemption_targets(QuotaNode *queue, const QuotaJob *job, FlavorRequests requests,
                           Arena *arena)
{
    if (queue->spec->within_queue == PREEMPT_NEVER && queue->spec->reclaim == PREEMPT_NEVER)
        return (Targets){0};
    bool is_bounded = !job->holds && !queue->tree->reference;
    if (is_bounded && !reach_covers_all(queue, requests, &job->state->queue_key))
        return (Targets){0};
    Preemption preemption = {queue, job, requests,
                             .lowest_fit = requests_lowest_fit(queue, requests)};
    Targets allowed = find_targets(&preemption, arena);
    if (is_bounded && allowed.count == 0)
        ceiling_measure(queue, &job->state->queue_key);
    /* Quota of a job that is being evicted anyway can save a victim, or keep a reservation
     * valid. */
    if ((allowed.count == 0 && !job->holds) ||
        !(preemption.passed_an_evicted || queue->tree->reference))
        return allowed;
    preemption.takes_any_evicted = true;
    Targets fewer = find_targets(&preemption, arena);
    return fewer.count > 0 ? fewer : allowed;
}

/* A job that holds quota is evaluated as if it held none. */
static void simulate_own_removal(const QuotaJob *job, bool removed)
{
    if (job->holds)
        usage_simulate_removal(job->state->job, removed);
    usage_update_overlaps(job->state->queue->tree);
}

bool quota_fits_without(Quota *quota, const QuotaJob *job, SetFlavors flavors,
                        QuotaJob *const *victims, size_t count)
{
    if (!job->state->queue)
        return false;
    arena_reset(quota->scratch);
    usage_simulate_removals((Targets){victims, count}, true);
    simulate_own_removal(job, true);
    bool is_free = requests_fit(requests_of(job, flavors, quota->scratch), USAGE_CHARGED);
    usage_simulate_removals((Targets){victims, count}, false);
    simulate_own_removal(job, false);
    return is_free;
}

bool quota_replan(Quota *quota, QuotaJob *job, QuotaOffer *offer)
{
    QuotaNode *queue = job->state->queue;
    if (!queue)
        return false;
    arena_reset(quota->offer_arena);
    simulate_own_removal(job, true);
    FlavorRequests requests = requests_of(job, job->flavors, quota->offer_arena);
    bool is_free = requests_fit(requests, USAGE_CHARGED);
    Targets targets =
        is_free ? (Targets){0} : preemption_targets(queue, job, requests, quota->offer_arena);
    simulate_own_removal(job, false);
    *offer = (QuotaOffer){queue->name, job->flavors, 0, targets.at, targets.count};
    return is_free || targets.count > 0;
}

/* The rules for preempting for quota, except that the holder's queue may be borrowing any resource
 * that the holder uses. */
static bool may_take_room(QuotaNode *queue, const QuotaJob *job, const QuotaJob *holder,
                          Arena *arena)
{
    FlavorRequests requests =
        requests_of(job, job->holds ? job->flavors : job->state->offered, arena);
    Preemption preemption = {queue, job, requests, requests_lowest_fit(queue, requests),
                             .allow_borrowing = true};
    CandidateQueue from = candidate_queue_of(&preemption, holder->state->queue);
    FlavorRequest *used = ARENA_NEW(arena, FlavorRequest, holder->state->charge_count);
    size_t count = 0;
    for (size_t i = 0; i < holder->state->charge_count; i++)
        if (holder->state->charges[i].amount > 0)
            used[count++] = (FlavorRequest){holder->state->charges[i].resource_node,
                                            holder->state->charges[i].amount, true};
    return (from.queue == queue || !from.queue->inactive) &&
           policy_allows(policy_for(&preemption, &from), job, holder) &&
           candidate_is_valid(&preemption, &from, holder, (FlavorRequests){used, count});
}

QuotaRelation quota_relation(Quota *quota, const QuotaJob *job, const QuotaJob *holder)
{
    if (!common_tree(job, holder))
        return QUOTA_UNRELATED;
    arena_reset(quota->scratch);
    simulate_own_removal(job, true);
    bool allowed = may_take_room(job->state->queue, job, holder, quota->scratch);
    simulate_own_removal(job, false);
    return allowed ? QUOTA_MAY_EVICT : QUOTA_MAY_NOT_EVICT;
}

bool quota_may_take_peers(Quota *quota, const QuotaJob *job)
{
    QuotaNode *queue = job->state->queue;
    if (!queue || job->holds)
        return queue != NULL;
    arena_reset(quota->scratch);
    usage_update_overlaps(queue->tree);
    return reach_has_peers(queue, requests_of(job, job->state->offered, quota->scratch));
}

bool quota_is_shared(const QuotaJob *a, const QuotaJob *b)
{
    return common_tree(a, b) != NULL;
}

bool quota_yields_room(Quota *quota, const QuotaJob *job, const GPtrArray *granted,
                       const GPtrArray *wanted)
{
    Targets gone = {(QuotaJob *const *)granted->pdata, granted->len};
    Targets taken = {(QuotaJob *const *)wanted->pdata, 0};
    usage_simulate_removals(gone, true);
    for (; taken.count < wanted->len; taken.count++) {
        QuotaJob *holder = taken.at[taken.count];
        if (!holder->evicted && quota_relation(quota, job, holder) == QUOTA_MAY_NOT_EVICT)
            break;
        usage_simulate_removal(holder, true);
    }
    usage_simulate_removals(taken, false);
    usage_simulate_removals(gone, false);
    return taken.count == wanted->len;
}
