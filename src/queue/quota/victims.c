/* victims.c - whom a job may preempt, and whom it must.
 * Follows Kueue's pkg/scheduler/preemption, without fair sharing. Each queue keeps its holders in
 * order, so a search merges those lists, and looks no further than it has to. */
#include "queue/quota/cache.h"

/* In the order in which they are taken. */
typedef enum {
    VICTIM_RECLAIMED, /* in another queue, and the job stays within what its side is entitled to */
    VICTIM_OUTRANKED, /* in another queue otherwise */
    VICTIM_OWN,
    VICTIM_CLASS_COUNT
} VictimClass;

/* A queue that has candidates. */
typedef struct {
    QuotaNode *queue;
    const QuotaNode *meeting;
    VictimClass class;
    GSequenceIter *first, *next; /* NULL past the last candidate */
} Source;

typedef struct {
    QuotaNode *queue;
    const QuotaJob *job;
    Demands demands;
    const QuotaNode *holding; /* the lowest quota node that holds them, or NULL */
    GArray *sources;
    GPtrArray *taken;
    bool borrows;          /* in this pass */
    bool takes_any_leaver; /* whatever its priority */
} Search;

bool quota_victim_precedes(const QuotaJob *a, const QuotaJob *b)
{
    if (a->leaving != b->leaving)
        return a->leaving;
    if (a->priority != b->priority)
        return a->priority < b->priority;
    return a->reserved_order > b->reserved_order;
}

static bool is_over(const QuotaNode *quota_node, Demands demands, Usage usage)
{
    FOR_EACH (demand, demands) {
        if (!demand->lacking)
            continue;
        const ResourceNode *resource_node = quota_node_resource(
            quota_node, demand->resource_node->flavor, demand->resource_node->resource);
        if (resource_node && resource_node->usage[usage] > resource_node->quota)
            return true;
    }
    return false;
}

static bool is_over_below(const Source *source, Demands demands, Usage usage)
{
    for (const QuotaNode *quota_node = source->queue; quota_node != source->meeting;
         quota_node = quota_node->parent)
        if (!is_over(quota_node, demands, usage))
            return false;
    return true;
}

static Source source_of(const Search *search, QuotaNode *queue)
{
    Source source = {.queue = queue, .meeting = quota_node_common_ancestor(search->queue, queue)};
    if (queue == search->queue)
        source.class = VICTIM_OWN;
    else if (!search->holding || search->holding->depth <= source.meeting->depth)
        source.class = VICTIM_OUTRANKED;
    return source;
}

static QuotaPreemption policy_for(const Search *search, const Source *source)
{
    const QuotaSpec *spec = search->queue->spec;
    return source->class == VICTIM_OWN ? spec->within_queue : spec->reclaim;
}

static bool priority_allows(QuotaPreemption policy, const QuotaJob *job, const QuotaJob *holder)
{
    if (policy == PREEMPT_NEVER || policy == PREEMPT_ANY)
        return policy == PREEMPT_ANY;
    return holder->priority < job->priority ||
           (policy == PREEMPT_LOWER_OR_NEWER && holder->priority == job->priority);
}

static bool policy_allows(QuotaPreemption policy, const QuotaJob *job, const QuotaJob *holder)
{
    if (holder->owner == job->owner || !priority_allows(policy, job, holder))
        return false;
    return policy == PREEMPT_ANY || holder->priority < job->priority ||
           holder->created > job->created;
}

static bool uses_what_lacks(const QuotaJob *holder, Demands demands)
{
    FOR_EACH (demand, demands)
        if (demand->lacking && labels_get(holder->flavors, demand->resource_node->resource) ==
                                   demand->resource_node->flavor)
            return true;
    return false;
}

