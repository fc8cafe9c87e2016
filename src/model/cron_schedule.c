#include "model/cron_schedule.h"

#include "document/words.h"
#include "util/error.h"

#include <string.h>

#define WILDCARD (UINT64_C(1) << 63) /* the field was a star, and not a list of all its values */
#define JULIAN_1970 719163

enum { YEARS_SEARCHED = 5 };

typedef struct {
    const char *title;
    int least, most;
    const char *names; /* from `least` on */
} FieldForm;

static const FieldForm forms[CRON_FIELD_COUNT] = {
    {"minute", 0, 59, ""},
    {"hour", 0, 23, ""},
    {"day of month", 1, 31, ""},
    {"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"},
    {"day of week", 0, 6, "sun mon tue wed thu fri sat"},
};

static bool parse_number(const char *text, int64_t least, int64_t most, int64_t *number)
{
    return g_ascii_string_to_signed(text, 10, least, most, number, NULL);
}

static bool parse_value(const FieldForm *form, const char *text, int64_t *value, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    int position = *lower ? word_position(lower, form->names) : -1;
    *value = form->least + position;
    return position >= 0 || parse_number(text, form->least, form->most, value) ||
           refuse(error, ERROR_INVALID, "the %s must be from %d to %d, and not \"%.20s\"",
                  form->title, form->least, form->most, text);
}

/* A star, a value or two values with a hyphen, and then perhaps a slash and a step. */
static bool parse_range(const FieldForm *form, const char *text, uint64_t *bits, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    g_auto(GStrv) ends = g_strsplit(parts[0], "-", 2);
    const char *low = ends[0] ? ends[0] : "";
    int64_t first = form->least, last = form->most, step = 1;
    if (parts[1] && !parse_number(parts[1], 1, INT32_MAX, &step))
        return refuse(error, ERROR_INVALID, "the step of the %s must be a positive number",
                      form->title);
    if (g_str_equal(low, "*") || g_str_equal(low, "?"))
        *bits |= step == 1 ? WILDCARD : 0;
    else if (!parse_value(form, low, &first, error) ||
             (ends[1] && !parse_value(form, ends[1], &last, error)))
        return false;
    else if (!ends[1] && !parts[1])
        last = first;
    if (first > last)
        return refuse(error, ERROR_INVALID, "the range \"%.20s\" ends before it begins", text);
    for (int64_t value = first; value <= last; value += step)
        *bits |= UINT64_C(1) << value;
    return true;
}

static bool parse_field(const FieldForm *form, const char *text, uint64_t *bits, GError **error)
{
    g_auto(GStrv) ranges = g_strsplit(text, ",", -1);
    for (char **range = ranges; *range; range++)
        if (**range && !parse_range(form, *range, bits, error))
            return false;
    return true;
}

static bool parse_fields(const char *text, CronSchedule *schedule, GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(text, " \t\n\v\f\r", -1);
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    for (char **word = words; *word; word++)
        if (**word)
            g_ptr_array_add(fields, *word);
    if (fields->len != CRON_FIELD_COUNT)
        return refuse(error, ERROR_INVALID,
                      "expected exactly 5 fields, found %u: they are the minute, the hour, the day "
                      "of month, the month and the day of week",
                      fields->len);
    for (CronField field = 0; field < CRON_FIELD_COUNT; field++)
        if (!parse_field(&forms[field], fields->pdata[field], &schedule->fields[field], error))
            return false;
    return true;
}

/* Go's durations have neither berth's days nor its bare numbers. */
static bool parse_interval(const char *text, CronSchedule *schedule, GError **error)
{
    Time every;
    if (!duration_parse(text, &every) || strchr(text, 'd') ||
        (!g_ascii_isalpha(text[strlen(text) - 1]) && !g_str_equal(text, "0")))
        return refuse(error, ERROR_INVALID, "@every needs a duration such as 90s or 1h30m");
    schedule->every = MAX(every - every % SECOND, SECOND);
    return true;
}

bool cron_schedule_parse(const char *text, CronSchedule *schedule, GError **error)
{
    static const char macros[] = "@yearly @annually @monthly @weekly @daily @midnight @hourly";
    static const char *const meanings[] = {"0 0 1 1 *", "0 0 1 1 *", "0 0 1 * *", "0 0 * * 0",
                                           "0 0 * * *", "0 0 * * *", "0 * * * *"};
    *schedule = (CronSchedule){0};
    if (text[0] != '@')
        return parse_fields(text, schedule, error);
    if (g_str_has_prefix(text, "@every "))
        return parse_interval(text + strlen("@every "), schedule, error);
    int macro = word_position(text, macros);
    return macro >= 0 ? parse_fields(meanings[macro], schedule, error)
                      : refuse(error, ERROR_INVALID, "the macros are %s and @every", macros);
}

