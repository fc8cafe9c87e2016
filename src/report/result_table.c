/* result_table.c - the result of a run on one screen: the tables, then the totals and the costs. */
#include "report/tables.h"

#include "report/listing.h"

#include <inttypes.h>

#define GIBIBYTE ((double)(1 << 30))

static void print_heading(Page *page, const Engine *engine)
{
    const Scenario *scenario = engine_scenario(engine);
    g_autoptr(GString) settings = g_string_new(NULL);
    phrase_add(settings, "estimator %s", estimator_name(scenario->estimator));
    if (scenario->preemptors != PREEMPTORS_ANNOTATED)
        phrase_add(settings, "%sbinding preemption",
                   scenario->preemptors == PREEMPTORS_NONE ? "no " : "");
    if (scenario->preemption_timing != TIMING_PER_CHECK)
        phrase_add(settings, "preemption %s", preemption_timing_name(scenario->preemption_timing));
    if (scenario->failover_after == NEVER)
        phrase_add(settings, "no failover");
    else if (scenario->failover_after != NO_TIME)
        phrase_add(settings, "failover after %s", duration_text(scenario->failover_after).text);
    phrase_add(settings, "seed %" PRIu64, scenario->seed);
    page_print(page, TONE_STRONG, "The fleet at %s", duration_text(engine_now(engine)).text);
    page_print(page, TONE_FAINT, " (%s)", settings->str);
    page_end_line(page);
}

static void print_counts(Page *page, const Tally *tally)
{
    g_autoptr(GString) bindings = g_string_new(NULL);
    for (BindingState state = 0; state < BINDING_STATE_COUNT; state++)
        if (tally->bindings[state])
            phrase_add(bindings, "%s %s", count_text(tally->bindings[state]).text,
                       binding_state_name(state));
    g_autoptr(GString) pods = g_string_new(NULL);
    for (PodState state = 0; state < POD_STATE_COUNT; state++)
        if (tally->pods[state])
            phrase_add(pods, "%s %s", count_text(tally->pods[state]).text, pod_state_name(state));
    page_fact(page, "Bindings", TONE_PLAIN, "%s", bindings->len ? bindings->str : "none");
    page_fact(page, "Pods", TONE_PLAIN, "%s", pods->len ? pods->str : "none");
}

/* Past the first minute, milliseconds are only noise. */
static TimeText rough_text(Time duration)
{
    return duration_text(duration < MINUTE ? duration : duration - duration % SECOND);
}

static void print_waits(Page *page, Waits waits)
{
    if (waits.max > 0)
        page_fact(page, "Waited", TONE_PLAIN, "p50 %s, p95 %s, max %s", rough_text(waits.p50).text,
                  rough_text(waits.p95).text, rough_text(waits.max).text);
}

static void add_cost(GString *phrase, Sym resource, double unit_seconds)
{
    bool bytes = resource == SYM_MEMORY || resource == SYM_STORAGE ||
                 g_str_has_prefix(resource, "hugepages-");
    double hours = unit_hours(unit_seconds) / (bytes ? GIBIBYTE : 1);
    if (hours <= 0 || resource == SYM_PODS)
        return;
    phrase_add(phrase, "%.*f ", hours < 1 ? 3 : hours < 100 ? 1 : 0, hours);
    if (resource == SYM_CPU)
        g_string_append(phrase, "core-hours");
    else
        g_string_append_printf(phrase, "%shours of %s", bytes ? "GiB-" : "", resource);
}

static void print_costs(Page *page, const Engine *engine)
{
    const Tally *tally = engine_tally(engine);
    g_autoptr(GString) victims = g_string_new(NULL);
    if (tally->victims)
        phrase_add(victims, "%s (%s needlessly)", count_of(tally->victims, "binding").text,
                   count_text(tally->needless).text);
    if (tally->pod_victims)
        phrase_add(victims, "%s within members", count_of(tally->pod_victims, "pod").text);
    if (victims->len)
        page_fact(page, "Preempted", TONE_PLAIN, "%s", victims->str);

    g_autoptr(GString) lost = g_string_new(NULL);
    g_autoptr(GString) idle = g_string_new(NULL);
    if (tally->lost)
        phrase_add(lost, "%s of pods' time", rough_text(tally->lost).text);
    g_autoptr(GArray) costs = engine_costs(engine);
    for (size_t i = 0; i < costs->len; i++) {
        const ResourceCost *cost = &g_array_index(costs, ResourceCost, i);
        add_cost(lost, cost->resource, cost->lost);
        add_cost(idle, cost->resource, cost->idle);
    }
    if (lost->len)
        page_fact(page, "Work lost", TONE_PLAIN, "%s", lost->str);
    if (idle->len)
        page_fact(page, "Kept idle", TONE_PLAIN, "%s, while reserved", idle->str);
}

static void print_stranded(Page *page, Engine *engine)
{
    int64_t stranded = engine_stranded(engine);
    if (stranded)
        page_fact(page, "Stranded", TONE_WAITING,
                  "%s: the %s estimator misjudged the room, and Exact finds some",
                  count_of(stranded, "replica").text,
                  estimator_name(engine_scenario(engine)->estimator));
}

static void print_expectations(Page *page, const Engine *engine)
{
    size_t count = engine_expectations(engine).count, failed = count_failed_expectations(engine);
    if (count)
        page_fact(page, "Expectations", failed ? TONE_BAD : TONE_GOOD, "%s of %s %s",
                  count_text(failed ? failed : count).text, count_text(count).text,
                  failed ? "failed" : "met");
}

void page_result(Page *page, Engine *engine, bool summary_only)
{
    print_heading(page, engine);
    page_end_line(page);
    page_clusters(page, engine);
    page_end_line(page);
    if (!summary_only && engine_next_binding(engine, NULL)) {
        page_bindings(page, engine);
        page_end_line(page);
    }
    print_counts(page, engine_tally(engine));
    print_waits(page, engine_waits(engine));
    print_costs(page, engine);
    print_stranded(page, engine);
    print_expectations(page, engine);
}