/* The first candidate from this position on, or NULL. */
static GSequenceIter *seek(const Search *search, const Source *source, GSequenceIter *position)
{
    QuotaPreemption policy = policy_for(search, source);
    for (; !g_sequence_iter_is_end(position); position = g_sequence_iter_next(position)) {
        const QuotaJob *holder = g_sequence_get(position);
        if (!holder->leaving && !priority_allows(policy, search->job, holder))
            return NULL;
        bool is_allowed =
            policy_allows(policy, search->job, holder) ||
            (holder->leaving && search->takes_any_leaver && holder->owner != search->job->owner);
        if (is_allowed && uses_what_lacks(holder, search->demands))
            return position;
    }
    return NULL;
}

static void add_source(Search *search, QuotaNode *queue)
{
    Source source = source_of(search, queue);
    if (policy_for(search, &source) == PREEMPT_NEVER ||
        (queue->inactive && queue != search->queue) ||
        !is_over_below(&source, search->demands, USAGE_CHARGED))
        return;
    source.first = seek(search, &source, g_sequence_get_begin_iter(queue->holders));
    if (source.first)
        g_array_append_val(search->sources, source);
}

static void rewind_sources(Search *search)
{
    for (guint i = 0; i < search->sources->len; i++) {
        Source *source = &g_array_index(search->sources, Source, i);
        source->next = source->first;
    }
}

static bool source_precedes(const Source *a, const Source *b)
{
    const QuotaJob *one = g_sequence_get(a->next), *other = g_sequence_get(b->next);
    if (one->leaving == other->leaving && a->class != b->class)
        return a->class < b->class;
    return quota_victim_precedes(one, other);
}

static Source *next_source(const Search *search)
{
    Source *best = NULL;
    for (guint i = 0; i < search->sources->len; i++) {
        Source *source = &g_array_index(search->sources, Source, i);
        if (source->next && (!best || source_precedes(source, best)))
            best = source;
    }
    return best;
}

static bool yields_to_borrower(const Search *search, const QuotaJob *holder)
{
    const QuotaSpec *spec = search->queue->spec;
    return priority_allows(spec->while_borrowing, search->job, holder) &&
           holder->priority <= spec->borrowing_threshold;
}

/* What other plans will take from a queue no longer counts against those who stay in it. */
static bool may_take(const Search *search, const Source *source, const QuotaJob *holder,
                     Demands disputed)
{
    if (source->class == VICTIM_OUTRANKED && search->borrows && !yields_to_borrower(search, holder))
        return false;
    bool stays = holder->state->counted[USAGE_STAYING];
    return is_over_below(source, disputed, stays ? USAGE_STAYING : USAGE_CHARGED);
}

static QuotaJob *next_candidate(Search *search)
{
    for (Source *source; (source = next_source(search));) {
        QuotaJob *holder = g_sequence_get(source->next);
        source->next = seek(search, source, g_sequence_iter_next(source->next));
        if (!holder->state->counted[holder->leaving ? USAGE_CHARGED : USAGE_STAYING])
            continue; /* taken already, or another plan's */
        if (may_take(search, source, holder, search->demands))
            return holder;
        if (!holder->leaving)
            source->next = NULL;
    }
    return NULL;
}

static bool fits(const Search *search)
{
    ledger_balance(search->queue->tree);
    return demands_fit(search->demands) &&
           (search->borrows || demands_holding(search->queue, search->demands) == search->queue);
}

static bool has_lost_a_victim(const QuotaJob *holder)
{
    for (const GSList *each = holder->state->victims; each; each = each->next) {
        const QuotaJob *victim = each->data;
        if (victim->state->absent && !victim->leaving)
            return true;
    }
    return false;
}

static void spare_the_needless(Search *search)
{
    GPtrArray *taken = search->taken;
    for (guint i = taken->len - 1; i-- > 0;) {
        if (has_lost_a_victim(taken->pdata[i]))
            continue;
        ledger_suppose_absent(taken->pdata[i], false);
        if (fits(search))
            g_ptr_array_remove_index(taken, i);
        else
            ledger_suppose_absent(taken->pdata[i], true);
    }
}

