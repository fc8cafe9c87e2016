/* explain.c - a decision node by node, and kube-scheduler's message when no node will do. */
#include "scheduler/node/internal.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

static const char *const extender_name = "Extender";

typedef struct {
    NodeScheduler *scheduler;
    ShapeCache *shape_cache;
    const Pod *pod;
    Arena *arena;
    RefusalDetails details;
    NodeVerdict *verdicts; /* by node index */
    bool *resolvable;      /* likewise */
    size_t count;
    const char *rejection; /* of the pod as a whole */
} Inquiry;

static const char *keep(Arena *arena, const char *text)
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

static Inquiry inquiry_open(NodeScheduler *scheduler, ShapeCache *shape_cache, const Pod *pod,
                            Arena *arena)
{
    size_t count = shape_cache->cycle_state.pod_info.facts->count;
    return (Inquiry){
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

static void inquiry_close(Inquiry *inquiry)
{
    g_ptr_array_unref(inquiry->details.reasons);
    g_string_free(inquiry->details.shortfall, TRUE);
    g_free(inquiry->resolvable);
}

/* Moves the details that were gathered into the verdict. */
static void refuse_node(Inquiry *inquiry, NodeVerdict *verdict, const char *plugin)
{
    GPtrArray *reasons = inquiry->details.reasons;
    GString *shortfall = inquiry->details.shortfall;
    verdict->plugin = plugin;
    verdict->reasons.at = arena_copy(inquiry->arena, reasons->pdata, reasons->len * sizeof(char *));
    verdict->reasons.count = reasons->len;
    verdict->shortfall = shortfall->len ? keep(inquiry->arena, shortfall->str) : NULL;
    g_ptr_array_set_size(reasons, 0);
    g_string_truncate(shortfall, 0);
}

static void refuse_for(Inquiry *inquiry, NodeVerdict *verdict, const char *plugin,
                       const char *reason)
{
    g_ptr_array_add(inquiry->details.reasons, (void *)reason);
    refuse_node(inquiry, verdict, plugin);
}

/* The plugin that leaves the node out before any filter runs. A DaemonSet ties its pod to a node by
 * node affinity. */
static const char *excluded_by(const Inquiry *inquiry, const Node *node)
{
    if (inquiry->pod->tied && inquiry->pod->node != node)
        return "NodeAffinity";
    FOR_EACH (slot, inquiry->shape_cache->cycle_state.filters)
        if (slot->plugin->shortlisted && !slot->plugin->shortlisted(slot->state, node))
            return slot->plugin->name;
    return NULL;
}

static void judge_node(Inquiry *inquiry, const Node *node)
{
    NodeVerdict *verdict = &inquiry->verdicts[node->index];
    verdict->node = node->object->name;
    const char *plugin = excluded_by(inquiry, node);
    if (plugin) {
        char reason[128];
        g_snprintf(reason, sizeof reason, "node(s) didn't satisfy plugin(s) [%s]", plugin);
        refuse_for(inquiry, verdict, plugin,
                   inquiry->rejection ? inquiry->rejection : keep(inquiry->arena, reason));
        return;
    }
    Verdict found = cycle_state_judge(&inquiry->shape_cache->cycle_state, inquiry->pod, node,
                                      &inquiry->details);
    if (found.refusal) {
        refuse_node(inquiry, verdict, found.by->plugin->name);
        inquiry->resolvable[node->index] = found.refusal->resolvable;
    }
}

static void judge_nodes(Inquiry *inquiry)
{
    const CycleState *cycle_state = &inquiry->shape_cache->cycle_state;
    FOR_EACH (slot, cycle_state->filters)
        if (slot->plugin->rejection && !inquiry->rejection)
            inquiry->rejection = slot->plugin->rejection(slot->state);
    for (size_t i = 0; i < inquiry->count; i++)
        judge_node(inquiry, cycle_state->pod_info.facts->nodes[i]);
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
static void append_sentence(GString *message, size_t nodes, ReasonCounts counts)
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

static void append_vain_preemption(GString *message, Inquiry *inquiry)
{
    CycleState *cycle_state = &inquiry->shape_cache->cycle_state;
    NodeVerdict *verdicts = g_new0(NodeVerdict, inquiry->count);
    for (size_t i = 0; i < inquiry->count; i++) {
        if (inquiry->resolvable[i])
            explain_vain_preemption(cycle_state, inquiry->pod,
                                    cycle_state->pod_info.facts->nodes[i], &inquiry->details);
        else
            g_ptr_array_add(inquiry->details.reasons, "Preemption is not helpful for scheduling");
        refuse_node(inquiry, &verdicts[i], NULL);
    }
    append_sentence(message, inquiry->count,
                    count_reasons(verdicts, inquiry->count, inquiry->arena));
    g_free(verdicts);
}

/* What the post-filters add to the message of an attempt that did not preempt. */
static void append_post_filters(GString *message, Inquiry *inquiry, PreemptionResult result)
{
    const Profile *profile = inquiry->shape_cache->cycle_state.pod_info.profile;
    if (profile->reports_claims && inquiry->rejection) {
        g_string_append(message, " not found"); /* DynamicResources has lost its state */
        return;
    }
    if (profile->reports_claims)
        g_string_append(message, " no new claims to deallocate");
    if (!profile->preempts)
        return;
    g_string_append(message, profile->reports_claims ? ", preemption: " : " preemption: ");
    if (inquiry->pod->shape->never_preempts)
        g_string_append(message, "not eligible due to preemptionPolicy=Never.");
    else if (result == PREEMPTION_WAIT)
        g_string_append(message, "not eligible due to a terminating pod on the nominated node.");
    else
        append_vain_preemption(message, inquiry);
}

static const char *failure_message(Inquiry *inquiry, ReasonCounts refusals, PreemptionResult result)
{
    g_autoptr(GString) message = g_string_new(NULL);
    if (inquiry->rejection)
        g_string_printf(message, "0/%zu nodes are available: %s.", inquiry->count,
                        inquiry->rejection);
    else
        append_sentence(message, inquiry->count, refusals);
    if (result != PREEMPTION_FOUND)
        append_post_filters(message, inquiry, result);
    return keep(inquiry->arena, message->str);
}

static void explain_failure(Inquiry *inquiry, NodeExplanation *explanation)
{
    g_autoptr(GPtrArray) victims = g_ptr_array_new();
    Node *node;
    PreemptionResult result =
        node_scheduler_preempt(inquiry->scheduler, inquiry->pod, &node, victims);
    inquiry->shape_cache = node_cache_for_shape(&inquiry->scheduler->cache, inquiry->pod->shape);
    explanation->message = failure_message(inquiry, explanation->refusals, result);
    if (result != PREEMPTION_FOUND)
        return;
    const char **names = ARENA_NEW(inquiry->arena, const char *, victims->len);
    for (size_t i = 0; i < victims->len; i++)
        names[i] =
            keep(inquiry->arena, inquiry->scheduler->options.name_pod(victims->pdata[i]).text);
    qsort(names, victims->len, sizeof *names, texts_in_order);
    explanation->preemption_node = node->object->name;
    explanation->victims = (Texts){names, victims->len};
}

static void add_score(Inquiry *inquiry, const Node *node, const char *plugin, int64_t score)
{
    NodeVerdict *verdict = &inquiry->verdicts[node->index];
    if (!verdict->scores.at) /* one more for the extenders */
        verdict->scores.at = ARENA_NEW(inquiry->arena, PluginScore,
                                       inquiry->shape_cache->cycle_state.scorers.count + 1);
    ((PluginScore *)verdict->scores.at)[verdict->scores.count++] = (PluginScore){plugin, score};
    verdict->total += score;
}

/* Returns NULL, or their error. */
static const char *hear_extenders(Inquiry *inquiry, NodeCandidate *candidates, size_t *count)
{
    Consultation heard =
        consult_extenders(inquiry->scheduler, inquiry->pod, candidates, count, inquiry->arena);
    for (size_t i = 0; i < heard.asked; i++) {
        const ExtenderVerdict *verdict = &heard.verdicts[i];
        const char *refusal = heard.error ? heard.error : verdict->refusal;
        if (refusal)
            refuse_for(inquiry, &inquiry->verdicts[verdict->node->index], extender_name, refusal);
        else if (*count > 1)
            add_score(inquiry, verdict->node, extender_name, verdict->score);
        inquiry->resolvable[verdict->node->index] = !verdict->unresolvable;
    }
    return heard.error;
}

static Node *score_nodes(Inquiry *inquiry, NodeCandidate *candidates, size_t count)
{
    int64_t *scores = inquiry->scheduler->scores;
    FOR_EACH (slot, inquiry->shape_cache->cycle_state.scorers)
        if (count > 1 && slot_rate(slot, candidates, count, scores))
            for (size_t i = 0; i < count; i++)
                add_score(inquiry, candidates[i].node, slot->plugin->name, scores[i]);
    const Pod *pod = inquiry->pod;
    if (pod->nominated && !inquiry->verdicts[pod->node->index].plugin)
        return pod->node;
    return count ? best_candidate(candidates, count)->node : NULL;
}

static void explain_attempt(Inquiry *inquiry, NodeExplanation *explanation)
{
    NodeScheduler *scheduler = inquiry->scheduler;
    const Pod *pod = inquiry->pod;
    judge_nodes(inquiry);
    size_t count = node_scheduler_sift(scheduler, inquiry->shape_cache, pod,
                                       nodes_open_to(inquiry->shape_cache, pod));
    const char *error = NULL;
    if (node_scheduler_has_extenders(scheduler, pod))
        error = hear_extenders(inquiry, scheduler->candidates, &count);
    const Node *chosen = score_nodes(inquiry, scheduler->candidates, count);
    explanation->refusals = count_reasons(inquiry->verdicts, inquiry->count, inquiry->arena);
    if (chosen)
        explanation->chosen = chosen->object->name;
    else if (error)
        explanation->message = error;
    else
        explain_failure(inquiry, explanation);
}

static const char *why_no_attempt(NodeScheduler *scheduler, const Shape *shape, Arena *arena)
{
    Sym name = shape->rules->scheduler_name;
    if (node_cache_framework(&scheduler->cache, name))
        return "no nodes available to schedule pods";
    g_autofree char *message = g_strdup_printf("no scheduler is named \"%s\"", name);
    return keep(arena, message);
}

const NodeExplanation *node_scheduler_explain(NodeScheduler *scheduler, const Pod *pod,
                                              Arena *arena)
{
    NodeExplanation *explanation = ARENA_NEW(arena, NodeExplanation, 1);
    ShapeCache *shape_cache = node_cache_for_shape(&scheduler->cache, pod->shape);
    explanation->message = shape_cache ? "" : why_no_attempt(scheduler, pod->shape, arena);
    if (!shape_cache)
        return explanation;
    Inquiry inquiry = inquiry_open(scheduler, shape_cache, pod, arena);
    explain_attempt(&inquiry, explanation);
    qsort(inquiry.verdicts, inquiry.count, sizeof *inquiry.verdicts, by_node_name);
    explanation->nodes.at = inquiry.verdicts;
    explanation->nodes.count = inquiry.count;
    inquiry_close(&inquiry);
    return explanation;
}

ReasonCounts node_scheduler_refusals(NodeScheduler *scheduler, const Shape *shape, int32_t placed,
                                     Arena *arena)
{
    Trial trial = {0};
    ShapeCache *shape_cache = trial_place(&trial, scheduler, shape, placed);
    if (!shape_cache) {
        ReasonCount all = {why_no_attempt(scheduler, shape, arena), scheduler->cluster->node_count};
        return (ReasonCounts){arena_copy(arena, &all, sizeof all), all.nodes > 0};
    }
    const Pod pod = {.shape = shape};
    Inquiry inquiry = inquiry_open(scheduler, shape_cache, &pod, arena);
    judge_nodes(&inquiry);
    for (size_t i = 0; i < inquiry.count && trial.count == MOST_TRIALS; i++)
        if (!inquiry.verdicts[i].plugin)
            refuse_for(&inquiry, &inquiry.verdicts[i], NULL,
                       "node(s) still had room at the limit of the count");
    trial_undo(&trial);
    inquiry_close(&inquiry);
    return count_reasons(inquiry.verdicts, inquiry.count, arena);
}
