#include "scheduler/node/fit_error.h"

#include "util/text.h"

#include <stdlib.h>
#include <string.h>

ReasonTally *reason_tally_new(void)
{
    return g_hash_table_new(g_str_hash, g_str_equal);
}

void reason_tally_add(ReasonTally *tally, const char *reason, size_t nodes)
{
    if (nodes == 0)
        return;
    size_t before = GPOINTER_TO_SIZE(g_hash_table_lookup(tally, reason));
    g_hash_table_insert(tally, (void *)reason, GSIZE_TO_POINTER(before + nodes));
}

void reason_tally_take(ReasonTally *tally, FilterDetails *details)
{
    for (guint i = 0; i < details->reasons->len; i++)
        reason_tally_add(tally, details->reasons->pdata[i], 1);
    g_ptr_array_set_size(details->reasons, 0);
    g_string_truncate(details->shortfall, 0);
}

static int by_reason(const void *a, const void *b)
{
    return strcmp(((const ReasonCount *)a)->reason, ((const ReasonCount *)b)->reason);
}

ReasonCounts reason_tally_counts(ReasonTally *tally, Arena *arena)
{
    ReasonCount *counts = ARENA_NEW(arena, ReasonCount, g_hash_table_size(tally));
    size_t count = 0;
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, tally);
    for (void *reason, *nodes; g_hash_table_iter_next(&entries, &reason, &nodes);)
        counts[count++] = (ReasonCount){reason, GPOINTER_TO_SIZE(nodes)};
    if (count > 1)
        qsort(counts, count, sizeof *counts, by_reason);
    return (ReasonCounts){counts, count};
}

const char *pre_filter_reason(const CycleState *cycle_state)
{
    FOR_EACH (slot, cycle_state->filters) {
        const char *reason =
            slot->plugin->pre_filter_reason ? slot->plugin->pre_filter_reason(slot->state) : NULL;
        if (reason)
            return reason;
    }
    return NULL;
}

const char *left_out_reason(const CycleState *cycle_state, const char *plugin, Arena *arena)
{
    const char *outright = pre_filter_reason(cycle_state);
    return outright ? outright
                    : arena_printf(arena, "node(s) didn't satisfy plugin(s) [%s]", plugin);
}

/* Returns the plugin whose PreFilterResult leaves the node out, or NULL. */
static const char *left_out_by(const CycleState *cycle_state, const Pod *pod, const Node *node)
{
    if (pod->tied && pod->node != node)
        return TYING_PLUGIN;
    FOR_EACH (slot, cycle_state->filters)
        if (slot->plugin->pre_filter_allows && !slot->plugin->pre_filter_allows(slot->state, node))
            return slot->plugin->name;
    return NULL;
}

NodeStatus diagnose_node(CycleState *cycle_state, const Pod *pod, const Node *node,
                         FilterDetails *details)
{
    const char *plugin = left_out_by(cycle_state, pod, node);
    if (plugin) {
        g_ptr_array_add(details->reasons,
                        (void *)left_out_reason(cycle_state, plugin, details->arena));
        return (NodeStatus){plugin, false};
    }
    FilterResult found = run_filters_with_nominated_pods(cycle_state, pod, node, details);
    return found.status ? (NodeStatus){found.slot->plugin->name, found.status->resolvable}
                        : (NodeStatus){0};
}

/* kube-scheduler sorts the entries as text, with their counts. */
static void append_reasons(GString *message, const CycleState *cycle_state, ReasonCounts counts,
                           Arena *arena)
{
    const char **entries = ARENA_NEW(arena, const char *, counts.count);
    for (size_t i = 0; i < counts.count; i++)
        entries[i] = arena_printf(arena, "%zu %s", counts.at[i].nodes, counts.at[i].reason);
    if (counts.count > 1)
        qsort((void *)entries, counts.count, sizeof *entries, texts_in_order);
    g_string_append_printf(
        message, "0/%zu nodes are available:", cycle_state->pod_info.snapshot->cluster->node_count);
    for (size_t i = 0; i < counts.count; i++)
        g_string_append(g_string_append(message, i ? ", " : " "), entries[i]);
    g_string_append_c(message, '.');
}

/* What the post-filters add to the message of an attempt that did not preempt. */
static void append_post_filters(GString *message, const FitError *error,
                                const CycleState *cycle_state, const Pod *pod, Arena *arena)
{
    const Profile *profile = cycle_state->pod_info.profile;
    if (profile->reports_claims && pre_filter_reason(cycle_state)) {
        g_string_append(message, " not found"); /* DynamicResources has lost its state */
        return;
    }
    if (profile->reports_claims)
        g_string_append(message, " no new claims to deallocate");
    if (!profile->preempts)
        return;
    g_string_append(message, profile->reports_claims ? ", preemption: " : " preemption: ");
    if (pod->shape->never_preempts)
        g_string_append(message, "not eligible due to preemptionPolicy=Never.");
    else if (error->preemption == PREEMPTION_WAIT)
        g_string_append(message, "not eligible due to a terminating pod on the nominated node.");
    else
        append_reasons(message, cycle_state, error->preemption_failures, arena);
}

const char *fit_error_message(const FitError *error, const CycleState *cycle_state, const Pod *pod,
                              Arena *arena)
{
    g_autoptr(GString) message = g_string_sized_new(255);
    const char *outright = pre_filter_reason(cycle_state);
    if (outright)
        g_string_printf(message, "0/%zu nodes are available: %s.",
                        cycle_state->pod_info.snapshot->cluster->node_count, outright);
    else
        append_reasons(message, cycle_state, error->refusals, arena);
    if (error->preemption != PREEMPTION_FOUND)
        append_post_filters(message, error, cycle_state, pod, arena);
    return arena_text(arena, message->str, message->len);
}