static bool matches(const CronSchedule *schedule, CronField field, unsigned value)
{
    return schedule->fields[field] >> value & 1;
}

/* If both kinds of day are restricted, either will do. */
static bool matches_day(const CronSchedule *schedule, const GDate *date)
{
    bool by_month = matches(schedule, CRON_DAY, g_date_get_day(date));
    bool by_week = matches(schedule, CRON_WEEKDAY, g_date_get_weekday(date) % 7);
    bool needs_both = (schedule->fields[CRON_DAY] | schedule->fields[CRON_WEEKDAY]) & WILDCARD;
    return matches(schedule, CRON_MONTH, g_date_get_month(date)) &&
           (needs_both ? by_month && by_week : by_month || by_week);
}

/* The first match in a day, from this time of it on; or NEVER. */
static Time first_of_day(const CronSchedule *schedule, Time from)
{
    for (Time at = from; at < DAY;) {
        if (!matches(schedule, CRON_HOUR, (unsigned)(at / HOUR)))
            at += HOUR - at % HOUR;
        else if (at % MINUTE || !matches(schedule, CRON_MINUTE, (unsigned)(at % HOUR / MINUTE)))
            at += MINUTE - at % MINUTE;
        else
            return at;
    }
    return NEVER;
}

/* The first match from this reading of a wall clock on, were the clock never changed; or NEVER. */
static Time first_on_wall(const CronSchedule *schedule, Time from)
{
    Time since_year_1 = from + JULIAN_1970 * DAY, in_day = since_year_1 % DAY;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_julian(&date, (guint32)(since_year_1 / DAY));
    int last_year = g_date_get_year(&date) + YEARS_SEARCHED;
    for (Time midnight = from - in_day; g_date_get_year(&date) <= last_year; midnight += DAY) {
        Time at = matches_day(schedule, &date) ? first_of_day(schedule, in_day) : NEVER;
        if (at != NEVER)
            return midnight + at;
        g_date_add_days(&date, 1);
        in_day = 0;
    }
    return NEVER;
}

/* A zone's clocks are changed between its intervals. */
static int interval_at(GTimeZone *zone, Time date)
{
    return g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, date / SECOND);
}

static Time end_of_interval(GTimeZone *zone, Time inside, Time beyond)
{
    int interval = interval_at(zone, inside);
    while (beyond - inside > 1) {
        Time middle = inside + (beyond - inside) / 2;
        *(interval_at(zone, middle) == interval ? &inside : &beyond) = middle;
    }
    return beyond;
}

/* So a time that the clocks skip does not come, and one that they repeat comes twice. */
static Time first_in_zone(const CronSchedule *schedule, Time from)
{
    for (;;) {
        int interval = interval_at(schedule->zone, from);
        Time offset = g_time_zone_get_offset(schedule->zone, interval) * SECOND;
        Time wall = first_on_wall(schedule, from + offset);
        if (wall == NEVER)
            return NEVER;
        if (interval_at(schedule->zone, wall - offset) == interval)
            return wall - offset;
        from = end_of_interval(schedule->zone, from, wall - offset);
    }
}

Time cron_schedule_next(const CronSchedule *schedule, Time after)
{
    if (schedule->every)
        return after - after % SECOND + schedule->every;
    return (schedule->zone ? first_in_zone : first_on_wall)(schedule, after + 1);
}

/* This follows mostRecentScheduleTime, which leaps over missed times by the gap between the first
 * two. Where the gaps are uneven it may leap past the last, and then finds none. */
Time cron_schedule_latest(const CronSchedule *schedule, Time after, Time now)
{
    Time first = cron_schedule_next(schedule, after);
    if (first > now)
        return NO_TIME;
    Time second = cron_schedule_next(schedule, first);
    if (second > now)
        return first;
    Time gap = MAX(second - first, SECOND), latest = NO_TIME;
    for (Time at = first + ((now - first) / gap - 1) * gap;
         (at = cron_schedule_next(schedule, at)) <= now;)
        latest = at;
    return latest;
}
