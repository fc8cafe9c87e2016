/* explain.c - repeats a scheduling cycle node by node, and words kube-scheduler's FitError. */
#include "scheduler/node/internal.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

static const char *const extender_name = "Extender";

/* Follows kube-scheduler's Diagnosis. */
typedef struct {
    NodeScheduler *scheduler;
    ShapeCache *shape_cache;
    const Pod *pod;
    Arena *arena;
    FilterDetails details;
    NodeVerdict *verdicts; /* by node index */
    bool *resolvable;      /* likewise */
    size_t count;
    const char *pre_filter_reason; /* set if PreFilter rejects the pod outright */
} Diagnosis;

static const char *copy_text(Arena *arena, const char *text)
{
    return arena_text(arena, text, strlen(text));
}

static int by_node_name(const void *a, const void *b)
{
    return strcmp(((const NodeVerdict *)a)->node, ((const NodeVerdict *)b)->node);
}

static int by_reason(const void *a, const void *b)
{
    return strcmp(((const ReasonCount *)a)->reason, ((const ReasonCount *)b)->reason);
}

static Diagnosis diagnosis_open(NodeScheduler *scheduler, ShapeCache *shape_cache, const Pod *pod,
                                Arena *arena)
{
    size_t count = shape_cache->cycle_state.pod_info.snapshot->count;
    return (Diagnosis){
        .scheduler = scheduler,
        .shape_cache = shape_cache,
        .pod = pod,
        .arena = arena,
        .details = {arena, g_ptr_array_new(), g_string_new(NULL)},
        .verdicts = ARENA_NEW(arena, NodeVerdict, count),
        .resolvable = g_new0(bool, count),
        .count = count,
    };
}

static void diagnosis_close(Diagnosis *diagnosis)
{
    g_ptr_array_unref(diagnosis->details.reasons);
    g_string_free(diagnosis->details.shortfall, TRUE);
    g_free(diagnosis->resolvable);
}

/* Moves the details that were gathered into the verdict. */
static void refuse_node(Diagnosis *diagnosis, NodeVerdict *verdict, const char *plugin)
{
    GPtrArray *reasons = diagnosis->details.reasons;
    GString *shortfall = diagnosis->details.shortfall;
    verdict->plugin = plugin;
    verdict->reasons.at =
        arena_copy(diagnosis->arena, reasons->pdata, reasons->len * sizeof(char *));
    verdict->reasons.count = reasons->len;
    verdict->shortfall = shortfall->len ? copy_text(diagnosis->arena, shortfall->str) : NULL;
    g_ptr_array_set_size(reasons, 0);
    g_string_truncate(shortfall, 0);
}

static void refuse_for(Diagnosis *diagnosis, NodeVerdict *verdict, const char *plugin,
                       const char *reason)
{
    g_ptr_array_add(diagnosis->details.reasons, (void *)reason);
    refuse_node(diagnosis, verdict, plugin);
}

/* Returns the plugin whose PreFilterResult leaves the node out, or NULL. A DaemonSet ties its pod
 * to a node by node affinity. */
static const char *excluded_by(const Diagnosis *diagnosis, const Node *node)
{
    if (diagnosis->pod->tied && diagnosis->pod->node != node)
        return "NodeAffinity";
    FOR_EACH (slot, diagnosis->shape_cache->cycle_state.filters)
        if (slot->plugin->pre_filter_allows && !slot->plugin->pre_filter_allows(slot->state, node))
            return slot->plugin->name;
    return NULL;
}

static void filter_node(Diagnosis *diagnosis, const Node *node)
{
    NodeVerdict *verdict = &diagnosis->verdicts[node->index];
    verdict->node = node->object->name;
    const char *plugin = excluded_by(diagnosis, node);
    if (plugin) {
        char reason[128];
        g_snprintf(reason, sizeof reason, "node(s) didn't satisfy plugin(s) [%s]", plugin);
        refuse_for(diagnosis, verdict, plugin,
                   diagnosis->pre_filter_reason ? diagnosis->pre_filter_reason
                                                : copy_text(diagnosis->arena, reason));
        return;
    }
    FilterResult found = run_filters_with_nominated_pods(&diagnosis->shape_cache->cycle_state,
                                                         diagnosis->pod, node, &diagnosis->details);
    if (found.status) {
        refuse_node(diagnosis, verdict, found.slot->plugin->name);
        diagnosis->resolvable[node->index] = found.status->resolvable;
    }
}

static void filter_nodes(Diagnosis *diagnosis)
{
    const CycleState *cycle_state = &diagnosis->shape_cache->cycle_state;
    FOR_EACH (slot, cycle_state->filters)
        if (slot->plugin->pre_filter_reason && !diagnosis->pre_filter_reason)
            diagnosis->pre_filter_reason = slot->plugin->pre_filter_reason(slot->state);
    for (size_t i = 0; i < diagnosis->count; i++)
        filter_node(diagnosis, cycle_state->pod_info.snapshot->nodes[i]);
}

