/* targets.h - what is fuzzed. A target takes any bytes, and aborts if a property fails. */
#ifndef BERTH_TESTS_FUZZ_TARGETS_H
#define BERTH_TESTS_FUZZ_TARGETS_H
#include <stddef.h>

typedef struct {
    const char *name; /* also of its folder under seeds/ */
    /* A NUL follows the bytes. Returns how many things in them were accepted. */
    size_t (*run)(const char *bytes, size_t size);
} FuzzTarget;

enum { FUZZ_TARGET_COUNT = 7 };

extern const FuzzTarget fuzz_targets[FUZZ_TARGET_COUNT];
#endif
