/* Durations, timestamps, values, JSON output and gathered problems. */
#include "testing.h"

#include "document/reader.h"
#include "util/json_writer.h"
#include "util/problems.h"

#define REFUSED NO_TIME

typedef struct {
    const char *name; /* the text */
    Time time;
} TimeRow;

static const TimeRow durations[] = {
    {"90s", 90 * SECOND},
    {"1h30m", 90 * MINUTE},
    {"2d", 2 * DAY},
    {"1.5h", 90 * MINUTE},
    {"300ms", 300},
    {"1500us", 2},
    {"0", 0},
    {"1.5", 1500},
    {"1e3", 1000 * SECOND},
    {"+.5s", 500},
    {"1d2h3m4s5ms", DAY + 2 * HOUR + 3 * MINUTE + 4 * SECOND + 5},
    {"-1s", REFUSED},
    {"1h30", REFUSED},
    {"5 m", REFUSED},
    {"m", REFUSED},
    {"1w", REFUSED},
    {"nan", REFUSED},
    {"0x10", REFUSED},
    {"1e999", REFUSED},
    {"99999999999999999999h", REFUSED},
};

static void parse_duration(void **state)
{
    const TimeRow *row = *state;
    Time time = REFUSED, again;
    assert_int_equal(duration_parse(row->name, &time), row->time != REFUSED);
    assert_int_equal(time, row->time);
    if (time != REFUSED)
        assert_true(duration_parse(duration_text(time).text, &again) && again == time);
}

static const TimeRow timestamps[] = {
    {"1970-01-01T00:00:00Z", 0},
    {"2024-02-29T12:00:00Z", 1709208000 * SECOND},
    {"2024-02-29T13:30:00.25+01:30", 1709208000 * SECOND + 250},
    {"1969-12-31T23:59:59.999999Z", -1},
    {"2023-02-29T12:00:00Z", REFUSED},
    {"2024-13-01T12:00:00Z", REFUSED},
    {"2024-02-29T24:00:00Z", REFUSED},
    {"2024-02-29T12:00:00", REFUSED},
    {"2024-02-29", REFUSED},
};

static void parse_timestamp(void **state)
{
    const TimeRow *row = *state;
    Time time = REFUSED, again;
    assert_int_equal(timestamp_parse(row->name, &time), row->time != REFUSED);
    assert_int_equal(time, row->time);
    if (time != REFUSED)
        assert_true(timestamp_parse(timestamp_text(time).text, &again) && again == time);
}

static const struct Comparison {
    const char *name, *a, *b;
    bool equal;
} comparisons[] = {
    {"maps are equal in any order", "{\"a\":1,\"b\":[2]}", "{\"b\":[2],\"a\":1}", true},
    {"maps with other keys differ", "{\"a\":null}", "{\"b\":null}", false},
    {"lists in another order differ", "[1,2]", "[2,1]", false},
    {"numbers are equal by value", "[1000,0.5]", "[1e3,0.50]", true},
    {"large integers are exact", "9007199254740993", "9007199254740992", false},
    {"a number is no string", "1", "\"1\"", false},
};

static void compare_values(void **state)
{
    const struct Comparison *row = *state;
    g_autoptr(Arena) arena = arena_new();
    const Value *a = read_json(arena, row->a);
    assert_int_equal(value_equal(a, read_json(arena, row->b)), row->equal);
    assert_true(value_equal(a, value_copy(arena, a)));
}

static void a_map_is_changed_in_place(G_GNUC_UNUSED void **state)
{
    g_autoptr(Arena) arena = arena_new();
    Value *map = read_json(arena, "{\"a\":1,\"b\":2,\"c\":3}");
    value_set(map, "b", value_new_bool(arena, true));
    value_remove(value_get(map, "c"));
    value_set(value_ensure_map(arena, map, "d"), "e", value_new_integer(arena, INT64_MIN));
    g_autofree char *text = value_to_json(map);
    assert_string_equal(text, "{\"a\":1,\"b\":true,\"d\":{\"e\":-9223372036854775808}}");
    int64_t number;
    assert_true(value_integer(value_at(map, "d.e"), &number) && number == INT64_MIN);
    assert_false(value_integer(read_json(arena, "9223372036854775808"), &number));
    assert_null(value_at(map, "a.e"));
}

