/* Runs each fuzz target on its seeds, whole and cut short. What a fuzzer finds becomes a seed. */
#include "testing.h"

#include "fuzz/targets.h"

enum { CUTS = 64 };

static void replay_seeds(void **state)
{
    const FuzzTarget *target = *state;
    g_autofree char *folder = g_build_filename(SOURCE_DIR, "tests/fuzz/seeds", target->name, NULL);
    g_autoptr(GDir) seeds = g_dir_open(folder, 0, NULL);
    assert_non_null(seeds);
    size_t accepted = 0;
    for (const char *name; (name = g_dir_read_name(seeds));) {
        g_autofree char *path = g_build_filename(folder, name, NULL), *bytes = NULL;
        gsize size;
        assert_true(g_file_get_contents(path, &bytes, &size, NULL));
        accepted += target->run(bytes, size);
        for (size_t step = size / CUTS + 1; size > step;) {
            bytes[size -= step] = '\0';
            target->run(bytes, size);
        }
    }
    assert_int_not_equal(accepted, 0);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, fuzz_targets, replay_seeds);
    return tests_run(tests);
}
