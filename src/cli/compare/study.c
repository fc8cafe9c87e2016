#include "cli/compare/study.h"

#include "report/page.h"

#include <string.h>

#define CLUSTER_PREFIX "cluster."

static void axis_free(void *data)
{
    Axis *axis = data;
    g_free(axis->name);
    g_ptr_array_unref(axis->values);
    g_free(axis);
}

/* Up to the next comma that is outside YAML's brackets and quotes. */
static size_t setting_length(const char *text)
{
    size_t length = 0;
    char quote = 0;
    for (int depth = 0; text[length] && (text[length] != ',' || depth > 0 || quote); length++) {
        char letter = text[length];
        if (quote == '"' && letter == '\\' && text[length + 1])
            length++;
        else if (quote)
            quote = (char)(letter == quote ? 0 : quote);
        else if (letter == '"' || letter == '\'')
            quote = letter;
        else
            depth += (letter == '{' || letter == '[') - (letter == '}' || letter == ']');
    }
    return length;
}

static bool read_values(Axis *axis, const char *text, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (bool more = true; more; text++) {
        size_t length = axis->kind == AXIS_SETTING ? setting_length(text) : strcspn(text, ",");
        char *value = g_strndup(text, length);
        g_ptr_array_add(axis->values, value);
        if (axis->kind == AXIS_SETTING && !*g_strstrip(value))
            return refuse(error, ERROR_MALFORMED, "--vary %s: a value is empty", axis->name);
        if (!g_hash_table_add(seen, value))
            return refuse(error, ERROR_MALFORMED, "--vary %s: \"%s\" is given twice", axis->name,
                          value);
        text += length;
        more = *text;
    }
    return true;
}

static AxisKind kind_of(const char *name)
{
    if (strcmp(name, "input") == 0 || g_str_has_prefix(name, "input."))
        return AXIS_INPUT;
    return g_str_has_prefix(name, CLUSTER_PREFIX) ? AXIS_CLUSTER : AXIS_SETTING;
}

static bool add_axis(Study *study, const char *varied, GError **error)
{
    const char *field = varied + (g_str_has_prefix(varied, "spec.") ? strlen("spec.") : 0);
    const char *equals = strchr(field, '=');
    if (!equals || equals == field || equals[-1] == '.' || !g_utf8_validate(varied, -1, NULL))
        return refuse(error, ERROR_MALFORMED, "--vary: \"%s\" is not FIELD=A,B or input=FILE,FILE",
                      varied);
    Axis *axis = g_new0(Axis, 1);
    axis->name = g_strndup(field, (size_t)(equals - field));
    axis->kind = kind_of(axis->name);
    axis->values = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(study->axes, axis);
    for (size_t i = 0; i + 1 < study->axes->len; i++)
        if (strcmp(study_axis(study, i)->name, axis->name) == 0)
            return refuse(error, ERROR_MALFORMED, "--vary %s is given twice%s", axis->name,
                          axis->kind == AXIS_INPUT ? "; name them, as in input.fleet=A,B" : "");
    if (study->seeds > 1 && strcmp(axis->name, "seed") == 0)
        return refuse(error, ERROR_MALFORMED, "--vary seed and --seeds do not go together");
    if (!read_values(axis, equals + 1, error))
        return false;
    study->rows *= axis->values->len;
    return study_runs(study) <= MOST_RUNS ||
           refuse(error, ERROR_INVALID, "the study is over the limit of %s",
                  count_of(MOST_RUNS, "run").text);
}

Study *study_new(char *const *varied, size_t seeds, GError **error)
{
    Study *study = g_new0(Study, 1);
    study->axes = g_ptr_array_new_with_free_func(axis_free);
    study->rows = 1;
    study->seeds = seeds;
    for (; *varied; varied++) {
        if (!add_axis(study, *varied, error)) {
            study_free(study);
            return NULL;
        }
    }
    study->outcomes = g_new0(Outcome, study_runs(study));
    return study;
}

void study_free(Study *study)
{
    if (!study)
        return;
    for (size_t run = 0; study->outcomes && run < study_runs(study); run++) {
        g_clear_pointer(&study->outcomes[run].figures, g_array_unref);
        g_free(study->outcomes[run].settings);
    }
    g_ptr_array_unref(study->axes);
    g_free(study->outcomes);
    g_free(study->digest);
    g_free(study);
}

const char *study_value(const Study *study, size_t row, size_t axis)
{
    for (size_t i = 0; i < axis; i++)
        row /= study_axis(study, i)->values->len;
    const GPtrArray *values = study_axis(study, axis)->values;
    return values->pdata[row % values->len];
}

const char *axis_cluster(const Axis *axis)
{
    return axis->kind == AXIS_CLUSTER ? axis->name + strlen(CLUSTER_PREFIX) : NULL;
}

size_t study_baseline(const Study *study, size_t row)
{
    return row - row % study_axis(study, 0)->values->len;
}

char *study_describe_row(const Study *study, size_t row)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < study->axes->len; i++)
        phrase_add(text, "%s=%s", study_axis(study, i)->name, study_value(study, row, i));
    return g_string_free(text, FALSE);
}

void outcome_add(Outcome *outcome, const char *name, double value)
{
    if (!outcome->figures)
        outcome->figures = g_array_new(FALSE, FALSE, sizeof(Figure));
    g_array_append_vals(outcome->figures, &(Figure){g_intern_string(name), value}, 1);
}

double outcome_get(const Outcome *outcome, const char *name)
{
    for (guint i = 0; i < outcome->figures->len; i++) {
        const Figure *figure = &g_array_index(outcome->figures, Figure, i);
        if (strcmp(figure->name, name) == 0)
            return figure->value;
    }
    return 0;
}
