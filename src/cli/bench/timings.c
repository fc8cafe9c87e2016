#include "cli/bench/timings.h"

#include "util/vector.h"

#include <math.h>

/* Loading counts, as it does for whoever waits. */
static int64_t per_second(int64_t count, const Measurement *measured)
{
    return llround((double)count / (measured->load_seconds + measured->run_seconds));
}

static const char *path_of(const Benchmark *benchmark)
{
    return benchmark->reference ? "none" : vector_path();
}

static void add_time(Table *table, double seconds)
{
    if (seconds >= 1)
        table_cell(table, TONE_PLAIN, "%.2fs", seconds);
    else if (seconds >= 1e-3)
        table_cell(table, TONE_PLAIN, "%.*fms", seconds < 1e-2, seconds * 1e3);
    else
        table_cell(table, TONE_PLAIN, "%.*fµs", seconds < 1e-5, seconds * 1e6);
}

static void add_row(Table *table, const Timing *timing)
{
    const Measurement *measured = &timing->measured;
    table_cell(table, measured->verified ? TONE_PLAIN : TONE_BAD, "%s", timing->benchmark.name);
    const int64_t counts[] = {measured->bindings, measured->pods,
                              per_second(measured->decisions, measured),
                              per_second(measured->pods, measured)};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        table_cell(table, TONE_PLAIN, "%s", count_text(counts[i]).text);
    add_time(table, measured->latency_p50);
    add_time(table, measured->latency_p99);
    add_time(table, measured->load_seconds);
    add_time(table, measured->run_seconds);
    table_cell(table, TONE_PLAIN, "%sMi", count_text(measured->peak_bytes >> 20).text);
    if (!measured->verified)
        table_note(table, TONE_BAD, "not placed as expected, so these figures mean little");
}

static char *describe_switches(const Timing *timing)
{
    const Benchmark *benchmark = &timing->benchmark;
    return g_strdup_printf("%s estimator, %s%s%s%s", estimator_name(timing->measured.estimator),
                           benchmark->reference ? "no caches" : "caches",
                           timing->measured.binding_preemption ? ", binding preemption" : "",
                           benchmark->input.allow_extenders ? ", extenders" : "",
                           benchmark->stored ? ", events and database" : "");
}

void page_timings(Page *page, Timings timings)
{
    static const char *const headings[] = {"BINDINGS", "PODS", "DECISIONS/S", "PODS/S", "P50",
                                           "P99",      "LOAD", "RUN",         "MEMORY"};
    Table *table = table_new(page);
    table_column(table, "CASE");
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        table_number_column(table, headings[i]);
    FOR_EACH (timing, timings)
        add_row(table, timing);
    table_finish(table);

    page_end_line(page);
    page_fact(page, "Vectors", TONE_PLAIN, "%s", path_of(&timings.at->benchmark));
    g_autofree char *usual = describe_switches(timings.at);
    page_fact(page, "Switched on", TONE_PLAIN, "%s", usual);
    FOR_EACH (timing, timings) {
        g_autofree char *own = describe_switches(timing);
        if (!g_str_equal(own, usual))
            page_fact(page, "", TONE_PLAIN, "%s: %s", timing->benchmark.name, own);
    }
}

static void write_seconds(JsonWriter *json, const char *key, double seconds)
{
    json_double(json, key, round(seconds * 1e9) / 1e9);
}

static void write_timing(JsonWriter *json, const Timing *timing)
{
    const Measurement *measured = &timing->measured;
    json_begin_object(json, NULL);
    json_string(json, "name", timing->benchmark.name);
    json_bool(json, "verified", measured->verified);
    json_integer(json, "members", measured->members);
    json_integer(json, "nodes", measured->nodes);
    json_integer(json, "bindings", measured->bindings);
    json_integer(json, "pods", measured->pods);
    json_integer(json, "decisions", measured->decisions);
    json_integer(json, "commits", measured->commits);
    json_integer(json, "bindingsPerSecond", per_second(measured->bindings, measured));
    json_integer(json, "podsPerSecond", per_second(measured->pods, measured));
    json_integer(json, "decisionsPerSecond", per_second(measured->decisions, measured));
    json_begin_object(json, "latency");
    write_seconds(json, "p50", measured->latency_p50);
    write_seconds(json, "p99", measured->latency_p99);
    json_end_object(json);
    write_seconds(json, "loadSeconds", measured->load_seconds);
    write_seconds(json, "runSeconds", measured->run_seconds);
    write_seconds(json, "cpuSeconds", measured->cpu_seconds);
    json_integer(json, "peakBytes", measured->peak_bytes);
    json_bool(json, "reference", timing->benchmark.reference);
    json_bool(json, "store", timing->benchmark.stored);
    json_raw(json, "settings", measured->settings);
    json_end_object(json);
}

void json_timings(JsonWriter *json, Timings timings)
{
    json_begin_object(json, NULL);
    json_string(json, "version", PACKAGE_VERSION);
    json_string(json, "vectorPath", path_of(&timings.at->benchmark));
    json_begin_list(json, "cases");
    FOR_EACH (timing, timings)
        write_timing(json, timing);
    json_end_list(json);
    json_end_object(json);
}
