/* node_questions.c - what is asked of both schedulers, and what their answers must satisfy. */
#include "model/node_table.h"
#include "scheduler/node_history.h"

#include <inttypes.h>
#include <string.h>

G_GNUC_PRINTF(2, 3) static void disagree(History *history, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!history->disagreement)
        history->disagreement = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

static void expect_same_text(History *history, const char *what, const GString *got,
                             const GString *wanted)
{
    if (g_string_equal(got, wanted))
        return;
    size_t same = 0;
    while (got->str[same] == wanted->str[same])
        same++;
    size_t from = same - MIN(same, 80);
    disagree(history, "%s: \"%.200s\", not \"%.200s\"", what, got->str + from, wanted->str + from);
}

static Sym name_of(const Node *node)
{
    return node ? node->object->name : NULL;
}

static const char *shown(Sym name)
{
    return name ? name : "no node";
}

Node *ask_choice(History *history, const Pod *pod)
{
    Node *fast = node_scheduler_schedule(history->fast, pod);
    Node *reference = node_scheduler_schedule(history->reference, pod);
    if (fast != reference)
        disagree(history, "choice: %s, not %s", shown(name_of(fast)), shown(name_of(reference)));
    *(reference ? &history->stats->placed : &history->stats->refused) += 1;
    return reference;
}

static bool same_pods(const GPtrArray *a, const GPtrArray *b)
{
    return a->len == b->len &&
           (a->len == 0 || memcmp(a->pdata, b->pdata, a->len * sizeof *a->pdata) == 0);
}

/* Really unbinds the victims, whose removal the schedulers only simulate. */
static void expect_victims_suffice(History *history, const Pod *pod, Node *node,
                                   const GPtrArray *victims)
{
    Pod tied = {.shape = pod->shape, .node = node, .tied = true};
    for (guint i = 0; i < victims->len; i++)
        cluster_unbind(history->cluster, victims->pdata[i]);
    if (node_scheduler_schedule(history->reference, &tied) != node)
        disagree(history, "preemption: the victims leave no room on %s", name_of(node));
    for (guint i = 0; i < victims->len; i++)
        cluster_bind(history->cluster, victims->pdata[i], node);
}

PreemptionResult ask_preemption(History *history, const Pod *pod, Node **node, GPtrArray *victims)
{
    g_autoptr(GPtrArray) fast_victims = g_ptr_array_new();
    Node *fast_node;
    PreemptionResult fast = node_scheduler_preempt(history->fast, pod, &fast_node, fast_victims);
    PreemptionResult reference = node_scheduler_preempt(history->reference, pod, node, victims);
    if (fast != reference || fast_node != *node || !same_pods(fast_victims, victims))
        disagree(history, "preemption: %u victims on %s, not %u on %s", fast_victims->len,
                 shown(name_of(fast_node)), victims->len, shown(name_of(*node)));
    /* Preemption ignores the pod's own nomination, which a copy of the pod would not. */
    if (reference == PREEMPTION_FOUND && !pod->nominated)
        expect_victims_suffice(history, pod, *node, victims);
    history->stats->preempted += reference == PREEMPTION_FOUND;
    history->stats->waited += reference == PREEMPTION_WAIT;
    return reference;
}

static void write_counts(GString *text, ReasonCounts counts)
{
    FOR_EACH (count, counts)
        g_string_append_printf(text, "%zu %s; ", count->nodes, count->reason);
}

static void write_explanation(GString *text, const NodeExplanation *explanation)
{
    g_string_append_printf(text, "%s; %s; %s; ", shown(explanation->chosen), explanation->message,
                           shown(explanation->preemption_node));
    write_counts(text, explanation->refusals);
    FOR_EACH (victim, explanation->victims)
        g_string_append_printf(text, "%s; ", *victim);
    FOR_EACH (verdict, explanation->nodes) {
        g_string_append_printf(text, "\n%s %s %s", verdict->node,
                               verdict->plugin ? verdict->plugin : "",
                               verdict->shortfall ? verdict->shortfall : "");
        FOR_EACH (score, verdict->scores)
            g_string_append_printf(text, " %s=%" PRId64, score->plugin, score->score);
    }
}

static void record_plugins(HistoryStats *stats, const NodeExplanation *explanation)
{
    const NodeVerdict *first = NULL;
    FOR_EACH (verdict, explanation->nodes) {
        if (verdict->plugin && explanation->chosen)
            g_hash_table_add(stats->filtered, (void *)verdict->plugin);
        if (!first && verdict->scores.count)
            first = verdict;
        for (size_t i = 0; first && i < verdict->scores.count; i++)
            if (verdict->scores.at[i].score != first->scores.at[i].score)
                g_hash_table_add(stats->scored, (void *)verdict->scores.at[i].plugin);
    }
}

