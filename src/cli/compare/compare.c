/* compare.c - `berth compare`: every combination of some settings or files, side by side. */
#include "cli/compare/figures.h"
#include "cli/compare/findings.h"
#include "cli/compare/shards.h"
#include "cli/output.h"
#include "cli/subcommand.h"
#include "cli/terminal.h"

#include <string.h>

#define FORMATS TABLE_OR_JSON "|csv"
enum { FORMAT_CSV = FORMAT_JSON + 1, MOST_THREADS = 4096 };

static struct {
    char **varied;
    char *format, *seeds, *jobs, *shard, *figures;
    gboolean merge;
} given;

static const GOptionEntry flags[] = {
    LIST_FLAG("vary", "FIELD=A,B", &given.varied, "values of a Scenario's field; input=A,B: files"),
    VALUE_FLAG("seeds", "N", &given.seeds, "run each combination with this many seeds"),
    VALUE_FLAG("jobs", "N", &given.jobs, "threads; by default, one for each CPU"),
    OUTPUT_FLAG(FORMATS, &given.format),
    VALUE_FLAG("figures", "A,B", &given.figures, "show these figures, such as waitP95,use.cpu"),
    VALUE_FLAG("shard", "I/N", &given.shard, "do part I of N, from 0, and print it for --merge"),
    SWITCH_FLAG("merge", &given.merge, "the arguments are the outputs of all shards: join them"),
    END_OF_FLAGS,
};

static char **wanted_figures(void)
{
    return g_strsplit(*given.figures ? given.figures : ",", ",", -1);
}

/* Before the runs, so that a slip costs none. */
static bool check_figures(GError **error)
{
    g_auto(GStrv) names = given.figures ? wanted_figures() : NULL;
    for (char **name = names; name && *name; name++)
        if (!figure_check_name(*name, error))
            return false;
    return true;
}

/* A resource of the fleet has all three figures, though no run may have lost any of it. */
static bool check_resource(const GPtrArray *all, const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < all->len; i++) {
        const char *resource = figure_resource(all->pdata[i]);
        if (g_strcmp0(resource, figure_resource(name)) == 0)
            return true;
        if (figure_unit(all->pdata[i]) == UNIT_SHARE)
            phrase_add(known, "%s", resource);
    }
    return refuse(error, ERROR_INVALID, "--figures: \"%s\" names no resource of the fleet: %s",
                  name, known->len ? known->str : "it has none");
}

static GPtrArray *choose_figures(const Study *study, int format, GError **error)
{
    if (!given.figures)
        return format == FORMAT_TABLE ? headline_figures(study) : figure_names(study);
    g_autoptr(GPtrArray) all = figure_names(study);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_auto(GStrv) names = wanted_figures();
    for (char **name = names; *name; name++) {
        if (!check_resource(all, *name, error))
            return NULL;
        const char *lasting = g_intern_string(*name);
        if (!g_ptr_array_find(chosen, lasting, NULL))
            g_ptr_array_add(chosen, (void *)lasting);
    }
    return g_steal_pointer(&chosen);
}

static void note_failed_expectations(const Study *study)
{
    int64_t runs = 0;
    for (size_t run = 0; run < study_runs(study); run++)
        runs += outcome_get(&study->outcomes[run], "failedExpectations") > 0;
    if (runs)
        terminal_notice("an expectation failed in %s of %s: see --figures failedExpectations",
                        count_text(runs).text, count_of((int64_t)study_runs(study), "run").text);
}

static bool print_findings(const Study *study, int format, GError **error)
{
    g_autoptr(GPtrArray) names = choose_figures(study, format, error);
    if (!names)
        return false;
    note_failed_expectations(study);
    g_autoptr(GString) out = g_string_new(NULL);
    if (format == FORMAT_JSON) {
        json_findings(&(JsonWriter){.out = out}, study, names);
        g_string_append_c(out, '\n');
    } else if (format == FORMAT_CSV) {
        csv_findings(out, study, names);
    } else {
        Page page = terminal_page(out);
        page_findings(&page, study, names);
    }
    return output_write(NULL, out->str, error);
}

static bool print_shard(const Study *study, Shard shard, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    json_shard(&(JsonWriter){.out = out}, study, shard);
    return output_write(NULL, g_string_append_c(out, '\n')->str, error);
}

static bool merge(const InputFlags *input, int format, GError **error)
{
    bool more = given.varied || given.seeds || given.jobs || given.shard || input->settings ||
                input->stock || input->strict || input->keep_going || input->allow_extenders;
    for (guint i = 0; i < input->sources->len; i++)
        more = more || g_array_index(input->sources, InputSource, i).cluster;
    if (more || input->sources->len == 0)
        return refuse(error, ERROR_MALFORMED,
                      "--merge takes the files of the shards, and no flag but -o and --figures");
    g_autoptr(Study) study = shards_merge(input->sources, error);
    return study && print_findings(study, format, error);
}

static bool conduct(const InputFlags *input, int format, GError **error)
{
    int64_t seeds = 1, threads = g_get_num_processors();
    Shard shard = {0, 1};
    if (!given.varied)
        return refuse(error, ERROR_MALFORMED, "compare needs --vary FIELD=A,B or --merge FILE...");
    if (given.shard && (given.figures || (given.format && format != FORMAT_JSON)))
        return refuse(error, ERROR_MALFORMED,
                      "a shard is JSON with every figure: give -o and --figures to --merge");
    if (!flag_integer("--seeds", given.seeds, 1, MOST_RUNS, &seeds, error) ||
        !flag_integer("--jobs", given.jobs, 1, MOST_THREADS, &threads, error) ||
        (given.shard && !shard_parse(given.shard, &shard, error)))
        return false;
    g_autoptr(Study) study = study_new(given.varied, (size_t)seeds, error);
    if (!study || !study_run(study, input, shard, (size_t)threads, error))
        return false;
    return given.shard ? print_shard(study, shard, error) : print_findings(study, format, error);
}

static Status compare(const Arguments *arguments, GError **error)
{
    int format = FORMAT_TABLE;
    bool done = flag_choice("--output", given.format, FORMATS, &format, error) &&
                check_figures(error) &&
                (given.merge ? merge : conduct)(&arguments->input, format, error);
    return done ? STATUS_DONE : STATUS_BAD_INPUT;
}

const Subcommand subcommand_compare = {
    .name = "compare",
    .usage = "INPUT...",
    .summary = "run every combination of settings or files, and compare them",
    .details = "Each combination is compared, seed by seed, with the one that has the first value\n"
               "of the first --vary and is otherwise the same.\n",
    .example = "  berth compare --vary preemptionTiming=Eager,Deferred --seeds 20 study.yaml\n"
               "  berth compare --vary input=spread.yaml,pack.yaml fleet.yaml apps/\n"
               "  berth compare --merge -o csv shards/*.json\n",
    .flags = flags,
    .input = INPUT_OPTIONAL,
    .run = compare,
};
