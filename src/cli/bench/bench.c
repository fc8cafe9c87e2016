/* bench.c - `berth bench`: how fast berth decides, on built-in cases or on a user's own. */
#include "cli/bench/timings.h"
#include "cli/output.h"
#include "cli/subcommand.h"
#include "cli/terminal.h"
#include "util/text.h"

#include <errno.h>
#include <string.h>

static struct {
    char *format, *dump, *scale, *seed;
    char *sizes[SIZE_KINDS];
    gboolean reference, store;
} given;

static const GOptionEntry flags[] = {
    OUTPUT_FLAG(TABLE_OR_JSON, &given.format),
    VALUE_FLAG("dump", "DIR", &given.dump, "write each case to DIR/CASE.json, and time nothing"),
    VALUE_FLAG("scale", "PERCENT", &given.scale, "shrink or grow fleet and work together"),
    VALUE_FLAG("members", "N", &given.sizes[SIZE_MEMBERS], "this many members"),
    VALUE_FLAG("nodes", "N", &given.sizes[SIZE_NODES], "this many nodes in each member"),
    VALUE_FLAG("workloads", "N", &given.sizes[SIZE_WORKLOADS], "this many workloads"),
    VALUE_FLAG("replicas", "N", &given.sizes[SIZE_REPLICAS], "this many replicas in each workload"),
    VALUE_FLAG("seed", "N", &given.seed, "draw the cases from this seed; by default 1"),
    SWITCH_FLAG("store", &given.store, "commit every instant to a temporary database"),
    SWITCH_FLAG("reference", &given.reference, "use no cache and no vector path"),
    END_OF_FLAGS,
};

static const struct {
    const char *flag;
    int64_t most;
} size_flags[SIZE_KINDS] = {
    {"--members", 10000}, {"--nodes", 1000000}, {"--workloads", 2000000}, {"--replicas", 100000}};

enum { LARGEST_SCALE = 1000 };

typedef struct {
    const InputFlags *input;
    int64_t percent, seed;
    Sizes sizes;
    GArray *timings;
} Agenda;

static void timing_clear(void *timing)
{
    g_array_unref(((Timing *)timing)->benchmark.input.sources);
}

static Benchmark *add_benchmark(Agenda *agenda, const char *name)
{
    Timing timing = {.benchmark = {.name = name,
                                   .input = *agenda->input,
                                   .reference = given.reference,
                                   .stored = given.store}};
    timing.benchmark.input.sources = g_array_new(FALSE, FALSE, sizeof(InputSource));
    g_array_append_val(agenda->timings, timing);
    return &g_array_index(agenda->timings, Timing, agenda->timings->len - 1).benchmark;
}

static void add_built_in(Agenda *agenda, const BenchCase *built_in)
{
    Benchmark *benchmark = add_benchmark(agenda, built_in->name);
    benchmark->built_in = built_in;
    benchmark->sizes = case_sizes(built_in, agenda->percent, agenda->sizes);
    benchmark->seed = (uint64_t)agenda->seed;
    benchmark->stored |= built_in->stored;
}

/* The members of --cluster belong to every case that is a file. `file` may be NULL. */
static void add_file(Agenda *agenda, const InputSource *file)
{
    GArray *sources = add_benchmark(agenda, file ? file->path : "--cluster")->input.sources;
    for (guint i = 0; i < agenda->input->sources->len; i++) {
        const InputSource *source = &g_array_index(agenda->input->sources, InputSource, i);
        if (source->cluster || source == file)
            g_array_append_vals(sources, source, 1);
    }
}

static bool add_case(Agenda *agenda, const InputSource *source, GError **error)
{
    Guess guess = {.word = source->path};
    BenchCases cases = bench_cases();
    FOR_EACH (built_in, cases) {
        guess_offer(&guess, built_in->name);
        if (strcmp(built_in->name, source->path) == 0) {
            add_built_in(agenda, built_in);
            return true;
        }
    }
    if (strcmp(source->path, "-") != 0 && !g_file_test(source->path, G_FILE_TEST_EXISTS))
        return refuse(error, ERROR_MALFORMED, "\"%s\" is neither a case nor a file%s%s%s",
                      source->path, guess.best ? "; did you mean " : "",
                      guess.best ? guess.best : "", guess.best ? "?" : "");
    add_file(agenda, source);
    return true;
}

static Timings timings_of(const Agenda *agenda)
{
    return (Timings){(const Timing *)agenda->timings->data, agenda->timings->len};
}

static size_t count_files(const Agenda *agenda)
{
    size_t files = 0;
    FOR_EACH (timing, timings_of(agenda))
        files += !timing->benchmark.built_in;
    return files;
}

static bool choose_cases(Agenda *agenda, GError **error)
{
    bool has_members = false;
    for (guint i = 0; i < agenda->input->sources->len; i++) {
        const InputSource *source = &g_array_index(agenda->input->sources, InputSource, i);
        has_members = has_members || source->cluster;
        if (!source->cluster && !add_case(agenda, source, error))
            return false;
    }
    if (has_members && count_files(agenda) == 0)
        add_file(agenda, NULL);
    BenchCases cases = agenda->timings->len ? (BenchCases){0} : bench_cases();
    FOR_EACH (built_in, cases)
        add_built_in(agenda, built_in);
    return true;
}

