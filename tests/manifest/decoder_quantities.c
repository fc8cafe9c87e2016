/* Quantities are exact, round up to thousandths, and stick at the top. */
#include "manifest/decoder_tests.h"
#include "manifest/fields/quantity.h"
#include "util/random.h"

#include <inttypes.h>

/* The name is the text. */
static const struct reading {
    const char *name;
    int64_t cpu, bytes;
} readings[] = {
    {"0", 0, 0},
    {"2", 2000, 2},
    {"+.5", 500, 1},
    {"2.", 2000, 2},
    {" 010 ", 10000, 10},
    {"100m", 100, 1},
    {"1n", 1, 1},
    {"1500000001n", 1501, 2},
    {"250000u", 250, 1},
    {"3k", 3000000, 3000},
    {"0.1Gi", 107374182400, 107374183},
    {"1.0000000000000000000001Ki", 1024001, 1025},
    {"0.3333333333333333333333333", 334, 1},
    {"15e-1", 1500, 2},
    {"1E3", 1000000, 1000},
    {"1E", INT64_MAX, 1000000000000000000},
    {"7Ei", INT64_MAX, INT64_C(7) << 60},
    {"8Ei", INT64_MAX, INT64_MAX},
    {"9223372036854775806", INT64_MAX, INT64_MAX - 1},
    {"1e99999999999999999999", INT64_MAX, INT64_MAX},
    {"0e99999999999999999999", 0, 0},
    {"1e-99999999999999999999", 1, 1},
};

static const struct refusal {
    const char *name;
} refusals[] = {{" "},   {"Mi"}, {"."},     {"1GB"},   {"1gi"},  {"64K"},   {"1 Gi"},
                {"1,5"}, {"1e"}, {"1e3Mi"}, {"1e1.5"}, {"0x10"}, {"1.2.3"}, {"--1"}};

static void check_reading(void **state)
{
    const struct reading *row = *state;
    Quantity quantity, again;
    assert_true(quantity_parse(row->name, &quantity));
    assert_int_equal(quantity_amount(SYM_CPU, quantity), row->cpu);
    assert_int_equal(quantity_amount(SYM_MEMORY, quantity), row->bytes);
    assert_true(quantity_parse(quantity_text(SYM_MEMORY, quantity).text, &again));
    assert_true(again == quantity);
}

static void check_refusal(void **state)
{
    const struct refusal *row = *state;
    Quantity quantity;
    assert_false(quantity_parse(row->name, &quantity));
}

static void binary_fractions_equal_wide_division(G_GNUC_UNUSED void **state)
{
    Random random = {1};
    for (int round = 0; round < 20000; round++) {
        int64_t whole = random_between(&random, 0, 6), part = random_between(&random, 0, 999999999);
        int power = (int)random_between(&random, 1, 6);
        char text[32];
        g_snprintf(text, sizeof text, "%" PRId64 ".%09" PRId64 "%ci", whole, part,
                   " KMGTPE"[power]);
        Quantity billionths = (Quantity)(whole * 1000000000 + part) << (10 * power), quantity;
        assert_true(quantity_parse(text, &quantity));
        assert_true(quantity == (billionths + 999999) / 1000000);
    }
}

void add_quantity_tests(GArray *tests)
{
    ADD_ROWS(tests, readings, check_reading);
    ADD_ROWS(tests, refusals, check_refusal);
    ADD_TEST(tests, binary_fractions_equal_wide_division);
}
