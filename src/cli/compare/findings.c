#include "cli/compare/findings.h"

#include "cli/compare/figures.h"
#include "util/statistics.h"
#include "util/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    double mean;
    Mean difference; /* from the baseline, seed by seed; NAN in a baseline */
} Finding;

static double sample(const Study *study, size_t row, size_t turn, const char *name)
{
    return outcome_get(&study->outcomes[row * study->seeds + turn], name);
}

static Finding find(const Study *study, size_t row, const char *name)
{
    g_autofree double *samples = g_new(double, study->seeds);
    for (size_t turn = 0; turn < study->seeds; turn++)
        samples[turn] = sample(study, row, turn, name);
    Finding finding = {mean_of(samples, study->seeds).value, {NAN, NAN}};
    size_t baseline = study_baseline(study, row);
    if (baseline == row)
        return finding;
    for (size_t turn = 0; turn < study->seeds; turn++)
        samples[turn] -= sample(study, baseline, turn, name);
    finding.difference = mean_of(samples, study->seeds);
    return finding;
}

static bool ever_counts(const Study *study, const char *name)
{
    for (size_t run = 0; run < study_runs(study); run++)
        if (outcome_get(&study->outcomes[run], name) != 0)
            return true;
    return false;
}

static const char *most_used_resource(const Study *study)
{
    g_autoptr(GPtrArray) names = figure_names(study);
    const char *best = NULL;
    for (guint i = 0; i < names->len; i++)
        if (figure_unit(names->pdata[i]) == UNIT_SHARE &&
            (!best || find(study, 0, names->pdata[i]).mean > find(study, 0, best).mean))
            best = names->pdata[i];
    return best;
}

GPtrArray *headline_figures(const Study *study)
{
    const struct {
        const char *name;
        bool even_if_zero;
    } choices[] = {
        {"waitMean", true},     {"waitP95", true},     {"unstarted", false},
        {"pendingPods", false}, {"victims", true},     {"needless", true},
        {"podVictims", false},  {"lostSeconds", true}, {most_used_resource(study), true},
        {"makespan", true},
    };
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        if (choices[i].name && (choices[i].even_if_zero || ever_counts(study, choices[i].name)))
            g_ptr_array_add(names, (void *)choices[i].name);
    return names;
}

/* How a column is written: one unit and precision for all its cells, so that they line up. */
typedef struct {
    double unit;
    const char *suffix;
    int decimals;
} Notation;

static Notation notation_for(const Study *study, const char *name)
{
    double most = 0;
    bool whole = true;
    for (size_t row = 0; row < study->rows; row++) {
        double mean = find(study, row, name).mean;
        most = MAX(most, fabs(mean));
        whole = whole && mean == round(mean);
    }
    if (figure_unit(name) == UNIT_SHARE)
        return (Notation){0.01, "%", 1};
    if (figure_unit(name) == UNIT_NUMBER)
        return (Notation){1, "", most >= 1000 || (whole && study->seeds == 1) ? 0 : 1};
    if (most >= 3 * 3600)
        return (Notation){3600, "h", 1};
    return most >= 3 * 60 ? (Notation){60, "m", 1} : (Notation){1, "s", whole ? 0 : 1};
}

static void add_difference(Table *table, Mean difference, Notation in)
{
    Tone tone = fabs(difference.value) > difference.margin ? TONE_STRONG : TONE_FAINT;
    if (isnan(difference.margin))
        table_cell(table, TONE_PLAIN, "%+.*f%s", in.decimals, difference.value / in.unit,
                   in.suffix);
    else
        table_cell(table, tone, "%+.*f±%.*f%s", in.decimals, difference.value / in.unit,
                   in.decimals, difference.margin / in.unit, in.suffix);
}

static void add_rows(Table *table, const Study *study, size_t row, const GPtrArray *names,
                     const Notation *notations)
{
    for (size_t i = 0; i < study->axes->len; i++) {
        const char *value = study_value(study, row, i);
        table_cell(table, TONE_PLAIN, "%s", *value ? value : "(none)");
    }
    for (guint i = 0; i < names->len; i++)
        table_cell(table, TONE_PLAIN, "%.*f%s", notations[i].decimals,
                   find(study, row, names->pdata[i]).mean / notations[i].unit, notations[i].suffix);
    if (study_baseline(study, row) == row)
        return;
    for (size_t i = 0; i < study->axes->len; i++)
        table_cell(table, TONE_FAINT, "%s", i == 0 ? "  difference" : "");
    for (guint i = 0; i < names->len; i++)
        add_difference(table, find(study, row, names->pdata[i]).difference, notations[i]);
}

