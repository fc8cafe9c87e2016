/* The grammar of schedules, and the times that they give. */
#include "model/cron_schedule.h"
#include "testing.h"

#define MONDAY "2024-01-01T00:00:00Z"
#define NEW_YORK "America/New_York"

static const struct row {
    const char *name, *schedule;
    const char *after;
    const char *next; /* the first few times, or a part of the error */
    const char *zone;
} rows[] = {
    {"the start itself does not count", "* * * * *", MONDAY, "01-01T00:01 01-01T00:02", NULL},
    {"steps", "*/25 * * * *", MONDAY, "01-01T00:25 01-01T00:50 01-01T01:00", NULL},
    {"a step from a value", "50/5 3 * * *", MONDAY, "01-01T03:50 01-01T03:55 01-02T03:50", NULL},
    {"lists and ranges", "0 1,,9-13/4 ? * *", MONDAY, "01-01T01:00 01-01T09:00 01-01T13:00", NULL},
    {"names in any case", "0 0 * FEB Sat-sat", MONDAY, "02-03T00:00 02-10T00:00", NULL},
    {"blanks of any kind", " 0\t0  1 * * ", MONDAY, "02-01T00:00", NULL},
    {"either day will do", "0 0 3 * fri", MONDAY, "01-03T00:00 01-05T00:00", NULL},
    {"a star with a step restricts", "0 0 */9 * fri", MONDAY, "01-05T00:00 01-10T00:00", NULL},
    {"unless the step is 1", "0 0 */1 * fri", MONDAY, "01-05T00:00 01-12T00:00", NULL},
    {"short months are passed", "0 0 31 * *", MONDAY, "01-31T00:00 03-31T00:00", NULL},
    {"a leap day", "0 0 29 2 *", "2024-03-01T00:00:00Z", "02-29T00:00", NULL},
    {"no such day", "0 0 30 2 *", MONDAY, "never", NULL},
    {"a week begins on Sunday", "@weekly", MONDAY, "01-07T00:00 01-14T00:00", NULL},
    {"a month", "@monthly", MONDAY, "02-01T00:00", NULL},
    {"an interval", "@every 1h30m", "2024-01-01T00:07:00Z", "01-01T01:37 01-01T03:07", NULL},
    {"a zone", "0 9 * * *", MONDAY, "01-01T03:30", "Asia/Kolkata"},
    {"summer time", "0 9 1 7 *", MONDAY, "07-01T13:00", NEW_YORK},
    {"in years to come too", "0 9 1 7 *", "2090-01-01T00:00:00Z", "07-01T13:00", NEW_YORK},
    {"a skipped time does not come", "30 2 * * *", "2024-03-09T00:00:00Z",
     "03-09T07:30 03-11T06:30", NEW_YORK},
    {"a repeated one comes twice", "30 1 * * *", "2024-11-03T00:00:00Z",
     "11-03T05:30 11-03T06:30 11-04T06:30", NEW_YORK},

    {"too few fields", "* * * *", NULL, "found 4", NULL},
    {"Sunday is not 7", "0 0 * * 7", NULL, "day of week must be from 0 to 6", NULL},
    {"no last day", "0 0 L * *", NULL, "day of month", NULL},
    {"no wrapping", "0 22-2 * * *", NULL, "ends before it begins", NULL},
    {"no step of 0", "*/0 * * * *", NULL, "positive", NULL},
    {"no open range", "5- * * * *", NULL, "minute", NULL},
    {"no bare step", "/5 * * * *", NULL, "minute", NULL},
    {"no reboot", "@reboot", NULL, "@hourly", NULL},
    {"no days in Go", "@every 1d", NULL, "duration", NULL},
    {"nor bare numbers", "@every 60", NULL, "duration", NULL},
    {"nor nothing", "@every ", NULL, "duration", NULL},
};

static Time date_of(const char *text)
{
    Time date;
    assert_true(timestamp_parse(text, &date));
    return date;
}

static void check_row(void **state)
{
    const struct row *row = *state;
    CronSchedule schedule;
    g_autoptr(GError) error = NULL;
    assert_int_equal(cron_schedule_parse(row->schedule, &schedule, &error), row->after != NULL);
    if (error) {
        assert_contains(error->message, row->next);
        return;
    }
    g_autoptr(GTimeZone) zone = row->zone ? g_time_zone_new_identifier(row->zone) : NULL;
    if (row->zone && !zone)
        skip();
    schedule.zone = zone;
    g_auto(GStrv) times = g_strsplit(row->next, " ", -1);
    Time at = date_of(row->after);
    for (char **time = times; *time; time++) {
        at = cron_schedule_next(&schedule, at);
        assert_contains(at == NEVER ? "never" : timestamp_text(at).text, *time);
    }
}

static void the_latest_of_many_missed(G_GNUC_UNUSED void **state)
{
    CronSchedule schedule;
    Time start = date_of(MONDAY), later = start + 36500 * DAY;
    assert_true(cron_schedule_parse("*/10 * * * *", &schedule, NULL));
    assert_int_equal(cron_schedule_latest(&schedule, start, start + 9 * MINUTE), NO_TIME);
    assert_int_equal(cron_schedule_latest(&schedule, start, later), later);
    assert_int_equal(cron_schedule_latest(&schedule, start, later - 1), later - 10 * MINUTE);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, rows, check_row);
    ADD_TEST(tests, the_latest_of_many_missed);
    return tests_run(tests);
}