static bool run_pass(Search *search, bool borrows)
{
    bool found = false;
    search->borrows = borrows;
    g_ptr_array_set_size(search->taken, 0);
    rewind_sources(search);
    for (QuotaJob *holder; !found && (holder = next_candidate(search));) {
        ledger_suppose_absent(holder, true);
        g_ptr_array_add(search->taken, holder);
        found = fits(search);
        if (holder->state->victims)
            rewind_sources(search); /* those whom it claimed were passed over */
    }
    if (found)
        spare_the_needless(search);
    ledger_suppose_all_absent((Victims){(QuotaJob **)search->taken->pdata, search->taken->len},
                              false);
    ledger_balance(search->queue->tree);
    return found;
}

static bool is_at_nominal(Demands demands)
{
    FOR_EACH (demand, demands)
        if (demand->lacking &&
            demand->resource_node->usage[USAGE_CHARGED] >= demand->resource_node->nominal)
            return true;
    return false;
}

static bool run_passes(Search *search)
{
    bool has[VICTIM_CLASS_COUNT] = {0};
    for (guint i = 0; i < search->sources->len; i++)
        has[g_array_index(search->sources, Source, i).class] = true;
    bool modest = search->queue->spec->while_borrowing == PREEMPT_NEVER;
    if ((!has[VICTIM_RECLAIMED] && !has[VICTIM_OUTRANKED]) ||
        (modest && is_at_nominal(search->demands)))
        return run_pass(search, true);
    bool borrows_first = !modest || has[VICTIM_RECLAIMED];
    return run_pass(search, borrows_first) || run_pass(search, !borrows_first);
}

static Victims find(Search search, Arena *arena)
{
    QuotaNode *queue = search.queue;
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(Source));
    search.sources = sources;
    g_autoptr(GPtrArray) taken = search.taken = g_ptr_array_new();
    if (queue->spec->reclaim == PREEMPT_NEVER)
        add_source(&search, queue);
    else
        for (guint i = 0; i < queue->tree->queues->len; i++)
            add_source(&search, queue->tree->queues->pdata[i]);
    if (!run_passes(&search))
        return (Victims){0};
    return (Victims){arena_copy(arena, taken->pdata, taken->len * sizeof(QuotaJob *)), taken->len};
}

static bool has_leaver(const Tree *tree)
{
    for (guint i = 0; i < tree->queues->len; i++) {
        const QuotaNode *queue = tree->queues->pdata[i];
        GSequenceIter *first = g_sequence_get_begin_iter(queue->holders);
        if (!g_sequence_iter_is_end(first) && ((QuotaJob *)g_sequence_get(first))->leaving)
            return true;
    }
    return false;
}

Victims victims_find(QuotaNode *queue, const QuotaJob *job, Demands demands, Arena *arena)
{
    if (queue->spec->within_queue == PREEMPT_NEVER && queue->spec->reclaim == PREEMPT_NEVER)
        return (Victims){0};
    Search search = {queue, job, demands, .holding = demands_holding(queue, demands)};
    Victims allowed = find(search, arena);
    /* Quota that is coming back anyway spares a victim, and keeps a reservation that has it. */
    if ((allowed.count == 0 && !job->holds) || !has_leaver(queue->tree))
        return allowed;
    search.takes_any_leaver = true;
    Victims fewer = find(search, arena);
    return fewer.count > 0 ? fewer : allowed;
}

/* What the job would take with these flavors, and which of that is not free. */
static Demands demands_of(QuotaNode *queue, const QuotaJob *job, Labels flavors, Arena *arena)
{
    Demand *demands = ARENA_NEW(arena, Demand, flavors.count);
    for (size_t i = 0; i < flavors.count; i++) {
        ResourceNode *resource_node =
            quota_node_open_resource(queue, flavors.at[i].value, flavors.at[i].key);
        int64_t amount = amounts_get(job->request, resource_node->resource);
        demands[i] = (Demand){resource_node, amount, amount > resource_node_free(resource_node)};
    }
    return (Demands){demands, flavors.count};
}