static void add_legend(Page *page, const Study *study)
{
    const Axis *first = study_axis(study, 0);
    page_end_line(page);
    if (study->seeds > 1)
        page_fact(page, "Figures", TONE_PLAIN, "means of %s, from %" PRId64,
                  count_of((int64_t)study->seeds, "seed").text, study->first_seed);
    else
        page_fact(page, "Figures", TONE_PLAIN, "of one run each; --seeds N gives intervals");
    if (first->values->len > 1)
        page_fact(page, "Differences", TONE_PLAIN, "from %s=%s%s", first->name,
                  (const char *)first->values->pdata[0],
                  study->seeds > 1 ? ", paired by seed, ± the 95% interval" : "");
}

void page_findings(Page *page, const Study *study, const GPtrArray *names)
{
    Table *table = table_new(page);
    Notation *notations = g_new(Notation, names->len);
    for (size_t i = 0; i < study->axes->len; i++)
        table_column(table, study_axis(study, i)->name);
    for (guint i = 0; i < names->len; i++) {
        table_number_column(table, names->pdata[i]);
        notations[i] = notation_for(study, names->pdata[i]);
    }
    for (size_t row = 0; row < study->rows; row++)
        add_rows(table, study, row, names, notations);
    g_free(notations);
    table_finish(table);
    add_legend(page, study);
}

enum { MEAN, DIFFERENCE, LOW, HIGH, NUMBERS };
static const char *const number_names[NUMBERS] = {"mean", "difference", "low", "high"};

/* For programs; NAN if there is none. */
static double number_of(Finding finding, size_t which)
{
    Mean difference = finding.difference;
    const double numbers[NUMBERS] = {finding.mean, difference.value,
                                     difference.value - difference.margin,
                                     difference.value + difference.margin};
    return round(numbers[which] * 1e6) / 1e6 + 0.0; /* the sum is never -0 */
}

static void write_figure(JsonWriter *json, const Study *study, size_t row, const char *name)
{
    Finding finding = find(study, row, name);
    json_begin_object(json, name);
    for (size_t which = 0; which < NUMBERS; which++)
        json_double(json, number_names[which], number_of(finding, which));
    json_begin_list(json, "runs");
    for (size_t turn = 0; turn < study->seeds; turn++)
        json_double(json, NULL, sample(study, row, turn, name));
    json_end_list(json);
    json_end_object(json);
}

void json_findings(JsonWriter *json, const Study *study, const GPtrArray *names)
{
    json_begin_object(json, NULL);
    json_integer(json, "seeds", (int64_t)study->seeds);
    json_begin_list(json, "rows");
    for (size_t row = 0; row < study->rows; row++) {
        json_begin_object(json, NULL);
        json_begin_object(json, "values");
        for (size_t i = 0; i < study->axes->len; i++)
            json_string(json, study_axis(study, i)->name, study_value(study, row, i));
        json_end_object(json);
        json_raw(json, "settings", study->outcomes[row * study->seeds].settings);
        json_integer(json, "baseline", (int64_t)study_baseline(study, row));
        json_begin_object(json, "figures");
        for (guint i = 0; i < names->len; i++)
            write_figure(json, study, row, names->pdata[i]);
        json_end_object(json);
        json_end_object(json);
    }
    json_end_list(json);
    json_end_object(json);
}

/* A spreadsheet would take some beginnings for a formula, unless an apostrophe goes before. */
static void add_csv_text(GString *out, const char *text)
{
    g_autoptr(GString) cell = g_string_new(NULL);
    const char *start = text + strspn(text, " ");
    if (*start && strchr("=+-@", *start) &&
        !g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, NULL, NULL))
        g_string_append_c(cell, '\'');
    text_append_visible(cell, text);
    const char *quote = strpbrk(cell->str, ",;\"") ? "\"" : "";
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(out, "%s%s%s,", quote, cell->str, quote);
}

static void add_csv_line(GString *out, const Study *study, size_t row, const char *name)
{
    for (size_t i = 0; i < study->axes->len; i++)
        add_csv_text(out, study_value(study, row, i));
    add_csv_text(out, name);
    Finding finding = find(study, row, name);
    for (size_t which = 0; which < NUMBERS; which++) {
        if (isfinite(number_of(finding, which)))
            json_double(&(JsonWriter){.out = out}, NULL, number_of(finding, which));
        g_string_append_c(out, which + 1 < NUMBERS ? ',' : '\n');
    }
}

void csv_findings(GString *out, const Study *study, const GPtrArray *names)
{
    for (size_t i = 0; i < study->axes->len; i++)
        add_csv_text(out, study_axis(study, i)->name);
    g_string_append(out, "figure");
    for (size_t which = 0; which < NUMBERS; which++)
        g_string_append_printf(out, ",%s", number_names[which]);
    g_string_append_c(out, '\n');
    for (size_t row = 0; row < study->rows; row++)
        for (guint i = 0; i < names->len; i++)
            add_csv_line(out, study, row, names->pdata[i]);
}
