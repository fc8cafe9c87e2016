/* memory_test.c - the limits of control groups, from a tree of files like the kernel's. */
#include "testing.h"
#include "util/memory.h"

static const struct row {
    const char *name, *membership;
    uint64_t want;
} rows[] = {
    {"its own group", "0::/pods/small\n", 1000},
    {"a group above it", "0::/pods/unlimited\n", 5000},
    {"a container that sees only the top", "4:memory:/elsewhere/a\n3:cpu:/pods/small\n", 7000},
    {"no limit", "0::/\n", UINT64_MAX},
    {"no groups", "", UINT64_MAX},
};

static void check_row(void **state)
{
    const struct row *row = *state;
    assert_int_equal(memory_of_control_groups(row->membership, SOURCE_DIR "/tests/util/cgroup"),
                     row->want);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, rows, check_row);
    return tests_run(tests);
}
