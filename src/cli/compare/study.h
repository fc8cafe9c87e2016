/* study.h - what `berth compare` varies, and what came of each run.
 *
 * A row is one combination of values, and the first axis changes fastest. A run is one row with one
 * seed; runs are numbered row by row. */
#ifndef BERTH_CLI_COMPARE_STUDY_H
#define BERTH_CLI_COMPARE_STUDY_H
#include "util/error.h"
#include "util/json_writer.h"

enum { MOST_RUNS = 1000 * 1000 };

typedef enum { AXIS_SETTING, AXIS_INPUT, AXIS_CLUSTER } AxisKind;

typedef struct {
    AxisKind kind;
    char *name;        /* a field of the Scenario, "input" or "cluster.NAME" */
    GPtrArray *values; /* strings */
} Axis;

typedef struct {
    const char *name; /* interned by GLib */
    double value;
} Figure;

typedef struct {
    GArray *figures; /* Figure; NULL until the run is done */
    char *settings;  /* JSON, for the first seed of a row */
} Outcome;

typedef struct {
    GPtrArray *axes;
    size_t rows, seeds;
    int64_t first_seed;
    char *digest; /* of the input and the settings */
    Outcome *outcomes;
} Study;

/* Each of `varied` is "FIELD=A,B..."; the list ends in NULL. */
Study *study_new(char *const *varied, size_t seeds, GError **error);
void study_free(Study *study); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)

static inline size_t study_runs(const Study *study)
{
    return study->rows * study->seeds;
}

static inline const Axis *study_axis(const Study *study, size_t axis)
{
    return study->axes->pdata[axis];
}

const char *study_value(const Study *study, size_t row, size_t axis);
const char *axis_cluster(const Axis *axis); /* or NULL */
/* The row that differs from this one only in having the first value of the first axis. */
size_t study_baseline(const Study *study, size_t row);
char *study_describe_row(const Study *study, size_t row); /* "a=1, b=2"; the caller frees it */

void outcome_add(Outcome *outcome, const char *name, double value);
double outcome_get(const Outcome *outcome, const char *name); /* 0 if it has no such figure */
#endif
