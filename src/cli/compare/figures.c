#include "cli/compare/figures.h"

#include "report/listing.h"
#include "report/page.h"
#include "scheduler/cluster/estimate.h"

#include <math.h>
#include <string.h>

typedef struct {
    Sym resource;
    double requested, allocatable;         /* since the last reading */
    double requested_sum, allocatable_sum; /* over time, up to then */
} Gauge;

typedef struct {
    int32_t top_priority;
    int64_t top_started, unstarted, finished, rejected, failed_expectations;
    double top_waits;
    Time makespan;
} Census;

struct Meter {
    Census census;
    GArray *gauges;
    Time read_at;
};

Meter *meter_new(void)
{
    Meter *meter = g_new0(Meter, 1);
    meter->gauges = g_array_new(FALSE, FALSE, sizeof(Gauge));
    meter->census.top_priority = INT32_MIN;
    return meter;
}

void meter_free(Meter *meter)
{
    g_array_unref(meter->gauges);
    g_free(meter);
}

static Gauge *gauge_of(Meter *meter, Sym resource)
{
    guint at = 0;
    while (at < meter->gauges->len && g_array_index(meter->gauges, Gauge, at).resource != resource)
        at++;
    if (at == meter->gauges->len)
        g_array_append_vals(meter->gauges, &(Gauge){.resource = resource}, 1);
    return &g_array_index(meter->gauges, Gauge, at);
}

void meter_read(Engine *engine, void *context)
{
    Meter *meter = context;
    double elapsed = (double)(engine_now(engine) - meter->read_at);
    meter->read_at = engine_now(engine);
    for (guint i = 0; i < meter->gauges->len; i++) {
        Gauge *gauge = &g_array_index(meter->gauges, Gauge, i);
        gauge->requested_sum += gauge->requested * elapsed;
        gauge->allocatable_sum += gauge->allocatable * elapsed;
        gauge->requested = gauge->allocatable = 0;
    }
    ClusterList clusters = engine_clusters(engine);
    FOR_EACH (cluster, clusters) {
        g_autoptr(GArray) usage = cluster_usage(*cluster);
        for (guint i = 0; i < usage->len; i++) {
            const Total *total = &g_array_index(usage, Total, i);
            Gauge *gauge = gauge_of(meter, total->resource);
            gauge->requested += (double)total->requested;
            gauge->allocatable += (double)total->allocatable;
        }
    }
}

static void add(Outcome *outcome, const char *prefix, const char *name, double value)
{
    g_autofree char *whole = g_strconcat(prefix, name, NULL);
    outcome_add(outcome, whole, round(value * 1e6) / 1e6);
}

static void add_seconds(Outcome *outcome, const char *name, double time)
{
    add(outcome, "", name, time / SECOND);
}

static void add_count(Outcome *outcome, const char *name, int64_t count)
{
    outcome_add(outcome, name, (double)count);
}

/* A run that takes no time has the use that it ends with. */
static void add_use(Outcome *outcome, const Meter *meter)
{
    for (guint i = 0; i < meter->gauges->len; i++) {
        const Gauge *gauge = &g_array_index(meter->gauges, Gauge, i);
        double requested = meter->read_at ? gauge->requested_sum : gauge->requested;
        double allocatable = meter->read_at ? gauge->allocatable_sum : gauge->allocatable;
        if (allocatable > 0 && gauge->resource != SYM_PODS)
            add(outcome, USE_PREFIX, gauge->resource, requested / allocatable);
    }
}

static void add_costs(Outcome *outcome, const Engine *engine)
{
    g_autoptr(GArray) costs = engine_costs(engine);
    for (guint i = 0; i < costs->len; i++) {
        const ResourceCost *cost = &g_array_index(costs, ResourceCost, i);
        add(outcome, LOST_PREFIX, cost->resource, unit_hours(cost->lost));
        add(outcome, IDLE_PREFIX, cost->resource, unit_hours(cost->idle));
    }
}

