/* testing.h - cmocka, and tables whose rows are tests. */
#ifndef BERTH_TESTS_TESTING_H
#define BERTH_TESTS_TESTING_H
#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* Adds to a GArray of CMUnitTest one test for each row, named by its `name` and given as state. */
#define ADD_ROWS(tests, rows, function)                                                            \
    for (size_t row_ = 0; row_ < G_N_ELEMENTS(rows); row_++)                                       \
    add_test(tests, (rows)[row_].name, function, &(rows)[row_])
#define ADD_TEST(tests, function) add_test(tests, #function, function, NULL)

static inline GArray *tests_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct CMUnitTest));
}

static inline void add_test(GArray *tests, const char *name, CMUnitTestFunction function,
                            const void *state)
{
    struct CMUnitTest test = {.name = name, .test_func = function, .initial_state = (void *)state};
    g_array_append_val(tests, test);
}

/* Runs them as one group, frees the array, and returns the exit status. */
static inline int tests_run(GArray *tests)
{
    int failed = _cmocka_run_group_tests("tests", (void *)tests->data, tests->len, NULL, NULL);
    g_array_unref(tests);
    return failed != 0;
}

static inline void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("\"%s\" is not in \"%s\"", part, text ? text : "(null)");
}
#endif