static void json_is_exact_and_safe(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) out = g_string_new(NULL);
    JsonWriter json = {.out = out};
    json_begin_list(&json, NULL);
    json_thousandths(&json, NULL, -1050);
    json_thousandths(&json, NULL, 7);
    json_seconds(&json, NULL, NEVER);
    json_double(&json, NULL, 0.1);
    json_string(&json, NULL, "\"\\\n\x1b\xff\xc3\xa9");
    json_end_list(&json);
    assert_string_equal(out->str, "[-1.05,0.007,null,0.1,\"\\\"\\\\\\n\\u001b\\ufffd\xc3\xa9\"]");
}

/* Each part of a tree in turn meets the end of the buffer, and the longest text that is short. */
static void trees_are_written_whatever_their_length(G_GNUC_UNUSED void **state)
{
    for (size_t length = 0; length < 300; length++) {
        g_autoptr(Arena) arena = arena_new();
        g_autofree char *word = g_strnfill(length, 'a');
        g_autofree char *text =
            g_strdup_printf("{\"%s\":[[[[[[[[[\"%s\"]]]]]]]]],\"b\":[{},null,1.5,true,\"%s\\n\"]}",
                            word, word, word);
        g_autofree char *written = value_to_json(read_json(arena, text));
        assert_string_equal(written, text);
    }
}

static const struct Mode {
    const char *name;
    ProblemsMode mode;
    const char *errors, *warnings;
} modes[] = {
    {"problems keep their rank", PROBLEMS_NORMAL, "f:1:2: bad\n", "f:1:2: warning: odd\n"},
    {"strict makes warnings errors", PROBLEMS_STRICT, "f:1:2: bad\nf:1:2: odd\n", NULL},
    {"keep going skips the invalid", PROBLEMS_KEEP_GOING, NULL,
     "f:1:2: warning: skipped: bad\nf:1:2: warning: odd\n"},
};

static void rank_problems(void **state)
{
    const struct Mode *row = *state;
    g_autoptr(Problems) problems = problems_new(row->mode);
    Place place = {"f", 1, 2};
    problems_invalid(problems, place, "bad");
    problems_warn(problems, "cause", place, "odd");
    problems_warn(problems, "cause", place, "odd again");
    g_autofree char *errors = problems_take_errors(problems);
    g_autofree char *warnings = problems_take_warnings(problems);
    assert_int_equal(g_strcmp0(errors, row->errors), 0);
    assert_int_equal(g_strcmp0(warnings, row->warnings), 0);
    assert_null(problems_take_errors(problems));
}

static void errors_stop_at_fifty(G_GNUC_UNUSED void **state)
{
    g_autoptr(Problems) problems = problems_new(PROBLEMS_NORMAL);
    for (int i = 1; i <= 53; i++)
        problems_error(problems, (Place){0}, "\x1b%d", i);
    g_autofree char *errors = problems_take_errors(problems);
    assert_true(g_str_has_suffix(errors, "\\x1b50\nand 3 more\n"));
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, durations, parse_duration);
    ADD_ROWS(tests, timestamps, parse_timestamp);
    ADD_ROWS(tests, comparisons, compare_values);
    ADD_TEST(tests, a_map_is_changed_in_place);
    ADD_TEST(tests, json_is_exact_and_safe);
    ADD_TEST(tests, trees_are_written_whatever_their_length);
    ADD_ROWS(tests, modes, rank_problems);
    ADD_TEST(tests, errors_stop_at_fifty);
    return tests_run(tests);
}
