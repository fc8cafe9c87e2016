/* explain.c - says why a job is pending, and which quota is overdrawn. */
#include "queue/quota/cache.h"

#include <stdarg.h>
#include <string.h>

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

void name_set_in_reasons(GString *why, size_t known, Sym set)
{
    g_autofree char *reasons = g_strdup(why->str + known + (known > 0 ? strlen("; ") : 0));
    note_reason(g_string_truncate(why, known), "couldn't assign flavors to pod set %s: %s", set,
                reasons);
}

/* Returns why the job's class is inadmissible. If it is not, returns NULL and sets `offer`. */
static const char *inadmissible_message_of(Quota *quota, const QuotaJob *job, QuotaOffer *offer)
{
    EquivalenceClass *class = job->state->class;
    const QuotaNode *queue = job->state->queue;
    if (class->inadmissible_message && class->explained_at == queue->tree->version &&
        !quota->reference && queue->spec->within_queue != PREEMPT_LOWER_OR_NEWER)
        return class->inadmissible_message;
    g_clear_pointer(&class->inadmissible_message, g_free);
    arena_reset(quota->offer_arena);
    g_autoptr(GString) why = g_string_new(NULL);
    FlavorAssignment assignment =
        assign_flavors(quota, class_first(class), quota->offer_arena, why);
    if (assignment_is_viable(&assignment)) {
        *offer = assignment_offer(quota, job, &assignment);
        return NULL;
    }
    if (why->len == 0)
        g_string_append(why, "the flavors that it has are no longer listed");
    if (job->min_count > 0)
        note_reason(why, "its minimum count of %d does not fit either", job->min_count);
    class->explained_at = queue->tree->version;
    class->inadmissible_message = g_strdup_printf("ClusterQueue %s: %s", queue->name, why->str);
    return class->inadmissible_message;
}

static int by_depth_and_name(const void *left, const void *right)
{
    const QuotaNode *a = *(QuotaNode *const *)left, *b = *(QuotaNode *const *)right;
    return a->depth != b->depth ? a->depth - b->depth : strcmp(a->name, b->name);
}

static void note_reserved_capacity(const CohortTree *tree, GString *why)
{
    g_autoptr(GPtrArray) keepers = g_ptr_array_new();
    LINKS_FOR_EACH (queue, tree->pending, QuotaNode, as_pending)
        if (queue->reserves_capacity && queue->spec->strict && cluster_queue_first(queue))
            g_ptr_array_add(keepers, queue);
    g_ptr_array_sort(keepers, by_depth_and_name);
    for (guint i = 0; i < keepers->len; i++) {
        const QuotaNode *queue = keepers->pdata[i];
        note_reason(why, "quota is kept for %s, the head of StrictFIFO ClusterQueue %s",
                    cluster_queue_first(queue)->name, queue->name);
    }
}

static void explain_wait(Quota *quota, const QuotaJob *job, QuotaOffer *offer, GString *why)
{
    QuotaNode *queue = job->state->queue;
    if (queue->spec->strict && cluster_queue_first(queue) != job) {
        note_reason(why, "behind %s in StrictFIFO ClusterQueue %s",
                    cluster_queue_first(queue)->name, queue->name);
        return;
    }
    const char *inadmissible_message = inadmissible_message_of(quota, job, offer);
    if (inadmissible_message) {
        g_string_append(why, inadmissible_message);
    } else if (!queue->tree->busy && class_state(job->state->class) == CLASS_QUEUED) {
        if (cluster_queue_head(queue) != job)
            note_reason(why, "behind %s in ClusterQueue %s", cluster_queue_head(queue)->name,
                        queue->name);
        note_reserved_capacity(queue->tree, why);
    }
}

const char *quota_explain(Quota *quota, const QuotaJob *job, QuotaOffer *offer, Arena *arena)
{
    g_autoptr(GString) why = g_string_new(NULL);
    if (queue_of(ensure_local_queue(quota, job->ns, job->local_queue), why))
        explain_wait(quota, job, offer, why);
    return why->len > 0 ? arena_text(arena, why->str, why->len) : NULL;
}

static void note_overdrafts(GHashTable *quota_nodes, UsageKind usage, GHashTable *all)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, quota_nodes);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        const QuotaNode *quota_node = value;
        if (quota_node->tree)
            usage_update_overlaps(quota_node->tree);
        for (guint j = 0; j < quota_node->resource_nodes->len; j++) {
            const ResourceNode *resource_node = quota_node->resource_nodes->pdata[j];
            Sum limit = resource_node->parent ? resource_node->borrowing_limit : 0;
            Sum excess = resource_node->usage[usage] - resource_node->subtree_quota - limit;
            if (limit == NO_QUOTA_LIMIT || excess <= 0)
                continue;
            char *what = g_strdup_printf("%s of flavor %s in %s", resource_node->resource,
                                         resource_node->flavor, quota_node->name);
            Sum most = MAX(excess, (Sum)GPOINTER_TO_SIZE(g_hash_table_lookup(all, what)));
            g_hash_table_insert(all, what, GSIZE_TO_POINTER(MIN(most, INT64_MAX)));
        }
    }
}

static void simulate_preemptor_removal(const Quota *quota, bool removed)
{
    LINKS_FOR_EACH (state, quota->jobs, JobState, link)
        if (state->victims)
            usage_simulate_removal(state->job, removed);
}

GHashTable *quota_overdrafts(Quota *quota)
{
    GHashTable *all = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    note_overdrafts(quota->queues, USAGE_STAYING, all);
    note_overdrafts(quota->cohorts, USAGE_STAYING, all);
    simulate_preemptor_removal(quota, true);
    note_overdrafts(quota->queues, USAGE_CHARGED, all);
    note_overdrafts(quota->cohorts, USAGE_CHARGED, all);
    simulate_preemptor_removal(quota, false);
    return all;
}