static ReasonCounts count_reasons(const NodeVerdict *verdicts, size_t count, Arena *arena)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(ReasonCount));
    for (size_t i = 0; i < count; i++) {
        FOR_EACH (reason, verdicts[i].reasons) {
            size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, *reason));
            if (!place) {
                place = g_array_append_vals(counts, &(ReasonCount){*reason, 0}, 1)->len;
                g_hash_table_insert(places, (void *)*reason, GSIZE_TO_POINTER(place));
            }
            g_array_index(counts, ReasonCount, place - 1).nodes++;
        }
    }
    g_array_sort(counts, by_reason);
    return (ReasonCounts){arena_copy(arena, counts->data, counts->len * sizeof(ReasonCount)),
                          counts->len};
}

/* kube-scheduler sorts the entries as text, with their counts. */
static void append_reasons(GString *message, size_t nodes, ReasonCounts counts)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (each, counts)
        g_ptr_array_add(entries, g_strdup_printf("%zu %s", each->nodes, each->reason));
    g_ptr_array_sort(entries, texts_in_order);
    g_string_append_printf(message, "0/%zu nodes are available:", nodes);
    for (size_t i = 0; i < entries->len; i++)
        g_string_append_printf(message, "%s %s", i ? "," : "", (char *)entries->pdata[i]);
    g_string_append_c(message, '.');
}

static void append_preemption_failure(GString *message, Diagnosis *diagnosis)
{
    CycleState *cycle_state = &diagnosis->shape_cache->cycle_state;
    NodeVerdict *verdicts = g_new0(NodeVerdict, diagnosis->count);
    for (size_t i = 0; i < diagnosis->count; i++) {
        if (diagnosis->resolvable[i])
            explain_preemption_failure(cycle_state, diagnosis->pod,
                                       cycle_state->pod_info.snapshot->nodes[i],
                                       &diagnosis->details);
        else
            g_ptr_array_add(diagnosis->details.reasons, "Preemption is not helpful for scheduling");
        refuse_node(diagnosis, &verdicts[i], NULL);
    }
    append_reasons(message, diagnosis->count,
                   count_reasons(verdicts, diagnosis->count, diagnosis->arena));
    g_free(verdicts);
}

/* What the post-filters add to the message of an attempt that did not preempt. */
static void append_post_filters(GString *message, Diagnosis *diagnosis, PreemptionResult result)
{
    const Profile *profile = diagnosis->shape_cache->cycle_state.pod_info.profile;
    if (profile->reports_claims && diagnosis->pre_filter_reason) {
        g_string_append(message, " not found"); /* DynamicResources has lost its state */
        return;
    }
    if (profile->reports_claims)
        g_string_append(message, " no new claims to deallocate");
    if (!profile->preempts)
        return;
    g_string_append(message, profile->reports_claims ? ", preemption: " : " preemption: ");
    if (diagnosis->pod->shape->never_preempts)
        g_string_append(message, "not eligible due to preemptionPolicy=Never.");
    else if (result == PREEMPTION_WAIT)
        g_string_append(message, "not eligible due to a terminating pod on the nominated node.");
    else
        append_preemption_failure(message, diagnosis);
}

static const char *fit_error_message(Diagnosis *diagnosis, ReasonCounts refusals,
                                     PreemptionResult result)
{
    g_autoptr(GString) message = g_string_new(NULL);
    if (diagnosis->pre_filter_reason)
        g_string_printf(message, "0/%zu nodes are available: %s.", diagnosis->count,
                        diagnosis->pre_filter_reason);
    else
        append_reasons(message, diagnosis->count, refusals);
    if (result != PREEMPTION_FOUND)
        append_post_filters(message, diagnosis, result);
    return copy_text(diagnosis->arena, message->str);
}

static void explain_failure(Diagnosis *diagnosis, NodeExplanation *explanation)
{
    g_autoptr(GPtrArray) victims = g_ptr_array_new();
    Node *node;
    PreemptionResult result =
        node_scheduler_preempt(diagnosis->scheduler, diagnosis->pod, &node, victims);
    diagnosis->shape_cache =
        node_cache_for_shape(&diagnosis->scheduler->cache, diagnosis->pod->shape);
    explanation->message = fit_error_message(diagnosis, explanation->refusals, result);
    if (result != PREEMPTION_FOUND)
        return;
    const char **names = ARENA_NEW(diagnosis->arena, const char *, victims->len);
    for (size_t i = 0; i < victims->len; i++)
        names[i] = copy_text(diagnosis->arena,
                             diagnosis->scheduler->options.name_pod(victims->pdata[i]).text);
    qsort(names, victims->len, sizeof *names, texts_in_order);
    explanation->preemption_node = node->object->name;
    explanation->victims = (Texts){names, victims->len};
}

static void add_score(Diagnosis *diagnosis, const Node *node, const char *plugin, int64_t score)
{
    NodeVerdict *verdict = &diagnosis->verdicts[node->index];
    if (!verdict->scores.at) /* one more for the extenders */
        verdict->scores.at = ARENA_NEW(diagnosis->arena, PluginScore,
                                       diagnosis->shape_cache->cycle_state.scorers.count + 1);
    ((PluginScore *)verdict->scores.at)[verdict->scores.count++] = (PluginScore){plugin, score};
    verdict->total += score;
}

