/* quota_explain.c - the books in words: why a job waits, and what is overdrawn. */
#include "queue/quota_books.h"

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

/* NULL if the party would get an offer, which is then set. */
static const char *shortage_of(Quota *quota, const QuotaJob *job, QuotaOffer *offer)
{
    Party *party = job->state->party;
    const Branch *queue = job->state->queue;
    if (party->shortage && party->explained == queue->tree->version && !quota->reference &&
        queue->spec->within_queue != PREEMPT_LOWER_OR_NEWER)
        return party->shortage;
    g_clear_pointer(&party->shortage, g_free);
    arena_reset(quota->offer_arena);
    g_autoptr(GString) why = g_string_new(NULL);
    Nomination nomination = nominate(quota, party_first(party), quota->offer_arena, why);
    if (nomination_moves(&nomination)) {
        *offer = nomination_offer(quota, job, &nomination);
        return NULL;
    }
    if (why->len == 0)
        g_string_append(why, "the flavors that it has are no longer listed");
    party->explained = queue->tree->version;
    party->shortage = g_strdup_printf("ClusterQueue %s: %s", queue->name, why->str);
    return party->shortage;
}

static void note_withholders(const Branch *queue, GString *why)
{
    for (guint i = 0; i < queue->tree->queues->len; i++) {
        const Branch *other = queue->tree->queues->pdata[i];
        if (other->withholds && other->spec->strict && line_first(other))
            note_reason(why, "quota is kept for %s, the head of StrictFIFO ClusterQueue %s",
                        line_first(other)->binding->name, other->name);
    }
}

static void explain_wait(Quota *quota, const QuotaJob *job, QuotaOffer *offer, GString *why)
{
    const Branch *queue = job->state->queue;
    if (queue->spec->strict && line_first(queue) != job) {
        note_reason(why, "behind %s in StrictFIFO ClusterQueue %s",
                    line_first(queue)->binding->name, queue->name);
        return;
    }
    const char *shortage = shortage_of(quota, job, offer);
    if (shortage) {
        g_string_append(why, shortage);
    } else if (!queue->tree->awake && job->state->party->state == PARTY_IN_LINE) {
        if (line_head(queue) != job)
            note_reason(why, "behind %s in ClusterQueue %s", line_head(queue)->binding->name,
                        queue->name);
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
    for (guint i = 0; i < quota->branches->len; i++) {
        const Branch *branch = quota->branches->pdata[i];
        ledger_balance(branch->tree);
        for (guint j = 0; j < branch->accounts->len; j++) {
            const Account *account = branch->accounts->pdata[j];
            Sum limit = account->parent ? account->borrowing_limit : 0;
            Sum excess = account->usage[usage] - account->quota - limit;
            if (limit != NO_QUOTA_LIMIT && excess > 0)
                note_reason(
                    why, "%s of flavor %s in %s is overdrawn by %s %s", account->resource,
                    account->flavor, branch->name,
                    amount_quantity(account->resource, (int64_t)MIN(excess, INT64_MAX)).text, when);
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