/* A job that holds quota is judged as if it held none. */
static void set_aside(const QuotaJob *job, bool aside)
{
    if (job->holds)
        ledger_suppose_absent(job->state->job, aside);
    ledger_balance(job->state->queue->tree);
}

bool quota_fits_without(Quota *quota, const QuotaJob *job, Labels flavors, QuotaJob *const *victims,
                        size_t count)
{
    if (!job->state->queue)
        return false;
    arena_reset(quota->scratch);
    ledger_suppose_all_absent((Victims){victims, count}, true);
    set_aside(job, true);
    bool is_free = demands_fit(demands_of(job->state->queue, job, flavors, quota->scratch));
    ledger_suppose_all_absent((Victims){victims, count}, false);
    set_aside(job, false);
    return is_free;
}

bool quota_replan(Quota *quota, QuotaJob *job, QuotaOffer *offer)
{
    QuotaNode *queue = job->state->queue;
    if (!queue)
        return false;
    arena_reset(quota->offer_arena);
    set_aside(job, true);
    Demands demands = demands_of(queue, job, job->flavors, quota->offer_arena);
    bool is_free = demands_fit(demands);
    Victims victims =
        is_free ? (Victims){0} : victims_find(queue, job, demands, quota->offer_arena);
    set_aside(job, false);
    *offer = (QuotaOffer){queue->name, job->flavors, victims.at, victims.count};
    return is_free || victims.count > 0;
}

/* As for quota, but that the holder's queue may be over in anything that the holder uses. */
static bool may_take_room(QuotaNode *queue, const QuotaJob *job, const QuotaJob *holder,
                          Arena *arena)
{
    Demands demands =
        demands_of(queue, job, job->holds ? job->flavors : job->state->offered, arena);
    Search search = {queue, job, demands, demands_holding(queue, demands), .borrows = true};
    Source source = source_of(&search, holder->state->queue);
    Demand *used = ARENA_NEW(arena, Demand, holder->state->charge_count);
    for (size_t i = 0; i < holder->state->charge_count; i++)
        used[i] =
            (Demand){.resource_node = holder->state->charges[i].resource_node, .lacking = true};
    return (source.queue == queue || !source.queue->inactive) &&
           policy_allows(policy_for(&search, &source), job, holder) &&
           may_take(&search, &source, holder, (Demands){used, holder->state->charge_count});
}

QuotaRelation quota_relation(Quota *quota, const QuotaJob *job, const QuotaJob *holder)
{
    if (!common_tree(job, holder))
        return QUOTA_UNRELATED;
    arena_reset(quota->scratch);
    set_aside(job, true);
    bool allowed = may_take_room(job->state->queue, job, holder, quota->scratch);
    set_aside(job, false);
    return allowed ? QUOTA_MAY_EVICT : QUOTA_MAY_NOT_EVICT;
}

bool quota_is_shared(const QuotaJob *a, const QuotaJob *b)
{
    return common_tree(a, b) != NULL;
}

bool quota_yields_room(Quota *quota, const QuotaJob *job, const GPtrArray *granted,
                       const GPtrArray *wanted)
{
    Victims gone = {(QuotaJob *const *)granted->pdata, granted->len};
    Victims taken = {(QuotaJob *const *)wanted->pdata, 0};
    ledger_suppose_all_absent(gone, true);
    for (; taken.count < wanted->len; taken.count++) {
        QuotaJob *holder = taken.at[taken.count];
        if (!holder->leaving && quota_relation(quota, job, holder) == QUOTA_MAY_NOT_EVICT)
            break;
        ledger_suppose_absent(holder, true);
    }
    ledger_suppose_all_absent(taken, false);
    ledger_suppose_all_absent(gone, false);
    return taken.count == wanted->len;
}