void ask_message(History *history, const Pod *pod)
{
    g_autoptr(Arena) arena = arena_new();
    const char *fast = node_scheduler_message(history->fast, pod, arena);
    const char *reference = node_scheduler_message(history->reference, pod, arena);
    if (strcmp(fast, reference) != 0)
        disagree(history, "message: \"%s\", not \"%s\"", fast, reference);
    size_t feasible = node_scheduler_feasible_nodes(history->fast, pod->shape);
    if (feasible != node_scheduler_feasible_nodes(history->reference, pod->shape))
        disagree(history, "feasible nodes: not %zu", feasible);
}

void ask_explanation(History *history, const Pod *pod)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) fast = g_string_new(NULL);
    g_autoptr(GString) reference = g_string_new(NULL);
    const NodeExplanation *explanation = node_scheduler_explain(history->reference, pod, arena);
    write_explanation(reference, explanation);
    write_explanation(fast, node_scheduler_explain(history->fast, pod, arena));
    record_plugins(history->stats, explanation);
    expect_same_text(history, "explanation", fast, reference);
    if (explanation->chosen != name_of(ask_choice(history, pod)))
        disagree(history, "explanation: %s is not the choice", shown(explanation->chosen));
}

/* Both paths count room by formulas, so they are checked against placing pod after pod. */
static int32_t room_by_placing(History *history, const Shape *shape, int32_t enough,
                               GString *refusals)
{
    g_autoptr(GPtrArray) placed = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Arena) arena = arena_new();
    const Pod next = {.shape = shape, .state = POD_RUNNING};
    Node *node;
    while (placed->len < (guint)enough &&
           (node = node_scheduler_schedule(history->reference, &next))) {
        Pod *pod = g_memdup2(&next, sizeof next);
        cluster_bind(history->cluster, pod, node);
        g_ptr_array_add(placed, pod);
    }
    write_counts(refusals, node_scheduler_refusals(history->reference, shape, 0, arena));
    for (guint i = 0; i < placed->len; i++)
        cluster_unbind(history->cluster, placed->pdata[i]);
    return (int32_t)placed->len;
}

void ask_room(History *history, const Shape *shape, int32_t enough)
{
    int32_t fast = node_scheduler_room(history->fast, shape, enough);
    int32_t reference = node_scheduler_room(history->reference, shape, enough);
    if (fast != reference)
        disagree(history, "room: %d, not %d", fast, reference);
    history->stats->rooms++;
    if (reference > 60 || !generate_chance(&history->generator, 30))
        return;

    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) foreseen = g_string_new(NULL);
    g_autoptr(GString) met = g_string_new(NULL);
    write_counts(foreseen, node_scheduler_refusals(history->fast, shape, reference, arena));
    int32_t placed = room_by_placing(history, shape, enough, met);
    if (placed != reference)
        disagree(history, "room: %d were counted, and %d placed", reference, placed);
    expect_same_text(history, "end of room", foreseen, met);
}

bool ask_whether_stuck(History *history, const Shape *shape)
{
    g_autoptr(GPtrArray) victims = g_ptr_array_new();
    const Pod pod = {.shape = shape};
    Node *node;
    return !node_scheduler_schedule(history->reference, &pod) &&
           node_scheduler_preempt(history->reference, &pod, &node, victims) == PREEMPTION_NONE;
}

void expect_stuck(History *history, const Shape *shape, const char *promise)
{
    history->stats->hopeless++;
    if (!ask_whether_stuck(history, shape))
        disagree(history, "waking: a pod gained, though %s", promise);
}

/* Both paths break ties by slots, so those are checked against the order of the nodes. */
void expect_ties_in_order(History *history)
{
    Node *const *nodes = cluster_nodes(history->cluster);
    node_table_slots(history->cluster->table);
    for (size_t i = 1; i < history->cluster->node_count; i++)
        if (!node_wins_tie(nodes[i - 1], nodes[i]) || node_wins_tie(nodes[i], nodes[i - 1]))
            disagree(history, "ties: %s does not precede %s", name_of(nodes[i - 1]),
                     name_of(nodes[i]));
}

/* Checks that every simulated change has been undone. */
void expect_consistent_requests(History *history)
{
    Node *const *nodes = cluster_nodes(history->cluster);
    for (size_t i = 0; i < history->cluster->node_count; i++) {
        for (const Stock *stock = nodes[i]->common; stock < nodes[i]->common + COMMON_STOCKS;
             stock++) {
            Sum held = 0;
            LINKS_FOR_EACH (pod, nodes[i]->pods, Pod, on_node)
                held += amounts_get(pod->shape->request, stock->resource);
            if (held != stock->charged)
                disagree(history, "requested: %s of %s", stock->resource, name_of(nodes[i]));
        }
    }
}