/* Returns NULL, or the extenders' error. */
static const char *diagnose_extenders(Diagnosis *diagnosis, NodeCandidate *candidates,
                                      size_t *count)
{
    ExtenderOutcome outcome =
        run_extenders(diagnosis->scheduler, diagnosis->pod, candidates, count, diagnosis->arena);
    for (size_t i = 0; i < outcome.asked; i++) {
        const ExtenderResult *result = &outcome.results[i];
        const char *reason = outcome.error ? outcome.error : result->failure;
        if (reason)
            refuse_for(diagnosis, &diagnosis->verdicts[result->node->index], extender_name, reason);
        else if (*count > 1)
            add_score(diagnosis, result->node, extender_name, result->score);
        diagnosis->resolvable[result->node->index] = !result->unresolvable;
    }
    return outcome.error;
}

static Node *score_nodes(Diagnosis *diagnosis, NodeCandidate *candidates, size_t count)
{
    int64_t *scores = diagnosis->scheduler->scores;
    FOR_EACH (slot, diagnosis->shape_cache->cycle_state.scorers)
        if (count > 1 && run_score_plugin(slot, candidates, count, scores))
            for (size_t i = 0; i < count; i++)
                add_score(diagnosis, candidates[i].node, slot->plugin->name, scores[i]);
    const Pod *pod = diagnosis->pod;
    if (pod->nominated && !diagnosis->verdicts[pod->node->index].plugin)
        return pod->node;
    return count ? select_best_node(candidates, count)->node : NULL;
}

static void explain_attempt(Diagnosis *diagnosis, NodeExplanation *explanation)
{
    NodeScheduler *scheduler = diagnosis->scheduler;
    const Pod *pod = diagnosis->pod;
    filter_nodes(diagnosis);
    size_t count = find_nodes_that_pass_filters(scheduler, diagnosis->shape_cache, pod,
                                                nodes_to_evaluate(diagnosis->shape_cache, pod));
    const char *error = NULL;
    if (node_scheduler_has_extenders(scheduler, pod))
        error = diagnose_extenders(diagnosis, scheduler->candidates, &count);
    const Node *chosen = score_nodes(diagnosis, scheduler->candidates, count);
    explanation->refusals = count_reasons(diagnosis->verdicts, diagnosis->count, diagnosis->arena);
    if (chosen)
        explanation->chosen = chosen->object->name;
    else if (error)
        explanation->message = error;
    else
        explain_failure(diagnosis, explanation);
}

static const char *why_no_attempt(NodeScheduler *scheduler, const Shape *shape, Arena *arena)
{
    Sym name = shape->rules->scheduler_name;
    if (node_cache_framework(&scheduler->cache, name))
        return "no nodes available to schedule pods";
    g_autofree char *message = g_strdup_printf("no scheduler is named \"%s\"", name);
    return copy_text(arena, message);
}

const NodeExplanation *node_scheduler_explain(NodeScheduler *scheduler, const Pod *pod,
                                              Arena *arena)
{
    NodeExplanation *explanation = ARENA_NEW(arena, NodeExplanation, 1);
    ShapeCache *shape_cache = node_cache_for_shape(&scheduler->cache, pod->shape);
    explanation->message = shape_cache ? "" : why_no_attempt(scheduler, pod->shape, arena);
    if (!shape_cache)
        return explanation;
    Diagnosis diagnosis = diagnosis_open(scheduler, shape_cache, pod, arena);
    explain_attempt(&diagnosis, explanation);
    qsort(diagnosis.verdicts, diagnosis.count, sizeof *diagnosis.verdicts, by_node_name);
    explanation->nodes.at = diagnosis.verdicts;
    explanation->nodes.count = diagnosis.count;
    diagnosis_close(&diagnosis);
    return explanation;
}

ReasonCounts node_scheduler_refusals(NodeScheduler *scheduler, const Shape *shape, int32_t placed,
                                     Arena *arena)
{
    DryRun dry_run = {0};
    ShapeCache *shape_cache = dry_run_place(&dry_run, scheduler, shape, placed);
    if (!shape_cache) {
        ReasonCount all = {why_no_attempt(scheduler, shape, arena), scheduler->cluster->node_count};
        return (ReasonCounts){arena_copy(arena, &all, sizeof all), all.nodes > 0};
    }
    const Pod pod = {.shape = shape};
    Diagnosis diagnosis = diagnosis_open(scheduler, shape_cache, &pod, arena);
    filter_nodes(&diagnosis);
    for (size_t i = 0; i < diagnosis.count && dry_run.count == MAX_DRY_RUN_PODS; i++)
        if (!diagnosis.verdicts[i].plugin)
            refuse_for(&diagnosis, &diagnosis.verdicts[i], NULL,
                       "node(s) still had room at the limit of the count");
    dry_run_undo(&dry_run);
    diagnosis_close(&diagnosis);
    return count_reasons(diagnosis.verdicts, diagnosis.count, arena);
}
