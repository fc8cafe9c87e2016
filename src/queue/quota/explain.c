/* explain.c - the cache in words: why a job waits, and what is overdrawn. */
#include "queue/quota/cache.h"

#include <stdarg.h>

void note_reason(GString *why, const char *format, ...)
{
    if (!why)
        return;
    if (why->len > 0)
        g_string_append(why, "; ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(why, format, arguments);
    va_end(arguments);
}

/* NULL if the equivalence class would get an offer, which is then set. */
static const char *shortage_of(Quota *quota, const QuotaJob *job, QuotaOffer *offer)
{
    EquivalenceClass *equivalence_class = job->state->equivalence_class;
    const QuotaNode *queue = job->state->queue;
    if (equivalence_class->shortage && equivalence_class->explained == queue->tree->version &&
        !quota->reference && queue->spec->within_queue != PREEMPT_LOWER_OR_NEWER)
        return equivalence_class->shortage;
    g_clear_pointer(&equivalence_class->shortage, g_free);
    arena_reset(quota->offer_arena);
    g_autoptr(GString) why = g_string_new(NULL);
    FlavorAssignment assignment =
        assign_flavors(quota, class_first(equivalence_class), quota->offer_arena, why);
    if (assignment_moves(&assignment)) {
        *offer = assignment_offer(quota, job, &assignment);
        return NULL;
    }
    if (why->len == 0)
        g_string_append(why, "the flavors that it has are no longer listed");
    equivalence_class->explained = queue->tree->version;
    equivalence_class->shortage = g_strdup_printf("ClusterQueue %s: %s", queue->name, why->str);
    return equivalence_class->shortage;
}

static void note_withholders(const QuotaNode *queue, GString *why)
{
    for (guint i = 0; i < queue->tree->queues->len; i++) {
        const QuotaNode *other = queue->tree->queues->pdata[i];
        if (other->withholds && other->spec->strict && line_first(other))
            note_reason(why, "quota is kept for %s, the head of StrictFIFO ClusterQueue %s",
                        line_first(other)->name, other->name);
    }
}

static void explain_wait(Quota *quota, const QuotaJob *job, QuotaOffer *offer, GString *why)
{
    const QuotaNode *queue = job->state->queue;
    if (queue->spec->strict && line_first(queue) != job) {
        note_reason(why, "behind %s in StrictFIFO ClusterQueue %s", line_first(queue)->name,
                    queue->name);
        return;
    }
    const char *shortage = shortage_of(quota, job, offer);
    if (shortage) {
        g_string_append(why, shortage);
    } else if (!queue->tree->awake && job->state->equivalence_class->state == CLASS_IN_LINE) {
        if (line_head(queue) != job)
            note_reason(why, "behind %s in ClusterQueue %s", line_head(queue)->name, queue->name);
        note_withholders(queue, why);
    }
}

const char *quota_explain(Quota *quota, const QuotaJob *job, QuotaOffer *offer, Arena *arena)
{
    g_autoptr(GString) why = g_string_new(NULL);
    if (queue_of(quota, job, why))
        explain_wait(quota, job, offer, why);
    return why->len > 0 ? arena_text(arena, why->str, why->len) : NULL;
}

static void note_overdrafts(const Quota *quota, Usage usage, const char *when, GString *why)
{
    for (guint i = 0; i < quota->quota_nodes->len; i++) {
        const QuotaNode *quota_node = quota->quota_nodes->pdata[i];
        ledger_balance(quota_node->tree);
        for (guint j = 0; j < quota_node->resource_nodes->len; j++) {
            const ResourceNode *resource_node = quota_node->resource_nodes->pdata[j];
            Sum limit = resource_node->parent ? resource_node->borrowing_limit : 0;
            Sum excess = resource_node->usage[usage] - resource_node->quota - limit;
            if (limit != NO_QUOTA_LIMIT && excess > 0)
                note_reason(
                    why, "%s of flavor %s in %s is overdrawn by %s %s", resource_node->resource,
                    resource_node->flavor, quota_node->name,
                    amount_quantity(resource_node->resource, (int64_t)MIN(excess, INT64_MAX)).text,
                    when);
        }
    }
}

static void suppose_claimers_absent(const Quota *quota, bool absent)
{
    LINKS_FOR_EACH (state, quota->jobs, JobState, link)
        if (state->victims)
            ledger_suppose_absent(state->job, absent);
}

const char *quota_audit(Quota *quota, Arena *arena)
{
    g_autoptr(GString) why = g_string_new(NULL);
    note_overdrafts(quota, USAGE_STAYING, "once the victims have gone", why);
    suppose_claimers_absent(quota, true);
    note_overdrafts(quota, USAGE_CHARGED, "while the victims run", why);
    suppose_claimers_absent(quota, false);
    return why->len > 0 ? arena_text(arena, why->str, why->len) : NULL;
}
