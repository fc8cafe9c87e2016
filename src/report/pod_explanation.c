/* pod_explanation.c - one attempt to place a pod: the best nodes with their scores, and the refused
 * ones with their reasons. */
#include "report/tables.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_SCORED = 6, MOST_REFUSED = 12 };

static const NodeVerdict *verdict_at(const GPtrArray *verdicts, size_t index)
{
    return verdicts->pdata[index];
}

static int by_total(const void *a, const void *b, void *chosen)
{
    const NodeVerdict *first = *(void *const *)a, *second = *(void *const *)b;
    if (first->total != second->total)
        return first->total > second->total ? -1 : 1;
    return (second->node == chosen) - (first->node == chosen);
}

static int64_t score_of(const NodeVerdict *verdict, const char *plugin)
{
    FOR_EACH (score, verdict->scores)
        if (strcmp(score->plugin, plugin) == 0)
            return score->score;
    return 0;
}

/* The plugins that tell the nodes apart. The others are named in `alike`, unless they give 0. */
static GPtrArray *deciding_plugins(const GPtrArray *nodes, size_t shown, GString *alike)
{
    GPtrArray *plugins = g_ptr_array_new();
    FOR_EACH (score, verdict_at(nodes, 0)->scores) {
        size_t same = 0;
        while (same < shown && score_of(verdict_at(nodes, same), score->plugin) == score->score)
            same++;
        if (same < shown)
            g_ptr_array_add(plugins, (void *)score->plugin);
        else if (score->score)
            phrase_add(alike, "%s %" PRId64, score->plugin, score->score);
    }
    return plugins;
}

static void print_scores(Page *page, GPtrArray *nodes, Sym chosen)
{
    g_ptr_array_sort_with_data(nodes, by_total, (void *)chosen);
    size_t shown = page_fold(page, nodes->len, MOST_SCORED);
    g_autoptr(GString) alike = g_string_new(NULL);
    g_autoptr(GPtrArray) plugins = deciding_plugins(nodes, shown, alike);

    page_end_line(page);
    Table *table = table_new(page);
    table_column(table, "FEASIBLE");
    table_number_column(table, "SCORE");
    for (size_t p = 0; p < plugins->len; p++)
        table_number_column(table, plugins->pdata[p]);
    for (size_t i = 0; i < shown; i++) {
        const NodeVerdict *node = verdict_at(nodes, i);
        table_cell(table, node->node == chosen ? TONE_GOOD : TONE_PLAIN, "%s", node->node);
        table_cell(table, TONE_PLAIN, "%" PRId64, node->total);
        for (size_t p = 0; p < plugins->len; p++)
            table_cell(table, TONE_PLAIN, "%" PRId64, score_of(node, plugins->pdata[p]));
    }
    if (alike->len)
        table_note(table, TONE_FAINT, "each of these also has %s", alike->str);
    if (shown < nodes->len)
        table_note(table, TONE_FAINT, "and %s more, scoring %" PRId64 " or less " UNFOLD_HINT,
                   count_text(nodes->len - shown).text, verdict_at(nodes, shown)->total);
    table_finish(table);
}

static int compare_reasons(const NodeVerdict *a, const NodeVerdict *b)
{
    int order = strcmp(a->plugin, b->plugin);
    for (size_t i = 0; !order && i < MIN(a->reasons.count, b->reasons.count); i++)
        order = strcmp(a->reasons.at[i], b->reasons.at[i]);
    return order ? order : (int)a->reasons.count - (int)b->reasons.count;
}

static int by_reasons(const void *a, const void *b)
{
    return compare_reasons(*(void *const *)a, *(void *const *)b);
}

/* `others` more nodes were refused for the same reasons. */
static void add_refusal(Table *table, const Page *page, const NodeVerdict *node, size_t others)
{
    g_autofree char *reasons = join_texts(page, node->reasons);
    if (others)
        table_cell(table, TONE_PLAIN, "%s and %s more", node->node, count_text(others).text);
    else
        table_cell(table, TONE_PLAIN, "%s", node->node);
    table_cell(table, TONE_WAITING, "%s", node->plugin);
    if (node->shortfall)
        table_cell(table, TONE_PLAIN, "%s (%s%s%s)", reasons, others ? node->node : "",
                   others ? ": " : "", node->shortfall);
    else
        table_cell(table, TONE_PLAIN, "%s", reasons);
}

static void print_refusals(Page *page, GPtrArray *nodes)
{
    bool grouped = page_fold(page, nodes->len, MOST_REFUSED) < nodes->len;
    if (grouped)
        g_ptr_array_sort(nodes, by_reasons);
    page_end_line(page);
    Table *table = table_new(page);
    table_column(table, "REFUSED");
    table_column(table, "BY");
    table_column(table, "BECAUSE");
    size_t rows = 0, first = 0;
    for (size_t end; first < nodes->len && (!grouped || rows++ < 2 * MOST_REFUSED); first = end) {
        end = first + 1;
        while (grouped && end < nodes->len &&
               compare_reasons(verdict_at(nodes, first), verdict_at(nodes, end)) == 0)
            end++;
        add_refusal(table, page, verdict_at(nodes, first), end - first - 1);
    }
    if (first < nodes->len)
        table_note(table, TONE_FAINT, "and %s more, for other reasons " UNFOLD_HINT,
                   count_text(nodes->len - first).text);
    table_finish(table);
}

static void print_outcome(Page *page, const PodExplanation *explanation, size_t feasible)
{
    const NodeExplanation *attempt = explanation->nodes;
    page_fact(page, "Pod", TONE_PLAIN, "%s in %s, at %s", explanation->pod,
              explanation->cluster ? explanation->cluster : "no member",
              duration_text(explanation->at).text);
    if (!attempt->chosen)
        page_fact(page, "Node", TONE_WAITING, "none");
    else if (feasible == 0)
        page_fact(page, "Node", TONE_GOOD, "%s", attempt->chosen);
    else if (feasible == 1)
        page_fact(page, "Node", TONE_GOOD, "%s, the only feasible node", attempt->chosen);
    else
        page_fact(page, "Node", TONE_GOOD, "%s, the best of %s", attempt->chosen,
                  count_of(feasible, "feasible node").text);
    if (*attempt->message)
        page_fact(page, "Why", TONE_PLAIN, "%s", attempt->message);
    if (attempt->preemption_node) {
        g_autofree char *victims = join_texts(page, attempt->victims);
        page_fact(page, "Preempts", TONE_PLAIN, "%s, on %s", victims, attempt->preemption_node);
    }
}

void page_pod_explanation(Page *page, const PodExplanation *explanation)
{
    g_autoptr(GPtrArray) feasible = g_ptr_array_new();
    g_autoptr(GPtrArray) refused = g_ptr_array_new();
    FOR_EACH (verdict, explanation->nodes->nodes)
        g_ptr_array_add(verdict->plugin ? refused : feasible, (void *)verdict);
    print_outcome(page, explanation, feasible->len);
    if (feasible->len > 1)
        print_scores(page, feasible, explanation->nodes->chosen);
    if (refused->len)
        print_refusals(page, refused);
}