void meter_count(const Binding *binding, void *context)
{
    Census *census = &((Meter *)context)->census;
    bool finished = binding_has_ended(binding) && binding->life.outcome == BINDING_FINISHED;
    census->unstarted += binding->status.first_started_at == NO_TIME && !finished;
    census->finished += finished;
    census->rejected += binding_has_ended(binding) && binding->life.outcome == BINDING_REJECTED;
    if (finished)
        census->makespan = MAX(census->makespan, binding->life.finished_at);
    if (binding_priority(binding) > census->top_priority) {
        census->top_priority = binding_priority(binding);
        census->top_started = 0;
        census->top_waits = 0;
    }
    if (binding_wait(binding) != NO_TIME && binding_priority(binding) == census->top_priority) {
        census->top_started++;
        census->top_waits += (double)binding_wait(binding);
    }
}

static void add_common(Outcome *outcome, const Tally *tally, Waits waits, Census census)
{
    add_seconds(outcome, "waitMean", waits.mean);
    add_seconds(outcome, "waitP50", (double)waits.p50);
    add_seconds(outcome, "waitP95", (double)waits.p95);
    add_seconds(outcome, "waitMax", (double)waits.max);
    add_seconds(outcome, "waitTop", census.top_waits / (double)MAX(census.top_started, 1));
    add_count(outcome, "unstarted", census.unstarted);
    add_count(outcome, "finished", census.finished);
    add_count(outcome, "rejected", census.rejected);
    add_count(outcome, "pendingPods", tally->pods[POD_PENDING]);
    add_count(outcome, "victims", tally->victims);
    add_count(outcome, "needless", tally->needless);
    add_count(outcome, "podVictims", tally->pod_victims);
    add_seconds(outcome, "lostSeconds", (double)tally->lost);
    add_seconds(outcome, "makespan", (double)census.makespan);
    add_count(outcome, "failedExpectations", census.failed_expectations);
}

void figures_take(Outcome *outcome, Engine *engine, Meter *meter)
{
    for (const Binding *binding = NULL; (binding = engine_next_binding(engine, binding));)
        meter_count(binding, meter);
    meter->census.failed_expectations = (int64_t)count_failed_expectations(engine);
    add_common(outcome, engine_tally(engine), engine_waits(engine), meter->census);
    meter_read(engine, meter);
    add_use(outcome, meter);
    add_costs(outcome, engine);
}

const char *figure_resource(const char *name)
{
    static const char *const prefixes[] = {USE_PREFIX, LOST_PREFIX, IDLE_PREFIX};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(name, prefixes[i]))
            return name + strlen(prefixes[i]);
    return NULL;
}

bool figure_check_name(const char *name, GError **error)
{
    Outcome blank = {0};
    add_common(&blank, &(Tally){0}, (Waits){0}, (Census){0});
    g_autoptr(GArray) figures = blank.figures;
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < figures->len; i++) {
        if (strcmp(g_array_index(figures, Figure, i).name, name) == 0)
            return true;
        phrase_add(known, "%s", g_array_index(figures, Figure, i).name);
    }
    return figure_resource(name) ||
           refuse(error, ERROR_INVALID,
                  "--figures: \"%s\" is not one of %s, use.RESOURCE, lost.RESOURCE, idle.RESOURCE",
                  name, known->str);
}

/* The sort is stable, so the others keep the order in which they were taken. */
static int resources_last(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    if (figure_resource(a) && figure_resource(b))
        return strcmp(a, b);
    return (figure_resource(a) != NULL) - (figure_resource(b) != NULL);
}

GPtrArray *figure_names(const Study *study)
{
    GPtrArray *names = g_ptr_array_new();
    for (size_t run = 0; run < study_runs(study); run++) {
        const GArray *figures = study->outcomes[run].figures;
        for (guint i = 0; i < figures->len; i++) {
            const char *name = g_array_index(figures, Figure, i).name;
            if (!g_ptr_array_find(names, name, NULL))
                g_ptr_array_add(names, (void *)name);
        }
    }
    g_ptr_array_sort(names, resources_last);
    return names;
}

FigureUnit figure_unit(const char *name)
{
    if (g_str_has_prefix(name, USE_PREFIX))
        return UNIT_SHARE;
    bool is_time = g_str_has_prefix(name, "wait") || strcmp(name, "lostSeconds") == 0 ||
                   strcmp(name, "makespan") == 0;
    return is_time ? UNIT_SECONDS : UNIT_NUMBER;
}
