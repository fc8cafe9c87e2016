/* explain.c - explains a scheduling cycle: node by node, or by counts of nodes alone. */
#include "scheduler/node/internal.h"
#include "scheduler/node/sieve.h"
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
    Node *const *nodes;
    NodeVerdict *verdicts; /* by node index */
    bool *resolvable;      /* likewise */
    size_t count;
} Diagnosis;

static const char *copy_text(Arena *arena, const char *text)
{
    return arena_text(arena, text, strlen(text));
}

static int by_node_name(const void *a, const void *b)
{
    return strcmp(((const NodeVerdict *)a)->node, ((const NodeVerdict *)b)->node);
}

static Diagnosis diagnosis_open(NodeScheduler *scheduler, ShapeCache *shape_cache, const Pod *pod,
                                Arena *arena)
{
    size_t count = scheduler->cluster->node_count;
    return (Diagnosis){
        .scheduler = scheduler,
        .shape_cache = shape_cache,
        .pod = pod,
        .arena = arena,
        .details = {arena, g_ptr_array_new(), g_string_new(NULL)},
        .nodes = cluster_nodes(scheduler->cluster),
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

static void filter_nodes(Diagnosis *diagnosis)
{
    CycleState *cycle_state = &diagnosis->shape_cache->cycle_state;
    for (size_t i = 0; i < diagnosis->count; i++) {
        const Node *node = diagnosis->nodes[i];
        NodeStatus status = diagnose_node(cycle_state, diagnosis->pod, node, &diagnosis->details);
        diagnosis->verdicts[i].node = node->object->name;
        diagnosis->resolvable[i] = status.resolvable;
        if (status.plugin)
            refuse_node(diagnosis, &diagnosis->verdicts[i], status.plugin);
    }
}

static ReasonCounts count_refusals(const Diagnosis *diagnosis)
{
    g_autoptr(ReasonTally) tally = reason_tally_new();
    for (size_t i = 0; i < diagnosis->count; i++)
        FOR_EACH (reason, diagnosis->verdicts[i].reasons)
            reason_tally_add(tally, *reason, 1);
    return reason_tally_counts(tally, diagnosis->arena);
}

static ReasonCounts count_preemption_failures(Diagnosis *diagnosis)
{
    CycleState *cycle_state = &diagnosis->shape_cache->cycle_state;
    g_autoptr(ReasonTally) tally = reason_tally_new();
    for (size_t i = 0; i < diagnosis->count; i++) {
        if (diagnosis->resolvable[i])
            explain_preemption_failure(cycle_state, diagnosis->pod, diagnosis->nodes[i],
                                       &diagnosis->details);
        else
            reason_tally_add(tally, PREEMPTION_NOT_HELPFUL, 1);
        reason_tally_take(tally, &diagnosis->details);
    }
    return reason_tally_counts(tally, diagnosis->arena);
}

static void explain_failure(Diagnosis *diagnosis, NodeExplanation *explanation)
{
    g_autoptr(GPtrArray) victims = g_ptr_array_new();
    Node *node;
    PreemptionResult result =
        node_scheduler_preempt(diagnosis->scheduler, diagnosis->pod, &node, victims);
    diagnosis->shape_cache =
        node_cache_for_shape(&diagnosis->scheduler->cache, diagnosis->pod->shape);
    const CycleState *cycle_state = &diagnosis->shape_cache->cycle_state;
    FitError error = {.refusals = explanation->refusals, .preemption = result};
    if (result == PREEMPTION_NONE &&
        shape_may_preempt(diagnosis->shape_cache, diagnosis->pod->shape))
        error.preemption_failures = count_preemption_failures(diagnosis);
    explanation->message = fit_error_message(&error, cycle_state, diagnosis->pod, diagnosis->arena);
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
    explanation->refusals = count_refusals(diagnosis);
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

static bool can_sift(const NodeScheduler *scheduler, const ShapeCache *shape_cache)
{
    return shape_cache && !scheduler->options.reference && sieve_applies(&shape_cache->cycle_state);
}

static Sieve sift(NodeScheduler *scheduler, ShapeCache *shape_cache, const Pod *pod, Arena *arena)
{
    CycleState *cycle_state = &shape_cache->cycle_state;
    scheduler->census = census_refresh(scheduler->census, cycle_state->pod_info.snapshot);
    return sieve_open(scheduler->census, cycle_state, pod, arena);
}

static FitError fit_error_of(Sieve *sieve, const ShapeCache *shape_cache, Arena *arena)
{
    FitError error = {.refusals = reason_tally_counts(sieve->tally, arena)};
    if (!shape_may_preempt(shape_cache, sieve->pod->shape))
        return error;
    if (pod_awaits_victims(sieve->cycle_state, sieve->pod)) {
        error.preemption = PREEMPTION_WAIT;
        return error;
    }
    sieve_preempt(sieve);
    error.preemption = node_set_is_empty(sieve->left) ? PREEMPTION_NONE : PREEMPTION_FOUND;
    error.preemption_failures = reason_tally_counts(sieve->tally, arena);
    return error;
}

/* Returns NULL if it is up to extenders. */
static const char *sifted_message(NodeScheduler *scheduler, ShapeCache *shape_cache, const Pod *pod,
                                  Arena *arena)
{
    g_auto(Sieve) sieve = sift(scheduler, shape_cache, pod, arena);
    if (!node_set_is_empty(sieve.left))
        return node_scheduler_has_extenders(scheduler, pod) ? NULL : "";
    FitError error = fit_error_of(&sieve, shape_cache, arena);
    return fit_error_message(&error, &shape_cache->cycle_state, pod, arena);
}

const char *node_scheduler_message(NodeScheduler *scheduler, const Pod *pod, Arena *arena)
{
    ShapeCache *shape_cache = node_cache_for_shape(&scheduler->cache, pod->shape);
    const char *message = can_sift(scheduler, shape_cache)
                              ? sifted_message(scheduler, shape_cache, pod, arena)
                              : NULL;
    return message ? message : node_scheduler_explain(scheduler, pod, arena)->message;
}

#define STILL_HAD_ROOM "node(s) still had room at the limit of the count"

static ReasonCounts diagnosed_refusals(NodeScheduler *scheduler, const Pod *pod, int32_t placed,
                                       Arena *arena)
{
    DryRun dry_run = {0};
    ShapeCache *shape_cache = dry_run_place(&dry_run, scheduler, pod->shape, placed);
    Diagnosis diagnosis = diagnosis_open(scheduler, shape_cache, pod, arena);
    filter_nodes(&diagnosis);
    for (size_t i = 0; i < diagnosis.count && dry_run.count == MAX_DRY_RUN_PODS; i++)
        if (!diagnosis.verdicts[i].plugin)
            refuse_for(&diagnosis, &diagnosis.verdicts[i], NULL, STILL_HAD_ROOM);
    dry_run_undo(&dry_run);
    diagnosis_close(&diagnosis);
    return count_refusals(&diagnosis);
}

/* The census cannot see pods that are only simulated, but those change no other node's status. */
static ReasonCounts sifted_refusals(NodeScheduler *scheduler, ShapeCache *shape_cache,
                                    const Pod *pod, int32_t placed, Arena *arena)
{
    g_auto(Sieve) sieve = sift(scheduler, shape_cache, pod, arena);
    DryRun dry_run = {0};
    shape_cache = dry_run_place(&dry_run, scheduler, pod->shape, placed);
    if (dry_run.count > 0) {
        sieve_close(&sieve);
        sieve = sift(scheduler, shape_cache, pod, arena);
    } else if (placed > 0) {
        sieve_ask_again(&sieve, &shape_cache->cycle_state);
    }
    if (dry_run.count == MAX_DRY_RUN_PODS)
        reason_tally_add(sieve.tally, STILL_HAD_ROOM, node_set_count(sieve.left));
    dry_run_undo(&dry_run);
    return reason_tally_counts(sieve.tally, arena);
}

ReasonCounts node_scheduler_refusals(NodeScheduler *scheduler, const Shape *shape, int32_t placed,
                                     Arena *arena)
{
    const Pod pod = {.shape = shape};
    ShapeCache *shape_cache = node_cache_for_shape(&scheduler->cache, shape);
    if (can_sift(scheduler, shape_cache))
        return sifted_refusals(scheduler, shape_cache, &pod, placed, arena);
    if (shape_cache)
        return diagnosed_refusals(scheduler, &pod, placed, arena);
    ReasonCount all = {why_no_attempt(scheduler, shape, arena), scheduler->cluster->node_count};
    return (ReasonCounts){arena_copy(arena, &all, sizeof all), all.nodes > 0};
}

size_t node_scheduler_feasible_nodes(NodeScheduler *scheduler, const Shape *shape)
{
    const Pod pod = {.shape = shape};
    ShapeCache *shape_cache = node_cache_for_shape(&scheduler->cache, shape);
    if (!shape_cache)
        return 0;
    if (!can_sift(scheduler, shape_cache))
        return find_nodes_that_pass_filters(scheduler, shape_cache, &pod,
                                            nodes_to_evaluate(shape_cache, &pod));
    g_autoptr(Arena) arena = arena_new();
    g_auto(Sieve) sieve = sift(scheduler, shape_cache, &pod, arena);
    return node_set_count(sieve.left);
}
