/* page_test.c - aligned and wrapped text, figures, and guesses at what was meant. */
#include "report/page.h"
#include "testing.h"
#include "util/text.h"

static const struct count_row {
    const char *name;
    int64_t count;
} count_rows[] = {
    {"0 pods", 0},        {"1 pod", 1},        {"999 pods", 999},
    {"1,000 pods", 1000}, {"-100 pods", -100}, {"-9,223,372,036,854,775,808 pods", INT64_MIN},
};

static void check_count(void **state)
{
    const struct count_row *row = *state;
    assert_string_equal(count_of(row->count, "pod").text, row->name);
}

static const struct guess_row {
    const char *name, *word, *meant;
} guess_rows[] = {
    {"a swap is one slip", "rnu", "run"},
    {"a short word may have only one", "rxx", NULL},
    {"a long word may have two", "capasty", "capacity"},
    {"case does not count", "RUN", "run"},
    {"the nearest wins", "explains", "explain"},
    {"nothing is near the empty word", "", NULL},
};

static void check_guess(void **state)
{
    static const char *const candidates[] = {"run", "explained", "explain", "capacity"};
    const struct guess_row *row = *state;
    Guess guess = {.word = row->word};
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++)
        guess_offer(&guess, candidates[i]);
    assert_int_equal(g_strcmp0(guess.best, row->meant), 0);
}

static void columns_align_by_width_on_screen(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) out = g_string_new(NULL);
    Table *table = table_new(&(Page){.out = out, .width = 80});
    table_column(table, "NAME");
    table_number_column(table, "N");
    table_cell(table, TONE_PLAIN, "東京都");
    table_cell(table, TONE_GOOD, "100");
    table_note(table, TONE_FAINT, "a note");
    table_cell(table, TONE_PLAIN, "\n\xff");
    table_cell(table, TONE_PLAIN, "%s", "");
    table_finish(table);
    assert_string_equal(out->str, "NAME        N\n"
                                  "東京都    100\n"
                                  "    a note\n"
                                  "\\x0a\\xff\n");
}

static void facts_wrap_between_words(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) out = g_string_new(NULL);
    page_fact(&(Page){.out = out, .width = 44}, "Why", TONE_PLAIN,
              "this line has thirty character a-word-that-is-longer-than-a-line end");
    assert_string_equal(out->str, "Why           this line has thirty character\n"
                                  "              a-word-that-is-longer-than-a-line\n"
                                  "              end\n");
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, count_rows, check_count);
    ADD_ROWS(tests, guess_rows, check_guess);
    ADD_TEST(tests, columns_align_by_width_on_screen);
    ADD_TEST(tests, facts_wrap_between_words);
    return tests_run(tests);
}
