/* history.h - a random fleet, its workloads, and what is then done to them, all as text. */
#ifndef BERTH_TESTS_HISTORY_H
#define BERTH_TESTS_HISTORY_H
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { HISTORY_SECONDS = 3000 };

/* The lists hold lines of YAML, and any line can be left out. */
typedef struct {
    GPtrArray *settings; /* "field: value" of the Scenario */
    GPtrArray *objects;
    GPtrArray *steps; /* "SECONDS command: argument" */
} History;

History *history_new(uint64_t seed);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* Returns the step's time in seconds. */
int64_t history_step(const History *history, guint index, const char **command);

/* An input for `berth run`. With `refused`, a bit for each step, the steps are in it too. */
char *history_text(const History *history, const uint64_t *refused);
#endif
