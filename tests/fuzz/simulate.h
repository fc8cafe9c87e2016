/* simulate.h - takes what a fuzz target has read on into the engine, for a bounded time. */
#ifndef BERTH_TESTS_FUZZ_SIMULATE_H
#define BERTH_TESTS_FUZZ_SIMULATE_H
#include "util/value.h"

#include <stddef.h>

/* False if it names a file, or asks for so much that a slow run would prove nothing. */
bool is_modest(const Value *value);

/* Loads the manifests and runs them. The command, if not NULL, comes after the first instant. */
void simulate(const char *manifests, size_t size, Value *command);
#endif