static bool read_numbers(Agenda *agenda, GError **error)
{
    for (SizeKind kind = 0; kind < SIZE_KINDS; kind++)
        if (!flag_integer(size_flags[kind].flag, given.sizes[kind], 1, size_flags[kind].most,
                          &agenda->sizes.of[kind], error))
            return false;
    return flag_integer("--scale", given.scale, 1, LARGEST_SCALE, &agenda->percent, error) &&
           flag_integer("--seed", given.seed, 0, INT64_MAX, &agenda->seed, error);
}

static bool check_flags_apply(const Agenda *agenda, GError **error)
{
    for (SizeKind kind = 0; kind < SIZE_KINDS; kind++) {
        bool applies = !given.sizes[kind];
        FOR_EACH (timing, timings_of(agenda))
            applies = applies || timing->benchmark.sizes.of[kind];
        if (!applies)
            return refuse(error, ERROR_MALFORMED, "%s applies to none of these cases",
                          size_flags[kind].flag);
    }
    size_t files = count_files(agenda);
    if ((given.scale || given.seed) && files == agenda->timings->len)
        return refuse(error, ERROR_MALFORMED, "--scale and --seed are for built-in cases");
    const InputFlags *input = agenda->input;
    if (given.dump && (files || given.format || given.store || given.reference || input->settings ||
                       input->stock))
        return refuse(error, ERROR_MALFORMED, "--dump takes only built-in cases, sizes and --seed");
    return true;
}

static bool dump(const Agenda *agenda, GError **error)
{
    if (g_mkdir_with_parents(given.dump, 0777) != 0)
        return refuse(error, ERROR_ENVIRONMENT, "cannot make the folder %s: %s", given.dump,
                      g_strerror(errno));
    FOR_EACH (timing, timings_of(agenda)) {
        const Benchmark *benchmark = &timing->benchmark;
        g_autofree char *name = g_strconcat(benchmark->name, ".json", NULL);
        g_autofree char *path = g_build_filename(given.dump, name, NULL);
        g_autoptr(GString) text = case_text(benchmark->built_in, benchmark->sizes, benchmark->seed);
        if (!output_write(path, text->str, error))
            return false;
    }
    return true;
}

static Status measure(Agenda *agenda, int format, GError **error)
{
    bool verified = true;
    for (guint i = 0; i < agenda->timings->len; i++) {
        Timing *timing = &g_array_index(agenda->timings, Timing, i);
        if (!benchmark_measure(&timing->benchmark, &timing->measured, error))
            return STATUS_BAD_INPUT;
        verified = verified && timing->measured.verified;
    }
    g_autoptr(GString) out = g_string_new(NULL);
    if (format == FORMAT_JSON) {
        json_timings(&(JsonWriter){.out = out}, timings_of(agenda));
        g_string_append_c(out, '\n');
    } else {
        Page page = terminal_page(out);
        page_timings(&page, timings_of(agenda));
    }
    output_write(NULL, out->str, error);
    return verified ? STATUS_DONE : STATUS_EXPECTATION_FAILED;
}

static Status bench(const Arguments *arguments, GError **error)
{
    int format = FORMAT_TABLE;
    g_autoptr(GArray) timings = g_array_new(FALSE, FALSE, sizeof(Timing));
    g_array_set_clear_func(timings, timing_clear);
    Agenda agenda = {&arguments->input, .percent = 100, .seed = 1, .timings = timings};
    if (!flag_choice("--output", given.format, TABLE_OR_JSON, &format, error) ||
        !read_numbers(&agenda, error) || !choose_cases(&agenda, error) ||
        !check_flags_apply(&agenda, error))
        return STATUS_BAD_INPUT;
    if (given.dump)
        return dump(&agenda, error) ? STATUS_DONE : STATUS_ENVIRONMENT_FAILED;
    return measure(&agenda, format, error);
}

const Subcommand subcommand_bench = {
    .name = "bench",
    .usage = "[CASE|INPUT...]",
    .summary = "time built-in cases, or your own fleet",
    .details = "With no argument it times every built-in case:\n"
               "  repeated, distinct, spread, apart  pods on the 5,000 nodes of one cluster\n"
               "  preferring                         the same, each with its own node affinity\n"
               "  uniform                            small pods on 5,000 equal nodes\n"
               "  weights, fleet                     bindings divided among 100 members\n"
               "  churn, waiting, backlog            short jobs, waiting ones, and both\n"
               "  preemption, pod-preemption, quota  evictions and Kueue's queues\n"
               "  trace, trace-quota                 a long line of unlike jobs\n"
               "  trace-priorities, trace-pods       the same, where bindings or pods preempt\n"
               "  trace-deferred                     the same, where checks defer that\n"
               "  gangs, gangs-quota                 such lines of gangs of several pod sets\n"
               "  gangs-priorities                   the same, where they preempt\n"
               "  arrivals, rollout                  apps that come or change one by one\n"
               "  node-storm, outages                nodes and members that fail and return\n"
               "  release                            held jobs let go, through the database\n"
               "Each INPUT is a case of its own. The exit status is 1 if the work of a case was\n"
               "not placed as expected.\n",
    .example = "  berth bench\n"
               "  berth bench spread --nodes 20000 -o json\n"
               "  berth bench scenarios/tour.yaml\n",
    .flags = flags,
    .input = INPUT_OPTIONAL,
    .run = bench,
};
