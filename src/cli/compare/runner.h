/* runner.h - carries out the runs of a study, on threads. */
#ifndef BERTH_CLI_COMPARE_RUNNER_H
#define BERTH_CLI_COMPARE_RUNNER_H
#include "cli/compare/study.h"
#include "cli/session.h"

/* The runs whose numbers leave `index` when divided by `count`. */
typedef struct {
    size_t index, count;
} Shard;

/* First loads the input with every value, so that a slip costs no runs, and sets the study's digest
 * and first seed. Each warning is printed once. The error is that of the first run that fails. */
bool study_run(Study *study, const InputFlags *input, Shard shard, size_t threads, GError **error);
#endif
